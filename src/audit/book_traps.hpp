/// \file
/// The book's witnesses and counterexamples as traps.
#pragma once

#include <vector>

#include "exactmdp/audit/cases.hpp"

namespace exactmdp {

/// Each is scaled so that its harm is just past the tolerance, and is allowed by the options.
std::vector<AuditCase> book_traps(const AuditOptions& options);

}  // namespace exactmdp
