/// \file
/// A model's numbers as the floats that they came as. docs/floats.md says how near those are to the
/// exact numbers that they mean.
#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "exactmdp/model/policy.hpp"
#include "exactmdp/model/repair.hpp"
#include "exactmdp/support/detail/long_vector.hpp"

namespace exactmdp {

/// What holds of all the rows together.
struct FloatFacts {
  std::uint32_t longest_row = 1;
  double largest_miss = 0;    ///< Of a row's sum, as computed in doubles.
  double largest_reward = 0;  ///< In size, of a choice or of an outcome.
  Rational discount;
  RowRepair repair = RowRepair::decimal;
  Binary probability_binary = Binary::float64;
  Binary reward_binary = Binary::float64;
  Binary discount_binary = Binary::none;
};

/// Rows that repair_row() accepts. Each double stands for its shortest decimal.
/// The hidden end, if there is one, is the only terminal state, and has its row here too.
struct FloatRows : ModelShape, FloatFacts {
  UnfilledVector<std::uint32_t> first_entry;  ///< By stored row, with one more for the end.
  UnfilledVector<State> next;                 ///< By entry, in any order. A successor may repeat.
  UnfilledVector<double> probabilities;       ///< By entry. Some may be 0.
  /// By choice, its stored row, where equal rows are stored once. Otherwise empty.
  UnfilledVector<std::uint32_t> shared_row;
  UnfilledVector<double> rewards;  ///< By choice: the expected reward.
  /// Empty, or by entry: the rewards of which those are the means. Then no row is shared.
  UnfilledVector<double> outcome_rewards;
  /// Empty if every row's sum is 1 for all practical purposes, and otherwise by stored row: 1 / sum.
  std::vector<double> scales;

  [[nodiscard]] std::uint32_t row_of(Choice choice) const {
    return shared_row.empty() ? choice : shared_row[choice];
  }
  [[nodiscard]] std::uint32_t row_count() const {
    return static_cast<std::uint32_t>(first_entry.size() - 1);
  }
  [[nodiscard]] auto entries(std::uint32_t row) const {
    return std::views::iota(first_entry[row], first_entry[row + 1]);
  }
  [[nodiscard]] double scale(std::uint32_t row) const { return scales.empty() ? 1 : scales[row]; }

  /// If x is at most 1 in size, the exact mean of x over any row is within this of the quotient of
  /// the two sums `probability * x` and `probability`, as doubles give it.
  [[nodiscard]] double row_radius() const { return (longest_row + 1.0) * 0x1p-48; }
  /// How far an entry of `rewards` may be from the exact one, beyond its own rounding.
  [[nodiscard]] double reward_radius() const {
    return outcome_rewards.empty() ? 0 : 2 * row_radius() * largest_reward;
  }

  /// Appends the hidden end, with its choice and its row.
  void add_end_state();

  /// Whether two choices have the same floats, and so the same exact numbers.
  [[nodiscard]] bool are_copies(Choice a, Choice b) const;

  /// The model by the plain route, with every number exact. The first call makes it.
  [[nodiscard]] const Model& exact() const;

 private:
  mutable std::once_flag made_exact_;
  mutable std::optional<Model> exact_;
};

/// The model that the rows mean.
Model model_of(std::shared_ptr<const FloatRows> floats, Objective objective);

/// Whether the model came as so many floats that making them exact would take most of the time.
bool has_many_floats(const Model& model);

/// Whether ModelTable::written is set, without making a model of floats exact.
bool has_second_reading(const Model& model);

/// induced_chain() for a model of floats, which makes no number exact.
Model induced_chain_of_floats(const Model& model, const Policy& policy);

}  // namespace exactmdp
