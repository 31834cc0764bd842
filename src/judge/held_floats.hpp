/// \file
/// The second reading of a model of floats, within bounds and without making a number exact.
/// docs/floats.md has the proof. Only the discounted total has these bounds.
#pragma once

#include <optional>

#include "judge/findings.hpp"

namespace exactmdp {

/// What bounds the effect of rounding on some values.
struct ValueSize {
  Rational largest;  ///< No value is larger in size.
  /// Whether they are optimal or those of a deterministic policy. Then a huge penalty for an action
  /// that is not taken has no effect.
  bool takes_one_action = false;
};

bool is_deterministic(const StepPolicy& policy);

/// How far such values under the first reading can be from those under the second.
std::optional<Rational> distance_between_readings(const Model& model, const Question& question,
                                                  const ValueSize& size);

/// The quick twin of contracting_held_references(), for values and policies. It keeps the options.
References held_float_references(const Model& model, const Question& question,
                                 const OracleOptions& options);

}  // namespace exactmdp
