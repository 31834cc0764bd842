/// \file
/// Models whose choices are means of another's. None of these calls makes a number exact.
#pragma once

#include <memory>

#include "exactmdp/model/policy.hpp"

namespace exactmdp {

/// A policy as rows, one for each state, whose "successors" are the choices that it takes.
/// Throws InputError if it does not fit the model.
std::shared_ptr<const Rows> rows_of(const Model& model, const StepPolicy& policy);

}  // namespace exactmdp
