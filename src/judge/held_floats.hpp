/// \file
/// The second reading of a model of floats, within bounds and without making a number exact.
/// docs/floats.md has the proof. Only the discounted total has these bounds.
#pragma once

#include <optional>

#include "judge/findings.hpp"

namespace exactmdp {

/// How far values that are at most `size` under the first reading, of the optimum or of a policy,
/// can be from those under the second.
std::optional<Rational> distance_between_readings(const Model& model, const Question& question,
                                                  const Rational& size);

/// The quick twin of contracting_held_references(), for values and policies. It keeps the options.
References held_float_references(const Model& model, const Question& question,
                                 const OracleOptions& options);

}  // namespace exactmdp
