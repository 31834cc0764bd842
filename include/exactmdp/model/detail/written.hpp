/// \file
/// A model as its file or its arrays state it, and the step from there to the exact model.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "exactmdp/model/model.hpp"
#include "exactmdp/model/rebuild.hpp"
#include "exactmdp/model/repair.hpp"

namespace exactmdp {

/// One outcome of a written row.
struct WrittenOutcome {
  State next;            ///< A state, or end_of_episode.
  NumberId probability;  ///< A position in WrittenModel::probabilities.
  NumberId reward;       ///< A position in WrittenModel::rewards.
};

/// One action of a state.
struct WrittenChoice {
  std::uint32_t action;  ///< A position in WrittenModel::action_names.
  NumberId reward;       ///< What it pays whatever happens, beside its outcomes' rewards.
  std::uint32_t end;     ///< Where its outcomes end. They start where the previous choice's end.
};

/// Rows in the model's order, with no number changed. A state without choices is terminal.
struct WrittenModel {
  std::vector<std::string> state_names;  ///< Empty if the states are named by their positions.
  std::vector<std::string> action_names;
  std::vector<WrittenNumber> probabilities;
  std::vector<WrittenNumber> rewards;
  std::vector<std::uint32_t> first_choice{0};  ///< By state, with one more for the end.
  std::vector<WrittenChoice> choices;
  std::vector<WrittenOutcome> outcomes;
  Binary discount_binary = Binary::none;  ///< The kind of float that the discount was.
  /// Repairs that the reader made before it could state the rewards, as of a POMDP's observations.
  RowAdjustments earlier_adjustments;
  /// By choice: how much more it would pay without those repairs.
  std::map<std::uint32_t, Rational> unrepaired_excess;
  bool keeps_end_state =
      false;  ///< Whether the model has its hidden end even if no row leads there.

  /// The outcomes of a choice.
  [[nodiscard]] std::span<const WrittenOutcome> row(std::uint32_t choice) const {
    const std::uint32_t first = choice == 0 ? 0 : choices[choice - 1].end;
    return std::span(outcomes).subspan(first, choices[choice].end - first);
  }
};

/// Hooks for the caller of exact_model().
struct RowReporting {
  /// Throws an InputError that gives the cause, and says where this choice stands in the source.
  std::function<void(State, std::uint32_t choice, const std::string& cause)> refuse;
  /// If set, it is called now and then with the number of choices done. It may throw.
  std::function<void(std::uint32_t)> on_progress;
  /// Whether people typed the actions' names, so that a cause may point to one spelt in two ways.
  bool suspects_spelling = false;
};

/// The model that the rows mean: each goes through repair_row(), and repeated outcomes add up.
Model exact_model(WrittenModel written, const Rational& discount, Objective objective,
                  RowRepair repair, const RowReporting& reporting);

/// A model as a solver holds it: rows unscaled, expected rewards taken with those rows, and binary
/// floats at their binary value. Its rows need not sum to 1, so it is no Model.
class HeldModel {
 public:
  /// The model must have ModelTable::written, and must outlive this object.
  explicit HeldModel(const Model& model);

  /// One of the model's choices. Successors may repeat, and the hidden end is always at
  /// Model::visible_state_count().
  [[nodiscard]] Action action(State state, Choice choice) const;
  [[nodiscard]] Rational discount() const;

 private:
  const Model& model_;
  const WrittenModel& written_;
  std::vector<Rational> probabilities_;
  std::vector<Rational> rewards_;
};

}  // namespace exactmdp
