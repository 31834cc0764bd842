#include <ostream>

#include <fmt/format.h>

#include "exactmdp/audit/report.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/formats/verdict.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

void write_counterexample(JsonWriter& json, const Counterexample& found, const Replay& replay) {
  const Model& model = found.posed.model;
  json.key("kind").value(name_of(found.fault.kind));
  json.key("case").value(found.case_name);
  json.key("description").value(found.fault.description);
  json.key("states").value(model.visible_state_count());
  json.key("original_states").value(found.original_states);
  json.key("fully_shrunk").value(found.fully_shrunk);
  json.key("repeats").value(found.repeats);
  write_json_model_line(json.key("model"), model, found.posed.outcomes);
  write_json_solution(json.key("solution"), model, found.solution);
  if (found.fault.verdict) write_json_verdict(json.key("judgement"), model, *found.fault.verdict);
  if (replay.files) {
    json.key("model_file").value(replay.files->model.string());
    json.key("solution_file").value(replay.files->solution.string());
  }
  if (!replay.command.empty()) json.key("replay").value(replay.command);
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
  JsonWriter json(out);
  json.object(JsonWriter::Layout::one_line, [&] {
    json.key("version").value(1U);
    json.key("verdict").value(report.passed() ? "pass" : "fail");
    json.key("tolerance").value(to_fraction(report.options.tolerance));
    json.key("seed").value(report.options.seed);
    json.key("models_passed").value(report.passed_cases.size());
    json.key("values_judged").value(report.values_judged);
    json.key("policies_judged").value(report.policies_judged);
    json.key("counterexample");
    if (report.passed()) return json.token("null");
    json.object(JsonWriter::Layout::item_per_line,
                [&] { write_counterexample(json, *report.counterexample, replay); });
  });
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
