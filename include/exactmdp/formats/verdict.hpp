/// \file
/// The verdicts of the judge and of the checker, as JSON and in words.
#pragma once

#include <string>

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/formats/detail/json_writer.hpp"
#include "exactmdp/judge/judge.hpp"

namespace exactmdp {

/// Writes one object. Its numbers are exact, and are strings.
void write_json_verdict(JsonWriter& json, const Model& model, const Verdict& verdict);

/// Writes one object, with the state and the cause of a rejection.
void write_json_verdict(JsonWriter& json, const Model& model, const Verification& verification);

/// What verify() has checked when it accepts a solution: a sentence without its capital and full stop.
std::string describe_accepted(const Solution& solution);

}  // namespace exactmdp
