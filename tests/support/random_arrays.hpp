/// \file
/// Random models as arrays of floats, with rows of the kinds that users bring.
#pragma once

#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/exactmdp.hpp"

namespace exactmdp::test {

/// The same numbers as exact ones. Each has a position of its own, so no two rows are stored as one.
template <class Float>
NumberColumn column_of(const std::vector<Float>& floats) {
  NumberColumn column;
  for (const Float x : floats) {
    if (!std::isfinite(x)) throw InputError(fmt::format("{} is not a finite number", x));
    column.positions.push_back(static_cast<std::uint32_t>(column.numbers.size()));
    column.numbers.push_back(shortest_decimal(x));
  }
  return column;
}

/// Arrays in the pair form, which own their numbers.
template <class Float>
struct Arrays {
  std::int64_t state_count = 0;
  std::vector<std::int64_t> states, actions, starts{0}, successors;
  std::vector<Float> probabilities, rewards;
  bool rewards_by_entry = false;
  Rational discount = fraction(9, 10);
  Objective objective = Objective::max;
  RowRepair repair = std::same_as<Float, float> ? RowRepair::float32 : RowRepair::decimal;

  [[nodiscard]] Model quick() const {
    return model_from_floats({state_count, states, actions, starts, std::span(successors),
                              std::span(probabilities), std::span(rewards), rewards_by_entry,
                              discount, objective, repair});
  }
  [[nodiscard]] Model plain() const {
    return model_from_arrays({state_count, states, actions, starts, successors,
                              column_of(probabilities), column_of(rewards), rewards_by_entry,
                              discount, objective, repair});
  }
};

enum class RowKind { random, tiny_entries, simple_fractions, six_places, counts };

inline std::vector<double> random_row(RowKind kind, std::size_t length, std::mt19937_64& random) {
  std::uniform_real_distribution<double> uniform(0.1, 1);
  std::vector<double> row(length);
  double sum = 0;
  for (double& entry : row) {
    entry = kind == RowKind::simple_fractions || kind == RowKind::counts
                ? std::ceil(9 * uniform(random))
                : uniform(random);
    if (kind == RowKind::tiny_entries && sum > 0)
      entry *= std::pow(10, -330 * std::pow(uniform(random), 4));
    sum += entry;
  }
  for (double& entry : row) {
    if (kind != RowKind::counts) entry /= sum;
    if (kind == RowKind::six_places) entry = std::round(entry * 1e6) / 1e6;
    // As far from its fraction as it can be and still mean it.
    if (kind == RowKind::simple_fractions) entry += 8e-16;
  }
  return row;
}

template <class Float>
Arrays<Float> random_arrays(std::int64_t states, std::int64_t actions, std::size_t length,
                            RowKind kind, std::uint64_t seed,
                            std::uint64_t distinct_rows = UINT64_MAX) {
  std::mt19937_64 random(seed);
  Arrays<Float> arrays{.state_count = states,
                       .rewards_by_entry = distinct_rows == UINT64_MAX && seed % 3 == 0};
  if (kind == RowKind::counts) arrays.repair = RowRepair::normalize;
  if (seed % 2 == 0) arrays.objective = Objective::min;
  const auto draw_reward = [&] {
    return static_cast<Float>(std::normal_distribution<double>(1)(random));
  };
  for (std::int64_t pair = 0; pair < states * actions; ++pair) {
    const std::int64_t place = seed % 5 == 0 ? states * actions - 1 - pair : pair;
    arrays.states.push_back(place / actions);
    arrays.actions.push_back(place % actions);
    std::mt19937_64 of_row(seed + random() % distinct_rows);
    for (const double probability : random_row(kind, length, of_row)) {
      const bool ends = seed % 7 < 2 && probability > 0.01 && of_row() % 9 == 0;
      arrays.successors.push_back(ends ? -1 : static_cast<std::int64_t>(of_row() % states));
      arrays.probabilities.push_back(static_cast<Float>(probability));
      if (arrays.rewards_by_entry) arrays.rewards.push_back(draw_reward());
    }
    if (!arrays.rewards_by_entry) arrays.rewards.push_back(draw_reward());
    arrays.starts.push_back(std::ssize(arrays.successors));
  }
  return arrays;
}

}  // namespace exactmdp::test
