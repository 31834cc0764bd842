/// \file
/// A small model as plain data, which is what gets generated and shrunk.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "exactmdp/model/model.hpp"
#include "exactmdp/model/row_builder.hpp"

namespace exactmdp {

/// An action of a draft.
struct DraftAction {
  unsigned id = 0;  ///< Survives shrinking, so that data kept beside the draft still fits it.
  Rational reward;
  std::vector<Successor> outcomes;  ///< By position. A successor may come more than once.

  bool operator==(const DraftAction&) const = default;
};

/// A state of a draft.
struct DraftState {
  unsigned id = 0;                   ///< As DraftAction::id.
  std::vector<DraftAction> actions;  ///< None makes the state terminal.

  bool operator==(const DraftState&) const = default;
};

/// A model whose states and actions are named by their positions.
struct ModelDraft {
  std::vector<DraftState> states;
  Rational discount;
  Objective objective = Objective::max;

  bool operator==(const ModelDraft&) const = default;
};

/// Which models to generate. Shrinking stays within the same family.
struct ModelFamily {
  unsigned max_states = 4;   ///< Without the hidden end state.
  unsigned max_actions = 3;  ///< In each state.
  /// The discounts to draw from. A failure shrinks towards the first.
  std::vector<Rational> discounts = {
      fraction(1, 2),     0, fraction(1, 10), fraction(3, 4), fraction(9, 10), fraction(99, 100),
      fraction(999, 1000)};
  std::optional<Objective> objective;  ///< Nothing draws both.
  bool terminal_states = true;         ///< Whether states may be terminal and episodes may end.
  bool uneven_actions = true;          ///< Whether states may differ in their number of actions.
  bool decimal_probabilities = false;  ///< Whether each probability must be a short decimal.
  /// Rewards and the gaps of near ties range from 10^-this to 10^this.
  int largest_exponent = 9;
};

/// Reads the book's notation, such as `0>1, 3/2>0; 1>1`. Semicolons separate the states, numbered
/// from 0, and commas a state's actions, each `reward>successor`. A random move is
/// `1>0:1/3 + 1:2/3`, the successor `end` ends the episode, and the state `terminal` is terminal.
ModelDraft draft_from(std::string_view notation, const Rational& discount,
                      Objective objective = Objective::max);

/// The model that a draft describes.
Model to_model(const ModelDraft& draft);

}  // namespace exactmdp
