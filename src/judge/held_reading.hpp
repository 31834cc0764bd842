/// \file
/// Values under the second reading of rounded rows: the model as a solver holds it.
/// docs/verdicts.md says when they are well defined. Each model here must have ModelTable::written.
#pragma once

#include <optional>
#include <vector>

#include "exactmdp/oracle/solve.hpp"
#include "judge/reference.hpp"

namespace exactmdp {

/// A model with the held model's values, if the discount times each held row's sum is below 1.
/// It has the same states and choices, and the hidden end.
std::optional<Model> as_discounted_model(const Model& model, const Question& question);

/// Where that fails: the solution of the held Bellman equation that policy iteration reaches from
/// the `first` policy, or nothing if a policy on the way has no value. It keeps its arguments.
std::optional<Reference> held_reference(const Model& model, const Question& question, Policy first,
                                        const OracleOptions& options);

/// By state, a first-order estimate of how far the rounding of rows moves the optimum's values.
std::vector<Extended> estimated_rounding_effect(const Model& model, const Question& question,
                                                const Solution& optimum,
                                                const OracleOptions& options);

}  // namespace exactmdp
