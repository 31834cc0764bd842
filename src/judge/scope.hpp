/// \file
/// The states in which an answer is judged, and the entries that it needs for that.
#pragma once

#include <optional>

#include "judge/trial.hpp"

namespace exactmdp {

/// The visible states of that kind. Throws InputError if they need starts that the model lacks.
StateSet judged_states(const Model& model, const Question& question, JudgedStates which);

/// The judged states, and all states whose values theirs may depend on.
StateSet states_that_matter(const Model& model, const Question& question, const StateSet& judged);

/// The first best action of each state in the answer's Q-values, or nothing if that is no policy:
/// under a horizon, or if a row that it needs is missing or holds NaN.
std::optional<PolicySequence> greedy_policy_of(const Trial& trial);

/// Throws InputError unless the answer fits the model, and has every entry that matters in the
/// judged states. Returns it without a fault of its policy that
/// matters in no judged state.
Answer fitted(const Trial& trial);

}  // namespace exactmdp
