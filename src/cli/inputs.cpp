#include "cli/inputs.hpp"

#include <chrono>
#include <iostream>
#include <map>
#include <set>

#include <fmt/format.h>
#include <unistd.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/files.hpp"

namespace exactmdp::cli {
namespace {

std::map<std::string, std::string> headings_by_role(const std::vector<std::string>& columns) {
  std::map<std::string, std::string> headings;
  for (const std::string& column : columns) {
    const std::size_t sign = column.find('=');
    if (sign == std::string::npos)
      throw InputError("--column takes ROLE=HEADING, such as state=From, not " + quote(column));
    const std::string role = column.substr(0, sign);
    if (!headings.emplace(role, column.substr(sign + 1)).second)
      throw InputError("--column names the role " + quote(role) + " twice");
  }
  return headings;
}

}  // namespace

Rational number_option(const std::string& option, const std::string& text) {
  return with_context([&] { return option; }, [&] { return parse_number(text); });
}

void ModelArguments::declare(Arguments& arguments) {
  arguments.positional("MODEL", path, "The model's file, or - for standard input");
  arguments.choice("--format", model_format_names(), format, "Its format (default: by extension)");
  arguments.option("--discount", "G", discount, "The discount, from 0 to 1, such as 0.99 or 2/3");
  arguments.choice("--objective", {"max", "min"}, objective, "Whether more is better, or less");
  arguments.repeated("--terminal", "STATE", plain.terminal,
                     "Mark a state without rows as terminal; repeatable");
  arguments.option("--target", "LABEL", plain.target,
                   "Ask for the probability of reaching this label");
  arguments.option("--reward", "NAME", plain.reward,
                   "Use this reward; with --target, add it up until then");
  arguments.repeated("--start", "STATE", plain.starts,
                     "Start episodes here, and not where the file says; repeatable");
  arguments.repeated("--column", "ROLE=HEADING", columns,
                     "Choose a table's column, such as state=From; repeatable");
  arguments.repeated("--ignore-column", "HEADING", plain.ignored_columns,
                     "Drop a column, even one that would change the model; repeatable");
  arguments.option("--reward-file", "FILE", reward_file, "Take a table's rewards from this one");
  arguments.flag("--strict", plain.strict, "Refuse rounded probabilities that do not sum to 1");
  arguments.flag("--normalize", plain.normalize, "Divide each row of probabilities by its sum");
  arguments.flag("--drop-zero-rows", plain.drop_zero_rows,
                 "Take a row of zeros for an unavailable action");
}

ModelFile ModelArguments::read(bool needs_discount) const {
  ReadOptions options = plain;
  options.needs_discount = needs_discount;
  options.columns = headings_by_role(columns);
  if (reward_file) options.reward_file = *reward_file;
  if (path == "-" && reward_file == "-") throw InputError("only one file can be standard input");
  if (discount) options.discount = number_option("--discount", *discount);
  if (objective) options.objective = *objective == "max" ? Objective::max : Objective::min;
  ModelFile file = read_model_file(path, options, format);
  print_notes(file.notes);
  return file;
}

void ModelArguments::require_separate(const std::string& other_path) const {
  if ((path == "-" || reward_file == "-") && other_path == "-")
    throw InputError("only one file can be standard input");
}

void QuestionArguments::declare(Arguments& arguments) {
  model.declare(arguments);
  arguments.repeated("--avoid", "LABEL", model.plain.avoid,
                     "A state with this label has missed the target; repeatable");
  arguments.choice("--criterion", {"total", "average"}, criterion,
                   "The total reward, or the long-run reward per step");
  arguments.count("--horizon", model.plain.horizon,
                  "Count only so many steps (at discount 1, if there is none)", 1, UINT32_MAX);
  arguments.option("--final-values", "FILE", final_values,
                   "Pay this answer's values when the horizon ends");
  arguments.flag("--q-values", q_values, "Ask for the value of each action too");
}

ModelFile QuestionArguments::read() const {
  ModelArguments asking = model;
  if (criterion) asking.plain.criterion = parse_criterion(*criterion);
  if (final_values) model.require_separate(*final_values);
  ModelFile file = asking.read();
  file.question.q_values = q_values;
  if (final_values) {
    const Answer paid = read_answer_file(*final_values, file, AnswerParts::values);
    for (const GivenValue& value : *paid.values) {
      if (!value || !value->is_finite()) throw InputError("--final-values must be finite numbers");
      file.question.final_values.push_back(value->finite());
    }
    print_notes(paid.notes);
  }
  require_fits(file.model, file.question);
  return file;
}

void QuestionArguments::require_separate(const std::string& other_path) const {
  model.require_separate(other_path);
  if (final_values == "-" && other_path == "-")
    throw InputError("only one file can be standard input");
}

std::optional<Rational> tolerance_option(const std::optional<std::string>& text) {
  if (!text) return std::nullopt;
  Rational tolerance = number_option("--tolerance", *text);
  if (tolerance <= 0)
    throw InputError("--tolerance must be above 0; leave it out for the exact answer");
  // The bounds have a few more places, and must stay within what parse_number() reads.
  if (tolerance < power(10, -4000)) throw LimitError("--tolerance must be at least 1e-4000");
  return tolerance;
}

void OracleArguments::declare(Arguments& arguments) {
  arguments.count("--memory-limit", memory_limit,
                  fmt::format("The MiB that exact numbers may take (default: {})",
                              OracleOptions{}.memory_limit >> 20),
                  1, UINT64_MAX >> 20);
}

OracleOptions OracleArguments::options() const {
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::seconds interval{3};
  OracleOptions settings;
  if (memory_limit) settings.memory_limit = *memory_limit << 20;
  // The judge may solve several times, and each note is said once.
  settings.on_note = [said = std::set<std::string>()](std::string_view note) mutable {
    if (said.emplace(note).second) print_notes({std::string(note)});
  };
  if (isatty(STDERR_FILENO) == 0) return settings;
  settings.on_progress = [due = Clock::now() + interval](const OracleProgress& progress) mutable {
    if (Clock::now() < due) return;
    due = Clock::now() + interval;
    std::cerr << fmt::format(
        "exactmdp: {}: step {}{}\n", progress.stage, progress.done,
        progress.total == 0 ? "" : fmt::format(" of at most {}", progress.total));
  };
  return settings;
}

void print_notes(const std::vector<std::string>& notes) {
  for (const std::string& note : notes) std::cerr << "exactmdp: note: " << note << '\n';
}

}  // namespace exactmdp::cli
