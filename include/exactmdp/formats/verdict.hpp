/// \file
/// The verdicts of the judge and of the checker as JSON.
#pragma once

#include <iosfwd>

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/judge/judge.hpp"

namespace exactmdp {

/// Writes one document. Its numbers are exact, and are strings.
void write_json_verdict(std::ostream& out, const Model& model, const Verdict& verdict);

/// Writes one document, with the state and the cause of a rejection.
void write_json_verdict(std::ostream& out, const Model& model, const Verification& verification);

}  // namespace exactmdp
