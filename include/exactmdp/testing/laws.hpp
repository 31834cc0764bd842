/// \file
/// The laws of the Bellman operators, checked on someone else's backup.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/audit/steps.hpp"
#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// One sweep \f$V \mapsto TV\f$, with a number for each state of the model in both vectors.
using Backup = std::function<std::vector<double>(const Model&, const std::vector<double>&)>;

/// Options that hold a backup to this law alone, and stop at the first finding.
AuditOptions options_for_law(Law law, AuditOptions options);

/// Nothing for an audit that passed. Otherwise its report, with the line that the backup got.
std::optional<std::string> violation_in(const AuditReport& report);

/// Audits a Backup, or any function that audit_step() takes for one, by one law.
/// Returns a shrunk violation in words, or nothing if there was none.
std::optional<std::string> find_violation(Law law, const auto& backup,
                                          const AuditOptions& options = {}) {
  return violation_in(audit_step<Step::backup>(backup, options_for_law(law, options)));
}

}  // namespace exactmdp
