#include <ostream>
#include <sstream>

#include <boost/algorithm/string/trim.hpp>
#include <fmt/format.h>

#include "exactmdp/audit/report.hpp"
#include "exactmdp/formats/json_text.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/formats/verdict.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

/// What `write` puts on a stream, without the last newline.
std::string written_by(const auto& write) {
  std::ostringstream out;
  write(out);
  return boost::trim_right_copy(out.str());
}

std::string counterexample_as_json(const AuditReport& report, const Replay& replay) {
  const Counterexample& found = *report.counterexample;
  const Model& model = found.posed.model;
  std::vector<std::string> members;
  const auto add = [&](std::string_view key, const auto& json) {
    members.push_back(fmt::format(R"("{}": {})", key, json));
  };
  add("kind", json_string(name_of(found.fault.kind)));
  add("case", json_string(found.case_name));
  add("description", json_string(found.fault.description));
  add("states", model.visible_state_count());
  add("original_states", found.original_states);
  add("fully_shrunk", found.fully_shrunk);
  add("repeats", found.repeats);
  add("model", boost::trim_right_copy(to_json_line(found.posed)));
  add("solution",
      written_by([&](std::ostream& out) { write_json_solution(out, model, found.solution); }));
  if (found.fault.verdict) {
    add("judgement", written_by([&](std::ostream& out) {
          write_json_verdict(out, model, *found.fault.verdict);
        }));
  }
  if (replay.files) {
    add("model_file", json_string(replay.files->model.string()));
    add("solution_file", json_string(replay.files->solution.string()));
  }
  if (!replay.command.empty()) add("replay", json_string(replay.command));
  return fmt::format("{{\n  {}}}", fmt::join(members, ",\n  "));
}

/// For text that holds no control characters but newlines.
std::string xml_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    const bool is_markup = std::string_view("<>&\"").find(letter) != std::string_view::npos;
    escaped += is_markup ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return escaped;
}

}  // namespace

void write_json_report(std::ostream& out, const AuditReport& report, const Replay& replay) {
  out << fmt::format(
      R"({{"version": 1, "verdict": "{}", "tolerance": "{}", "seed": {}, "models_passed": {}, )"
      R"("values_judged": {}, "policies_judged": {}, "counterexample": {}}})"
      "\n",
      report.passed() ? "pass" : "fail", to_fraction(report.options.tolerance), report.options.seed,
      report.passed_cases.size(), report.values_judged, report.policies_judged,
      report.passed() ? "null" : counterexample_as_json(report, replay));
}

void write_junit_report(std::ostream& out, const AuditReport& report, const Replay& replay) {
  const std::size_t failures = report.passed() ? 0 : 1;
  const auto test_case = [](const std::string& name) {
    return fmt::format(R"(    <testcase classname="exactmdp.audit" name="{}")", xml_text(name));
  };
  out << R"(<?xml version="1.0" encoding="UTF-8"?>)" << "\n<testsuites>\n";
  out << fmt::format(R"(  <testsuite name="exactmdp audit" tests="{}" failures="{}" errors="0">)",
                     report.passed_cases.size() + failures, failures)
      << '\n';
  for (const std::string& name : report.passed_cases) out << test_case(name) << "/>\n";
  if (const auto& found = report.counterexample) {
    out << test_case(found->case_name) << ">\n"
        << fmt::format(R"(      <failure type="{0}" message="{0}">{1}</failure>)",
                       name_of(found->fault.kind), xml_text(describe(report, replay)))
        << "\n    </testcase>\n";
  }
  out << "  </testsuite>\n</testsuites>\n";
}

}  // namespace exactmdp
