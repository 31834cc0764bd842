#include "exactmdp/audit/audit.hpp"

#include <algorithm>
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
  std::optional<std::string> criterion;
  std::optional<std::string> replay;
  std::optional<std::string> known;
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
  if (given.criterion) options.criterion = parse_criterion(*given.criterion);
  if (given.replay) options.replay = *given.replay;
  if (given.known) options.known = *given.known;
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

std::string replay_command(const Counterexample& found, const std::vector<std::string>& command) {
  const std::string model = shell_words({found.files->model.string()});
  std::string line = fmt::format("{} < {}", shell_words(command), model);
  if (!found.fault.verdict) return line;
  line +=
      fmt::format(" | exactmdp judge {} - --tolerance {}", model, to_plain_text(found.tolerance));
  std::string only(name_of(found.posed.parts));
  std::ranges::replace(only, '_', '-');
  return only.empty() ? line : line + " --only " + only;
}

/// A finding that cannot be saved is still reported.
void save_new_finding(Counterexample& found, const AuditArguments& given) {
  if (found.known || (found.files && !given.save)) return;
  const std::string folder = given.save.value_or("exactmdp-audit");
  try {
    // Otherwise a second run would pass.
    if (std::error_code error;
        !given.save && given.known && std::filesystem::equivalent(folder, *given.known, error)) {
      throw InputError("that would make it known; name a folder with --save");
    }
    found.files = save(found, folder);
  } catch (const InputError& error) {
    print_notes({fmt::format("a finding was not saved: {}", error.what())});
  }
}

Exit run_audit_command(const AuditArguments& given) {
  if (given.command.empty()) throw InputError("name the solver: exactmdp audit -- COMMAND...");
  for (const auto& folder : {given.save, given.replay, given.known}) {
    if (given.json && folder) json_string(*folder);  // Throws unless the report can name it.
  }
  AuditReport report = audit_until_interrupted(given, audit_options(given));
  for (Counterexample& found : report.findings) {
    save_new_finding(found, given);
    if (found.files) found.replay = replay_command(found, given.command);
  }
  if (given.json) {
    write_json_report(std::cout, report);
  } else {
    std::cout << describe(report);
  }
  if (given.junit) save_junit_report(*given.junit, report);
  return report.passed() ? Exit::done : Exit::wrong;
}

}  // namespace

std::function<Exit()> audit_command(Arguments& arguments) {
  const auto given = std::make_shared<AuditArguments>();
  arguments.rest(given->command,
                 "After -- stands the solver's command. It reads one model a line on standard "
                 "input,\nand writes one answer a line. No shell sees it.");
  arguments.option(
      "--tolerance", "EPS", given->tolerance,
      "The largest absolute error that passes (default: 1e-6, or as a model was saved)");
  arguments.count("--seed", given->seed, "Chooses the random models (default: 1)");
  arguments.count("--cases", given->cases, "How many random models follow the traps (default: 200)",
                  0, max_audit_cases);
  arguments.choice("--only", {"values", "policy", "q-values"}, given->only,
                   "Judge this part alone");
  arguments.choice("--criterion", {"total", "average"}, given->criterion,
                   "Ask for the total reward, or the long-run reward per step");
  arguments.flag("--unichain", given->flags.unichain,
                 "For the average, pose only models where every policy has one recurrent class");
  arguments.count("--horizon", given->flags.horizon, "Ask for the total over so many steps", 1,
                  max_audit_horizon);
  arguments.option("--min-discount", "G", given->min_discount,
                   "The smallest discount (default: 0); 1 poses discount 1 alone");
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
                   "For shrinking each finding (default: 30)");
  arguments.flag("--fail-fast", given->flags.fail_fast, "Stop at the first new finding");
  arguments.option("--replay", "DIR", given->replay, "Pose only the models that are saved there");
  arguments.option("--known", "DIR", given->known,
                   "Expect the findings that are saved there, and fail on others, or if they grow");
  arguments.option("--save", "DIR", given->save, "Where new findings go (default: exactmdp-audit)");
  arguments.option("--junit", "FILE", given->junit, "Also write JUnit XML");
  arguments.flag("--json", given->json, "Print one JSON document");
  return [given] { return run_audit_command(*given); };
}

}  // namespace exactmdp::cli
