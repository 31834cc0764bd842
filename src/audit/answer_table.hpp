/// \file
/// The solver's answer beside the right one.
#pragma once

#include <string>

#include "exactmdp/audit/audit.hpp"

namespace exactmdp {

/// A heading, and a table with a row for each state. A step's inputs come first. Lines are ended.
std::string describe_answers(const Counterexample& found);

}  // namespace exactmdp
