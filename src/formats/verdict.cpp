#include "exactmdp/formats/verdict.hpp"

#include <array>
#include <ostream>

#include <fmt/format.h>

#include "exactmdp/formats/json_text.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

std::string finding_as_json(const Model& model, const Finding& finding) {
  // In the order of CauseKind.
  static constexpr std::array kinds{"not-a-number",    "wrong-infinity",        "flipped-sign",
                                    "constant-offset", "value-of-given-policy", "trapped-in-loop",
                                    "lower-gain",      "rounded-rows"};
  std::vector<std::string> causes;
  causes.reserve(finding.causes.size());
  for (const auto& [kind, description] : finding.causes) {
    causes.push_back(fmt::format(R"({{"kind": "{}", "description": {}}})",
                                 kinds.at(static_cast<std::size_t>(kind)),
                                 json_string(description)));
  }
  return fmt::format(R"({{"verdict": "{}", "worst_state": {}, "error": "{}", "given": "{}", )"
                     R"("right": "{}", "uncertainty": "{}", )"
                     R"("causes": [{}]}})",
                     finding.passed ? "pass" : "fail",
                     json_string(model.state_name(finding.worst_state)), to_text(finding.error),
                     finding.given ? to_text(*finding.given) : "nan", to_text(finding.right),
                     to_fraction(finding.uncertainty), fmt::join(causes, ", "));
}

}  // namespace

void write_json_verdict(std::ostream& out, const Model& model, const Verdict& verdict) {
  out << fmt::format(
      R"({{"version": 1, "verdict": "{}", "tolerance": "{}", "relative": {}, "adjusted_rows": {}, "reading": "{}")",
      verdict.passed() ? "pass" : "fail", to_fraction(verdict.tolerance), verdict.relative,
      model.adjustments().rows, name_of(verdict.reading));
  if (verdict.values) out << ",\n \"values\": " << finding_as_json(model, *verdict.values);
  if (verdict.policy) out << ",\n \"policy\": " << finding_as_json(model, *verdict.policy);
  std::vector<std::string> notes;
  for (const std::string& note : verdict.notes) notes.push_back(json_string(note));
  out << fmt::format(",\n \"notes\": [{}]}}\n", fmt::join(notes, ", "));
}

void write_json_verdict(std::ostream& out, const Model& model, const Verification& verification) {
  out << fmt::format(R"({{"version": 1, "verdict": "{}")",
                     verification.accepted() ? "pass" : "fail");
  if (const auto& rejection = verification.rejection) {
    out << fmt::format(R"(, "state": {}, "cause": {})",
                       rejection->state ? json_string(model.state_name(*rejection->state)) : "null",
                       json_string(rejection->cause));
  }
  out << "}\n";
}

}  // namespace exactmdp
