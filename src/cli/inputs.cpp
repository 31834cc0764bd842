#include "cli/inputs.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <set>

#include <fmt/format.h>
#include <unistd.h>

namespace exactmdp::cli {

Rational number_option(const std::string& option, const std::string& text) {
  return with_context([&] { return option; }, [&] { return parse_number(text); });
}

ModelArguments::ModelArguments(Arguments& arguments) {
  arguments.positional("MODEL", path, "The model's file, or - for standard input");
  arguments.choice("--format", model_format_names(), format, "Its format (default: by extension)");
  arguments.option(
      "--discount", "G",
      [this](auto& text) {
        options.discount =
            with_context([] { return "--discount"; }, [&] { return parse_discount(text); });
      },
      "The discount, from 0 to 1, such as 0.99, 2/3 or 1/1.04");
  arguments.choice("--objective", {"max", "min"}, objective, "Whether more is better, or less");
  arguments.repeated("--terminal", "STATE", options.terminal,
                     "Mark a state without rows as terminal; repeatable");
  arguments.option("--target", "LABEL", options.target,
                   "Ask for the probability of reaching this label, or one such as 'a & !b'");
  arguments.option("--reward", "NAME", options.reward,
                   "Use this reward; with --target, add it up until then");
  arguments.repeated("--start", "STATE", options.starts,
                     "Start episodes here, and not where the file says; repeatable");
  arguments.repeated("--column", "ROLE=HEADING", columns,
                     "Choose a table's column, such as state=From; repeatable");
  arguments.repeated("--ignore-column", "HEADING", options.ignored_columns,
                     "Drop a column, even one that would change the model; repeatable");
  arguments.option(
      "--reward-file", "FILE", [this](auto& text) { options.reward_file = text; },
      "Take a table's rewards from this one");
  arguments.flag("--strict", options.strict, "Refuse rounded probabilities that do not sum to 1");
  arguments.flag("--normalize", options.normalize, "Divide each row of probabilities by its sum");
  arguments.flag("--drop-zero-rows", options.drop_zero_rows,
                 "Take a row of zeros for an unavailable action");
}

ModelFile ModelArguments::read(std::vector<std::string> other_paths) {
  other_paths.insert(other_paths.end(), {path, options.reward_file.value_or("")});
  if (std::ranges::count(other_paths, "-") > 1)
    throw InputError("only one file can be standard input");
  for (const std::string& column : columns) {
    const std::size_t sign = column.find('=');
    if (sign == std::string::npos)
      throw InputError("--column takes ROLE=HEADING, such as state=From, not " + quote(column));
    const std::string role = column.substr(0, sign);
    if (!options.columns.emplace(role, column.substr(sign + 1)).second)
      throw InputError("--column names the role " + quote(role) + " twice");
  }
  if (objective) options.objective = *objective == "max" ? Objective::max : Objective::min;
  ModelFile file = read_model_file(path, options, format);
  print_notes(file.notes);
  return file;
}

QuestionArguments::QuestionArguments(Arguments& arguments) : ModelArguments(arguments) {
  arguments.repeated("--avoid", "LABEL", options.avoid,
                     "A state with this label has missed the target; repeatable");
  arguments.choice("--criterion", {"total", "average"}, criterion,
                   "The total reward, or the long-run reward per step");
  arguments.count("--horizon", options.horizon,
                  "Count only so many steps (at discount 1, if there is none)", 1, UINT32_MAX);
  arguments.option("--final-values", "FILE", final_values,
                   "Pay this answer's values when the horizon ends");
  arguments.option(
      "--temperature", "T",
      [this](auto& text) { options.temperature = number_option("--temperature", text); },
      "Take the soft maximum T log(sum(exp(Q / T))), by default to within 1e-6");
  arguments.flag("--q-values", q_values, "Ask for the value of each action too");
}

void QuestionArguments::declare_tolerance(Arguments& arguments, const std::string& help) {
  const auto read_tolerance = [this](const std::string& text) {
    tolerance = number_option("--tolerance", text);
    if (*tolerance <= 0)
      throw InputError("--tolerance must be above 0; leave it out for the exact answer");
    if (*tolerance < power(10, -most_places))
      throw LimitError(fmt::format("--tolerance must be at least 1e-{}", most_places));
  };
  arguments.option("--tolerance", "EPS", read_tolerance, help);
}

void QuestionArguments::declare_occupancy(Arguments& arguments) {
  arguments.flag("--occupancy", occupancy,
                 "Ask how often the policy takes each action, from the start");
}

ModelFile QuestionArguments::read_beside(const std::string& other_path) {
  if (criterion) options.criterion = parse_criterion(*criterion);
  ModelFile file = read({other_path, final_values.value_or("")});
  file.question.tolerance = tolerance;
  file.question.q_values = q_values;
  file.question.occupancy = occupancy;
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
  // A log gets ever fewer lines.
  settings.on_progress = [growth = isatty(STDERR_FILENO) != 0 ? 1 : 2, wait = interval,
                          due = Clock::now() + interval](const OracleProgress& progress) mutable {
    if (Clock::now() < due) return;
    due = Clock::now() + (wait *= growth);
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
