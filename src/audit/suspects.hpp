/// \file
/// Common mistakes in a step. One wrong answer fits many of them, so a mistake is named only if it
/// alone gives every answer of the audit, the right ones too.
#pragma once

#include <functional>
#include <vector>

#include "exactmdp/audit/audit.hpp"

namespace exactmdp {

/// A mistake, and the test of whether it would give a reply.
struct Suspect {
  std::string_view name;
  std::string_view mistake;  ///< Completes "the answer is that of".
  std::function<bool(const PosedModel&, const SolverReply&, const AuditTerms&)> explains;
  BookPage theorem;  ///< The page that describes it, if one does.
};

/// Those of the step that the options audit. There are none for a whole solver, or for laws alone.
std::vector<Suspect> suspects_of(const AuditOptions& options);

}  // namespace exactmdp
