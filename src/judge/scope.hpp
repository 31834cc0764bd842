/// \file
/// The states in which an answer is judged, and the entries that it needs for that.
#pragma once

#include <optional>

#include "exactmdp/graph/detail/components.hpp"
#include "exactmdp/judge/judge.hpp"

namespace exactmdp {

/// The visible states of that kind. Throws InputError if they need starts that the model lacks.
StateSet judged_states(const Model& model, const Question& question, JudgedStates which);

/// By step, or once for all steps: the states in which the policies may act after a start in `from`.
std::vector<StateSet> states_played(const Model& model, const Question& question,
                                    const PolicySequence& policies, const StateSet& from);

/// A state in which the policies may act, and for which they have no entry.
std::optional<State> first_omission(const std::vector<StateSet>& played,
                                    const std::vector<StateSet>& omitted);

/// Throws InputError unless the answer fits the model, and has every entry that matters in the
/// judged states. Returns it with its `values` exact, and without a fault of its policy that
/// matters in no judged state.
Answer fitted(const Model& model, const Question& question, Answer answer, const StateSet& judged);

}  // namespace exactmdp
