/// \file
/// Builds a model from exact rows in state order, with no memory beyond the model's own.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/model/detail/exact_rows_builder.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/number/detail/fraction_sum.hpp"
#include "exactmdp/support/detail/pool.hpp"

namespace exactmdp {

/// The successor that ends the episode.
inline constexpr State end_of_episode = std::numeric_limits<State>::max();

/// Takes the states in order, each followed by its choices.
/// A method throws InputError, naming the state and the action, if the model would be invalid.
///
///     RowBuilder rows({"a", "end"});
///     rows.add_state();
///     rows.add_choice("go", fraction(-1, 2), {{1, 1}});
///     rows.add_terminal_state();
///     const Model model = std::move(rows).build(fraction(9, 10));
class RowBuilder {
 public:
  /// For states named by their positions.
  explicit RowBuilder(State state_count);
  /// For states with these distinct names.
  explicit RowBuilder(std::vector<std::string> state_names);

  /// Allocates once for a model of known size.
  void reserve(std::size_t choices, std::size_t transitions);

  /// Starts the next state, whose choices follow.
  void add_state();
  /// Adds the next state as one that is worth 0 and has no actions.
  void add_terminal_state();

  /// Adds an action to the latest state. The probabilities must sum to exactly 1.
  /// Successors may come in any order, and repeated ones add up.
  void add_choice(const std::string& action, const Rational& reward,
                  const std::vector<Successor>& successors);

  /// Puts a number in the model's pool, so that large models look each one up only once.
  NumberId intern(const Rational& number) { return rows_.intern(number); }
  /// add_choice() for numbers from intern().
  void add_interned_choice(const std::string& action, NumberId reward,
                           std::span<const Entry> successors);

  /// Gives the model its hidden end state even if no row leads there.
  void keep_end_state() { shape_.has_end_state = true; }

  /// Records what was done to the rows before they came here.
  void set_adjustments(RowAdjustments adjustments) { adjustments_ = std::move(adjustments); }

  /// The model. Every state must have been added, and the discount must be from 0 to 1.
  [[nodiscard]] Model build(const Rational& discount, Objective objective = Objective::max) &&;

 private:
  [[nodiscard]] State added_states() const { return static_cast<State>(shape_.terminal.size()); }
  [[nodiscard]] std::string describe_latest_state() const;
  [[noreturn]] void refuse(const std::string& action, std::string_view cause) const;
  void open_state(bool terminal);
  void close_state();

  State state_count_;
  ModelShape shape_;
  ExactRowsBuilder rows_;
  RowAdjustments adjustments_;
  Pool<std::string> action_names_;
  std::vector<State> latest_state_with_action_;  // By action, to find a repeated name at once.
  FractionSum row_sum_;                          // Kept between rows to save allocations.
};

}  // namespace exactmdp
