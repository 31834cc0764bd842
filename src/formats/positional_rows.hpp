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
  void start_choice(std::string_view name, NumberId reward);
  /// Adds an outcome to the latest choice.
  void add(std::uint64_t next, NumberId probability, Place line, NumberId reward = no_reward) {
    branches_.push_back({next, probability, reward, line});
    choices_.back().branch_count++;
  }
  /// Adds a nameless choice that stays in the open state.
  void add_loop(NumberId reward, Place line);
  /// Hands the open state to the builder. Throws InputError if a choice has no outcome.
  void end_state(Place line);

 private:
  struct Branch {
    std::uint64_t next;
    NumberId probability;
    NumberId reward;
    Place line;
  };
  struct OpenChoice {
    NumberId reward;
    std::size_t branch_count = 0;
  };

  [[nodiscard]] std::string lack_of_successor() const;
  void make_names_distinct();

  ModelBuilder& builder_;
  std::uint64_t state_ = 0;
  std::vector<std::string> names_;  // These three are the open state's.
  std::vector<OpenChoice> choices_;
  std::vector<Branch> branches_;
};

}  // namespace exactmdp
