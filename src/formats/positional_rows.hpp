/// \file
/// For formats whose states are numbers and whose choices are told apart by position alone.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/formats/detail/model_source.hpp"

namespace exactmdp {

/// Throws InputError, naming the type of model, unless it is `MDP` or `DTMC`.
void require_mdp_or_chain(std::string_view type);

/// The reason for refusing a model whose probabilities are intervals.
inline constexpr std::string_view interval_advice =
    "this is an interval model; only models with numbers are read";

/// Holds one state's rows back until its choices can be named. A choice without a name is named by
/// its index, and a name that the state repeats becomes `name#index`.
class PositionalRows {
 public:
  struct Branch {
    std::uint64_t next = 0;
    NumberId probability = 0;
    NumberId reward = no_reward;  ///< What it pays beyond its choice's reward.
    Place line = 0;
  };

  explicit PositionalRows(const ReadOptions& options)
      : terminal_(options.terminal.begin(), options.terminal.end()) {}

  /// How many states have ended, which is the number of the open one.
  [[nodiscard]] std::uint64_t state() const { return state_; }
  /// How many choices the open state has so far.
  [[nodiscard]] std::size_t choices() const { return choices_.size(); }

  /// Starts a choice that pays `reward` whatever happens.
  void start_choice(std::string_view name, NumberId reward);
  /// Adds an outcome to the latest choice.
  void add(const Branch& branch) { branches_.push_back(branch); }
  /// If the open state has no choice and the user has not marked it terminal, gives it a self-loop
  /// that pays `reward` and the label `deadlock`, as PRISM does.
  void repair_deadlock(NumberId reward, Place line);
  /// Hands the open state to the builder. Throws InputError if a choice has no outcome.
  void end_state(Place line);
  /// The source, with a note on the deadlocks.
  ModelSource finish();

  /// Receives the rows. The reader adds its numbers, its labels and its rewards' names.
  ModelSource source{.labels = Labels(), .reward_names = {}};

 private:
  struct OpenChoice {
    std::string name;
    NumberId reward;
    std::size_t first_branch;
  };

  void require_successor() const;
  void make_names_distinct();

  std::set<std::string> terminal_;
  std::uint64_t state_ = 0;
  std::uint64_t deadlocks_ = 0;
  std::vector<OpenChoice> choices_;  // These two are the open state's.
  std::vector<Branch> branches_;
};

}  // namespace exactmdp
