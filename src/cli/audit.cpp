#include "exactmdp/audit/audit.hpp"

#include <iostream>
#include <memory>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/interruption.hpp"
#include "cli/shell.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/json_writer.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp::cli {
namespace {

struct AuditArguments {
  std::vector<std::string> command;
  AuditOptions flags;  // Holds the options that need no parsing.
  std::optional<std::string> tolerance;
  std::optional<std::uint64_t> seed;
  std::optional<std::uint64_t> cases;
  std::optional<std::string> only;
  std::optional<std::string> min_discount;
  std::optional<std::string> max_discount;
  std::optional<std::string> undiscounted;
  std::optional<std::string> timeout;
  std::optional<std::string> shrink_time;
  std::optional<std::string> save;
  std::optional<std::string> junit;
  bool json = false;
};

AuditOptions audit_options(const AuditArguments& given) {
  const auto seconds = [](const std::string& option, const std::string& text) {
    return Seconds(nearest<double>(number_option(option, text)));
  };
  AuditOptions options = given.flags;
  if (given.tolerance) options.tolerance = number_option("--tolerance", *given.tolerance);
  if (given.seed) options.seed = *given.seed;
  if (given.cases) options.cases = static_cast<std::uint32_t>(*given.cases);
  if (given.only) options.parts = parse_answer_parts(*given.only);
  if (given.min_discount)
    options.min_discount = number_option("--min-discount", *given.min_discount);
  if (given.max_discount)
    options.max_discount = number_option("--max-discount", *given.max_discount);
  if (given.undiscounted) options.undiscounted = parse_undiscounted(*given.undiscounted);
  if (given.timeout) options.timeout = seconds("--timeout", *given.timeout);
  if (given.shrink_time) options.shrink_time = seconds("--shrink-time", *given.shrink_time);
  validate(options);
  return options;
}

AuditReport audit_until_interrupted(const AuditArguments& given, AuditOptions options) {
  const auto show_progress = OracleArguments{}.options().on_progress;
  options.on_progress = [&](const OracleProgress& progress) {
    stop_if_interrupted();
    if (show_progress) show_progress(progress);
  };
  AuditReport report;
  run_with_cleanup([&] { report = audit_program(given.command, options); });
  return report;
}

/// A counterexample that cannot be saved is still reported.
Replay save_for_replay(const AuditReport& report, const AuditArguments& given) {
  Replay replay;
  try {
    replay.files = save(*report.counterexample, given.save.value_or("exactmdp-audit"));
  } catch (const InputError& error) {
    print_notes({fmt::format("the counterexample was not saved: {}", error.what())});
    return replay;
  }
  const std::string model = shell_words({replay.files->model.string()});
  replay.command = fmt::format("{} < {}", shell_words(given.command), model);
  if (report.counterexample->fault.verdict) {
    replay.command += fmt::format(" | exactmdp judge {} - --tolerance {}", model,
                                  to_plain_text(report.options.tolerance));
    if (given.only) replay.command += " --only " + *given.only;
  }
  return replay;
}

Exit run_audit_command(const AuditArguments& given) {
  if (given.command.empty()) throw InputError("name the solver: exactmdp audit -- COMMAND...");
  if (given.json && given.save) json_string(*given.save);  // Throws unless the report can name it.
  const AuditReport report = audit_until_interrupted(given, audit_options(given));
  const Replay replay = report.passed() ? Replay{} : save_for_replay(report, given);
  if (given.json) {
    write_json_report(std::cout, report, replay);
  } else {
    std::cout << describe(report, replay);
  }
  if (given.junit) save_junit_report(*given.junit, report, replay);
  return report.passed() ? Exit::done : Exit::wrong;
}

}  // namespace

std::function<Exit()> audit_command(Arguments& arguments) {
  const auto given = std::make_shared<AuditArguments>();
  arguments.rest(given->command,
                 "After -- stands the solver's command. It reads one model a line on standard "
                 "input,\nand writes one answer a line. No shell sees it.");
  arguments.option("--tolerance", "EPS", given->tolerance,
                   "The largest error that passes (default: 1e-6)");
  arguments.count("--seed", given->seed, "Chooses the random models (default: 1)");
  arguments.count("--cases", given->cases, "How many random models follow the traps (default: 200)",
                  0, max_audit_cases);
  arguments.choice("--only", {"values", "policy"}, given->only, "Judge this part alone");
  arguments.option("--min-discount", "G", given->min_discount,
                   "The smallest discount (default: 0)");
  arguments.option("--max-discount", "G", given->max_discount,
                   "The largest discount below 1 (default: 0.999)");
  arguments.choice("--undiscounted", {"proper", "finite", "any"}, given->undiscounted,
                   "Add discount 1: where every policy ends, where values are finite, or anywhere");
  arguments.flag("--terminal-states", given->flags.terminal_states,
                 "Add terminal states and ended episodes");
  arguments.flag("--uneven-actions", given->flags.uneven_actions,
                 "Add states that differ in their number of actions");
  arguments.flag("--minimize", given->flags.minimize, "Add models whose objective is min");
  arguments.flag("--beyond-doubles", given->flags.beyond_doubles,
                 "Add probabilities such as \"1/3\", and rewards of any size");
  arguments.option("--timeout", "SECONDS", given->timeout, "For each answer (default: 20)");
  arguments.option("--shrink-time", "SECONDS", given->shrink_time,
                   "For shrinking a failure (default: 30)");
  arguments.option("--save", "DIR", given->save,
                   "Where a counterexample goes (default: exactmdp-audit)");
  arguments.option("--junit", "FILE", given->junit, "Also write JUnit XML");
  arguments.flag("--json", given->json, "Print one JSON document");
  return [given] { return run_audit_command(*given); };
}

}  // namespace exactmdp::cli
