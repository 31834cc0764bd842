/// \file
/// An audit's outcome for people, for CI and on disk.
#pragma once

#include <array>
#include <filesystem>
#include <iosfwd>
#include <string>
#include <string_view>

#include "exactmdp/audit/audit.hpp"

namespace exactmdp {

/// `wrong-answer`, `crash`, `timeout` or `bad-output`.
std::string_view name_of(FaultKind kind);

/// `values`, `policy`, `q_values` or `bounds`, and nothing for AnswerParts::given.
std::string_view name_of(AnswerParts part);

/// `all`, `reachable` or `start`.
std::string_view name_of(JudgedStates states);

/// A fault's kind, part and cause, such as `wrong-answer in the values (constant-offset)`.
std::string title_of(const Fault& fault);

/// A finding for people: what went wrong, on which model, and the solver's answer beside the right one.
/// Lines are ended.
std::string describe(const Counterexample& found);

/// The outcome in a few lines, with one for each finding.
std::string summarize(const AuditReport& report);

/// The summary, and then each new finding.
std::string describe(const AuditReport& report);

/// Writes one JSON document.
void write_json_report(std::ostream& out, const AuditReport& report);

/// Writes JUnit XML, with a test case for each model that passed or was declined, and for each
/// finding. Declined models and known findings are skipped.
void write_junit_report(std::ostream& out, const AuditReport& report);

/// Writes the same into a file, whose folder is made if need be. Throws InputError if it cannot.
void save_junit_report(const std::filesystem::path& path, const AuditReport& report);

/// The name and the text of a file.
struct TextFile {
  std::string name;
  std::string text;
};

/// The files that keep a finding: its model, and its solution. The names come from the model and
/// the finding's title, tolerance and judged part, so other counterexamples stay.
std::array<TextFile, 2> files_of(const Counterexample& found);

/// Writes those into a folder, which is made if need be. Throws InputError if it cannot.
SavedFiles save(const Counterexample& found, const std::filesystem::path& folder);

/// The same for one of them. If that fails, an earlier file of its name stays as it was.
std::filesystem::path save(const TextFile& file, const std::filesystem::path& folder);

}  // namespace exactmdp
