#include "audit/save.hpp"

#include <algorithm>
#include <sstream>
#include <system_error>

#include <boost/crc.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <fmt/format.h>

#include "audit/examiner.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/remarks.hpp"
#include "exactmdp/formats/detail/replace_file.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

constexpr const char* solution_extension = ".solution.json";

// The remarks in a solution's file that record its finding.
constexpr const char* title_key = "finding";
constexpr const char* part_key = "finding_part";
constexpr const char* tolerance_key = "finding_tolerance";
constexpr const char* only_key = "finding_only";
constexpr const char* error_key = "finding_error";
constexpr const char* models_posed_key = "finding_models_posed";
constexpr const char* models_key = "finding_models";
constexpr const char* largest_error_key = "finding_largest_error";

void write_text_file(const std::filesystem::path& path, const std::string& text) {
  std::error_code error;
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path(), error);
  if (error)
    throw InputError(fmt::format("cannot write {}: {}", quote(path.string()), error.message()));
  replace_file(path, [&](std::ostream& out) { out << text; });
}

AnswerParts parse_failed_part(const std::string& text) {
  return text == name_of(AnswerParts::bounds) ? AnswerParts::bounds : parse_answer_parts(text);
}

std::uint32_t parse_model_count(const std::string& text) {
  std::uint32_t count = 0;
  if (boost::conversion::try_lexical_convert(text, count) && count <= 2 * max_audit_cases)
    return count;
  throw InputError(quote(text) + " is no number of models");
}

SavedCase read_saved_case(const std::filesystem::path& path) {
  ModelFile file = read_model_file(path, {.keep_outcomes = true});
  if (file.outcomes.empty()) {
    throw InputError(fmt::format("{}: a saved model must have from 1 to {} transitions",
                                 quote(path.string()), max_listed_outcomes));
  }
  with_context([&] { return quote(path.string()); },
               [&] { require_fits(file.model, file.question); });
  SavedCase saved{
      .posed = {file.model, std::move(file.outcomes), file.question},
      .files = {path, std::filesystem::path(path).replace_extension(solution_extension)}};
  if (!std::filesystem::exists(saved.files.solution)) return saved;
  read_file(saved.files.solution, [&](std::istream& in) {
    for (const auto& [key, text] : read_json_remarks(in)) {
      if (key == title_key) saved.title = text;
      if (key == part_key) saved.failed_part = parse_failed_part(text);
      if (key == tolerance_key) saved.tolerance = parse_number(text);
      if (key == error_key) saved.error = parse_extended(text);
      if (key == only_key) saved.posed.parts = parse_answer_parts(text);
      if (key == models_posed_key) saved.extent.models_posed = parse_model_count(text);
      if (key == models_key) saved.extent.models = parse_model_count(text);
      if (key == largest_error_key) saved.extent.largest_error = parse_extended(text);
    }
    if (saved.tolerance.value_or(0) < 0) throw InputError("the tolerance must not be negative");
  });
  return saved;
}

}  // namespace

std::string error_text(const Extended& error) {
  return error.is_finite() ? to_decimal(error.finite(), 6) : to_text(error);
}

std::array<TextFile, 2> files_of(const Counterexample& found) {
  const std::string model = to_json_line(found.posed);
  std::vector<Remark> record{{title_key, title_of(found.fault)},
                             {tolerance_key, to_plain_text(found.tolerance)}};
  const auto add_part = [&](const char* key, AnswerParts part) {
    if (part != AnswerParts::given) record.push_back({key, std::string(name_of(part))});
  };
  add_part(part_key, found.fault.part);
  add_part(only_key, found.posed.parts);

  boost::crc_32_type checksum;
  checksum.process_bytes(model.data(), model.size());
  for (const Remark& remark : record) {
    const auto& text = std::get<std::string>(remark.value);
    checksum.process_bytes(text.data(), text.size());
  }
  const std::string name = fmt::format("counterexample-{:08x}", checksum.checksum());

  // The rest is no part of the name, so saving a finding again brings its record up to date.
  record.push_back({models_key, std::to_string(found.extent.models)});
  record.push_back({models_posed_key, std::to_string(found.extent.models_posed)});
  if (found.fault.verdict) {
    record.push_back({error_key, error_text(error_of(found.fault))});
    record.push_back({largest_error_key, error_text(found.extent.largest_error)});
  }
  std::ostringstream solution;
  write_json_solution(solution, found.posed.model, found.solution, record);
  return {{{name + ".json", model}, {name + solution_extension, std::move(solution).str()}}};
}

SavedFiles save(const Counterexample& found, const std::filesystem::path& folder) {
  const auto [model, solution] = files_of(found);
  return {save(model, folder), save(solution, folder)};
}

std::filesystem::path save(const TextFile& file, const std::filesystem::path& folder) {
  write_text_file(folder / file.name, file.text);
  return folder / file.name;
}

std::vector<SavedCase> read_saved_cases(const std::filesystem::path& folder) {
  std::error_code error;
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
    const std::string name = entry.path().filename().string();
    if (name.ends_with(".json") && !name.ends_with(solution_extension) && !name.starts_with('.')) {
      paths.push_back(entry.path());
    }
  }
  if (error) {
    throw InputError(
        fmt::format("cannot read the folder {}: {}", quote(folder.string()), error.message()));
  }
  std::ranges::sort(paths);
  std::vector<SavedCase> cases;
  cases.reserve(paths.size());
  for (const std::filesystem::path& path : paths) cases.push_back(read_saved_case(path));
  return cases;
}

void save_junit_report(const std::filesystem::path& path, const AuditReport& report) {
  std::ostringstream xml;
  write_junit_report(xml, report);
  write_text_file(path, xml.str());
}

}  // namespace exactmdp
