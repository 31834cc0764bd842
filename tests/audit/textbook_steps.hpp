/// \file
/// The correct steps in `double` or in `float`, from which the zoo's specimens depart.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "exactmdp/audit/steps.hpp"
#include "exactmdp/dp/vectors.hpp"

namespace exactmdp::test {

using Positions = std::vector<std::size_t>;

/// A model in arrays of one kind of float, with the textbook's steps. It maximises.
template <class Float>
struct Arrays {
  using Floats = std::vector<Float>;
  struct Row {
    Float reward;
    std::vector<std::pair<State, Float>> next;
  };

  // NOLINTNEXTLINE(google-explicit-constructor): so a step can take its arrays in place of a Model.
  Arrays(const Model& model) : discount(read(model.discount())), rows(model.state_count()) {
    for (Choice choice = 0; choice < model.choice_count(); ++choice) {
      Row& row = rows[model.state_of(choice)].emplace_back(Row{read(model.reward(choice))});
      for (const auto& [next, probability] : model.transitions(choice))
        row.next.emplace_back(next, read(probability));
    }
  }

  static Float read(const Rational& x) { return static_cast<Float>(nearest<double>(x)); }

  /// The vector of `f(state)`.
  [[nodiscard]] auto each(const auto& f) const {
    std::vector<decltype(f(State{}))> result;
    result.reserve(rows.size());
    for (State state = 0; state < rows.size(); ++state) result.push_back(f(state));
    return result;
  }

  [[nodiscard]] Floats q(State state, const Floats& v) const {
    Floats row;
    for (const auto& [reward, outcomes] : rows[state]) {
      Float future = 0;
      for (const auto& [next, probability] : outcomes) future += probability * v[next];
      row.push_back(reward + discount * future);
    }
    return row;
  }

  [[nodiscard]] Floats backup(const Floats& v) const {
    return each([&](State s) { return largest(q(s, v)); });
  }

  [[nodiscard]] Floats backup(const Positions& policy, const Floats& v) const {
    return each([&](State s) { return q(s, v)[policy[s]]; });
  }

  [[nodiscard]] Floats sweep_in_place(Floats v) const {
    for (State s = 0; s < v.size(); ++s) v[s] = largest(q(s, v));
    return v;
  }

  /// The policy that `choose(state, Q-values)` gives.
  [[nodiscard]] Positions chosen(const Floats& v, const auto& choose) const {
    return each([&](State s) { return static_cast<std::size_t>(choose(s, q(s, v))); });
  }

  [[nodiscard]] Positions greedy(const Floats& v) const {
    return chosen(v, [](State /*s*/, const Floats& row) {
      return std::ranges::max_element(row) - row.begin();
    });
  }

  /// Sweeps from 0 until `is_done(sweeps, change)`.
  [[nodiscard]] Floats sweep_policy(const Positions& policy, const auto& is_done) const {
    Floats v(rows.size());
    for (int sweeps = 1; sweeps <= 1'000'000; ++sweeps) {
      const Floats old = std::exchange(v, backup(policy, v));
      if (is_done(sweeps, difference(v, old))) return v;
    }
    throw std::runtime_error("it does not settle");
  }

  /// Gauss-Jordan on (I - γP | r), which is diagonally dominant and so needs no pivoting.
  [[nodiscard]] Floats value_of(const Positions& policy) const {
    const std::size_t n = rows.size();
    std::vector<Floats> system(n, Floats(n + 1));
    for (State s = 0; s < n; ++s) {
      system[s][s] = 1;
      system[s][n] = rows[s][policy[s]].reward;
      for (const auto& [next, probability] : rows[s][policy[s]].next)
        system[s][next] -= discount * probability;
    }
    for (std::size_t pivot = 0; pivot < n; ++pivot) {
      for (std::size_t i = 0; i < n; ++i) {
        const Float factor = i == pivot ? 0 : system[i][pivot] / system[pivot][pivot];
        for (std::size_t j = pivot; j <= n; ++j) system[i][j] -= factor * system[pivot][j];
      }
    }
    return each([&](State s) { return system[s][n] / system[s][s]; });
  }

  /// Howard's step, which keeps an action unless `is_better(best Q-value, its own)`.
  [[nodiscard]] Positions improved(const Positions& policy, const Floats& v,
                                   const auto& is_better) const {
    return chosen(v, [&](State s, const Floats& row) {
      const auto best = static_cast<std::size_t>(std::ranges::max_element(row) - row.begin());
      return is_better(row[best], row[policy[s]]) ? best : policy[s];
    });
  }

  /// What a policy may lose in one step.
  [[nodiscard]] Float slack() const { return epsilon * (1 - discount); }

  /// Rows that have each successor's probability in place of the predecessor's.
  [[nodiscard]] Arrays transposed() const {
    Arrays flipped = *this;
    for (auto& actions : flipped.rows) {
      for (Row& row : actions) row.next.clear();
    }
    for (State s = 0; s < rows.size(); ++s) {
      for (std::size_t a = 0; a < rows[s].size(); ++a) {
        for (const auto& [next, probability] : rows[s][a].next)
          flipped.rows[next][a].next.emplace_back(s, probability);
      }
    }
    return flipped;
  }

  [[nodiscard]] Arrays with_discount(Float other) const {
    Arrays changed = *this;
    changed.discount = other;
    return changed;
  }

  static constexpr auto epsilon = static_cast<Float>(1e-6);
  Float discount;
  std::vector<std::vector<Row>> rows;  // By state and action.
};

}  // namespace exactmdp::test
