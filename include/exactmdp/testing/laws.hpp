/// \file
/// The laws of the Bellman operators, checked on someone else's backup.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/audit/report.hpp"
#include "exactmdp/audit/steps.hpp"
#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// One sweep \f$V \mapsto TV\f$, with a number for each state of the model in both vectors.
using Backup = std::function<std::vector<double>(const Model&, const std::vector<double>&)>;

/// Audits a Backup, or any function that audit_step() takes for one, by one law.
/// Returns a shrunk violation in words, with the line that the backup got, or nothing if there was none.
std::optional<std::string> find_violation(Law law, const auto& backup, AuditOptions options = {}) {
  options.laws = {law};
  options.fail_fast = true;
  const AuditReport report = audit_step<Step::backup>(backup, options);
  if (report.passed()) return std::nullopt;
  if (!report.counterexample) return describe(report);
  return describe(report) + "\nThe model: " + to_json_line(report.counterexample->posed);
}

}  // namespace exactmdp
