#include "audit/save.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <system_error>

#include <boost/crc.hpp>
#include <fmt/format.h>

#include "audit/inequality.hpp"
#include "audit/names.hpp"
#include "audit/step_checks.hpp"
#include "audit/step_inputs.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/detail/remarks.hpp"
#include "exactmdp/formats/detail/replace_file.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/formats/solution.hpp"

namespace exactmdp {
namespace {

constexpr const char* solution_extension = ".solution.json";

// The remarks in a solution's file record its finding. These hold the terms.
constexpr const char* tolerance_key = "finding_tolerance";
constexpr const char* only_key = "finding_only";
constexpr const char* precision_key = "finding_precision";
constexpr const char* relative_key = "finding_relative";
constexpr const char* states_key = "finding_states";
constexpr const char* laws_key = "finding_laws";

using SavedRemarks = std::map<std::string, std::string>;

/// The key of a fault's title, with which its other keys start: `finding`, `finding_2` and so on.
std::string title_key(std::size_t index) {
  return index == 0 ? "finding" : fmt::format("finding_{}", index + 1);
}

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

SavedRemarks remarks_in(const std::filesystem::path& path) {
  SavedRemarks remarks;
  read_file(path, [&](std::istream& in) { remarks = read_json_remarks(in); });
  return remarks;
}

/// Sets `member` to what `parse` makes of a remark, if that is there.
void read_remark(const SavedRemarks& remarks, const std::string& key, auto& member,
                 const auto& parse) {
  if (const auto found = remarks.find(key); found != remarks.end()) member = parse(found->second);
}

std::vector<Law> parse_laws(const std::string& text) {
  std::vector<Law> laws;
  std::istringstream names(text);
  for (std::string name; names >> name;) laws.push_back(enumerator_named<Law>(law_names, name));
  return laws;
}

void read_record(const SavedRemarks& remarks, SavedCase& saved) {
  read_remark(remarks, tolerance_key, saved.tolerance, parse_number);
  read_remark(remarks, only_key, saved.posed.parts, parse_answer_parts);
  read_remark(remarks, states_key, saved.posed.states, parse_judged_states);
  read_remark(remarks, laws_key, saved.terms.laws, parse_laws);
  read_remark(remarks, precision_key, saved.terms.precision, [](const std::string& text) {
    return enumerator_named<Precision>(precision_names, text);
  });
  saved.terms.relative = remarks.contains(relative_key);
  if (saved.tolerance.value_or(0) < 0) throw InputError("the tolerance must not be negative");
  const auto parse_model_count = count_between(0U, 2 * max_audit_cases);
  while (remarks.contains(title_key(saved.faults.size()))) {
    const std::string key = title_key(saved.faults.size());
    SavedFault& fault = saved.faults.emplace_back(SavedFault{remarks.at(key)});
    read_remark(remarks, key + "_part", fault.part, parse_failed_part);
    read_remark(remarks, key + "_error", fault.error, parse_extended);
    read_remark(remarks, key + "_models_posed", fault.extent.models_posed, parse_model_count);
    read_remark(remarks, key + "_models", fault.extent.models, parse_model_count);
    read_remark(remarks, key + "_largest_error", fault.extent.largest_error, parse_extended);
  }
}

/// The line of a step has its input in the form of an answer. `next_values` follow from `values`.
void read_step_inputs(std::istream& in, const SavedRemarks& remarks, SavedCase& saved) {
  const Model& model = saved.posed.model;
  const auto step = enumerator_named<Step>(step_names, remarks.at("step"));
  if (model.discount() == 1 || saved.posed.question.horizon || saved.posed.question.temperature)
    throw InputError("a step is audited below discount 1 and without a horizon or a temperature");
  read_remark(remarks, "epsilon", saved.tolerance, parse_number);
  saved.posed.parts = answered_part(step);
  if (step == Step::evaluation || step == Step::improvement) {
    const Answer given = read_json_answer(in, model, {.parts = AnswerParts::policy});
    const auto shares =
        as_stochastic_step(model, only_parts(given, AnswerParts::policy).played().front())
            .probability;
    Policy policy;
    for (Choice choice = 0; choice < model.choice_count(); ++choice) {
      if (shares[choice] == 1) policy.push_back(choice);
    }
    if (policy.size() != model.state_count())
      throw InputError("the policy must have one action in each state");
    saved.posed.inputs = {.step = step, .policy = std::move(policy)};
    return;
  }
  const Answer given =
      only_parts(read_json_answer(in, model, {.parts = AnswerParts::values}), AnswerParts::values);
  std::vector<Rational> values;
  for (const State state : model.visible_states()) {
    const GivenValue value = given.values->at(state);
    if (!value || !value->is_finite()) throw InputError("the values must be finite");
    values.push_back(value->finite());
  }
  saved.posed.inputs =
      inputs_with_values(step, model, std::move(values), saved.tolerance.value_or(0));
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
  if (const SavedRemarks remarks = remarks_in(path); remarks.contains("step"))
    read_file(path, [&](std::istream& in) { read_step_inputs(in, remarks, saved); });
  if (std::filesystem::exists(saved.files.solution))
    read_file(saved.files.solution,
              [&](std::istream& in) { read_record(read_json_remarks(in), saved); });
  return saved;
}

/// The remarks that tell a finding from others on the same model.
std::vector<Remark> identity_of(const Counterexample& found) {
  const AuditTerms& terms = found.terms;
  std::vector<Remark> record{{title_key(0), title_of(found.fault)},
                             {tolerance_key, to_plain_text(terms.tolerance)}};
  const auto add_if = [&](bool is_unusual, const std::string& key, std::string_view text) {
    if (is_unusual) record.push_back({key, std::string(text)});
  };
  add_if(found.fault.part != AnswerParts::given, title_key(0) + "_part", name_of(found.fault.part));
  add_if(found.posed.parts != AnswerParts::given, only_key, name_of(found.posed.parts));
  add_if(terms.precision != Precision::float64, precision_key, name_of(terms.precision));
  add_if(terms.relative, relative_key, "true");
  add_if(found.posed.states != JudgedStates::all, states_key, name_of(found.posed.states));
  std::vector<std::string_view> laws(terms.laws.size());
  std::ranges::transform(terms.laws, laws.begin(), [](Law law) { return name_of(law); });
  add_if(!laws.empty(), laws_key, fmt::format("{}", fmt::join(laws, " ")));
  return record;
}

void add_extent(std::vector<Remark>& record, const std::string& key, const Extent& extent,
                const std::optional<Fault>& fault) {
  record.push_back({key + "_models", std::to_string(extent.models)});
  record.push_back({key + "_models_posed", std::to_string(extent.models_posed)});
  if (fault && fault->kind != FaultKind::wrong_answer) return;
  if (fault) record.push_back({key + "_error", error_text(fault->error)});
  record.push_back({key + "_largest_error", error_text(extent.largest_error)});
}

}  // namespace

std::string error_text(const Extended& error) {
  return value_text(error, 6);
}

std::array<TextFile, 2> files_of(const Counterexample& found) {
  const std::string model = to_json_line(found.posed);
  std::vector<Remark> record = identity_of(found);
  boost::crc_32_type checksum;
  checksum.process_bytes(model.data(), model.size());
  for (const Remark& remark : record) {
    const auto& text = std::get<std::string>(remark.value);
    checksum.process_bytes(text.data(), text.size());
  }
  const std::string name = fmt::format("counterexample-{:08x}", checksum.checksum());

  // The rest is no part of the name, so saving a finding again brings its record up to date.
  add_extent(record, title_key(0), found.extent, found.fault);
  for (std::size_t index = 0; const FurtherFault& further : found.further) {
    const std::string key = title_key(++index);
    record.push_back({key, further.title});
    if (further.fault && further.fault->part != AnswerParts::given)
      record.push_back({key + "_part", std::string(name_of(further.fault->part))});
    add_extent(record, key, further.extent, further.fault);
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
  if (std::filesystem::is_regular_file(folder, error)) return {read_saved_case(folder)};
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
