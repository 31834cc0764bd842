/// \file
/// Builds an answer from its entries, whatever their format.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "exactmdp/formats/detail/name_index.hpp"
#include "exactmdp/judge/answer.hpp"
#include "exactmdp/number/parse.hpp"

namespace exactmdp {

/// Reads a number, an infinity or NaN.
GivenValue parse_given_value(std::string_view text);

/// An action's name, and the text of its probability.
struct WeightedAction {
  std::string action;
  std::string probability = "1";
};

/// Takes each state's value and actions once, in any order.
class AnswerBuilder {
 public:
  /// A policy needs no entry at terminal states, nor at those that `ends` marks.
  AnswerBuilder(const Model& model, const std::vector<bool>& ends);

  [[nodiscard]] const NameIndex& names() const { return names_; }
  [[nodiscard]] bool needs_action(State state) const { return needs_action_[state]; }

  /// Says that the answer has values, or a policy, even if no entry follows.
  void expect_values();
  void expect_policy();

  /// Says that entries were matched to the states by their position.
  void note_state_order();
  /// Names what the answer holds besides. `kind` is "keys" or "columns".
  void note_unjudged(std::string_view kind, std::span<const std::string> names);

  void set_value(State state, GivenValue value);
  /// For a state that needs an action. Probabilities rounded to single precision are repaired.
  void set_actions(State state, std::span<const WeightedAction> actions);

  /// Throws MisfitError if a state was left out.
  Answer build() &&;

 private:
  NameIndex names_;
  Answer answer_;
  std::vector<bool> needs_action_;
  std::vector<bool> has_value_;
  std::vector<bool> has_action_;
};

}  // namespace exactmdp
