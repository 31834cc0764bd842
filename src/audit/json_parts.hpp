/// \file
/// What a step gets and what a solver gives, as JSON in the form of the protocol.
#pragma once

#include "exactmdp/audit/audit.hpp"
#include "exactmdp/formats/detail/json_writer.hpp"

namespace exactmdp {

/// Writes an object with `step` and the inputs of that step.
void write_step_inputs(JsonWriter& json, const Model& model, const StepInputs& inputs);

/// Writes an object with the parts that the reply has, each in state order.
void write_reply(JsonWriter& json, const Model& model, const SolverReply& reply);

}  // namespace exactmdp
