/// \file
/// For formats whose states are numbers and whose choices are told apart by position alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/model/builder.hpp"

namespace exactmdp {

/// Throws InputError, naming the type of model, unless it is `MDP` or `DTMC`.
void require_mdp_or_chain(std::string_view type);

/// Makes a label's states rise, each once.
void sort_and_merge(std::vector<State>& states);

/// Holds one state's rows back until its choices can be named. A choice without a name is named by
/// its index, and a name that the state repeats becomes `name#index`.
class PositionalRows {
 public:
  explicit PositionalRows(ModelBuilder& builder) : builder_(builder) {}

  /// How many states have ended, which is the number of the open one.
  [[nodiscard]] std::uint64_t state() const { return state_; }
  /// How many choices the open state has so far.
  [[nodiscard]] std::size_t choices() const { return names_.size(); }

  /// Starts a choice that pays `reward` whatever happens.
  void start_choice(std::string_view name, const Rational& reward);
  /// Adds an outcome to the latest choice.
  void add(std::uint64_t next, const WrittenNumber& probability, Place line,
           const Rational& branch_reward = Rational());
  /// Hands the open state to the builder. Throws InputError if a choice has no outcome.
  void end_state(Place line);

 private:
  void make_names_distinct();

  ModelBuilder& builder_;
  std::uint64_t state_ = 0;
  Rational choice_reward_;  // Of the latest choice.
  std::vector<std::string> names_;
  std::vector<std::size_t> choice_of_;  // By outcome of the open state.
  std::vector<Outcome> outcomes_;       // May hold more, kept to save allocations.
};

}  // namespace exactmdp
