#include "exactmdp/testing/laws.hpp"

#include "exactmdp/audit/report.hpp"

namespace exactmdp {

AuditOptions options_for_law(Law law, AuditOptions options) {
  options.laws = {law};
  options.fail_fast = true;
  return options;
}

std::optional<std::string> violation_in(const AuditReport& report) {
  if (report.passed()) return std::nullopt;
  if (!report.counterexample) return describe(report);
  return describe(report) + "\nThe model: " + to_json_line(report.counterexample->posed);
}

}  // namespace exactmdp
