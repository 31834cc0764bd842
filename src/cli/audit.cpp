#include "exactmdp/audit/audit.hpp"

#include <algorithm>
#include <iostream>
#include <map>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/interruption.hpp"
#include "cli/shell.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/json_writer.hpp"
#include "exactmdp/formats/solution.hpp"

namespace exactmdp::cli {
namespace {

struct AuditArguments {
  std::vector<std::string> command;
  std::map<std::string, std::optional<std::string>> texts;  // Both by the name of the option.
  std::map<std::string, bool> flags;
  std::optional<std::string> save;
  std::optional<std::string> junit;
  bool json = false;
};

AuditOptions audit_options(const AuditArguments& given) {
  AuditOptions options;
  for (const NamedAuditOption& option : named_audit_options()) {
    const std::optional<std::string>& text = given.texts.at(option.name);
    if (!text && !given.flags.at(option.name)) continue;
    with_context([&] { return spelt_option(option.name); },
                 [&] { option.set(options, text.value_or("")); });
  }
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
  if (found.posed.inputs) {
    return fmt::format("exactmdp audit --step {} --replay {} -- {}",
                       name_of(found.posed.inputs->step), model, shell_words(command));
  }
  std::string line = fmt::format("{} < {}", shell_words(command), model);
  if (!found.fault.verdict) return line;
  line += fmt::format(" | exactmdp judge {} - --tolerance {}", model,
                      to_plain_text(found.terms.tolerance));
  if (found.terms.relative) line += " --relative";
  if (found.posed.states != JudgedStates::all)
    line += fmt::format(" --states {}", name_of(found.posed.states));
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
    const std::optional<std::string>& known = given.texts.at("known");
    if (std::error_code error;
        !given.save && known && std::filesystem::equivalent(folder, *known, error)) {
      throw InputError("that would make it known; name a folder with --save");
    }
    found.files = save(found, folder);
  } catch (const InputError& error) {
    print_notes({fmt::format("a finding was not saved: {}", error.what())});
  }
}

Exit run_audit_command(const AuditArguments& given) {
  if (given.command.empty()) throw InputError("name the solver: exactmdp audit -- COMMAND...");
  for (const auto& folder : {given.save, given.texts.at("replay"), given.texts.at("known")}) {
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

Exit audit_command(Arguments& arguments) {
  AuditArguments given;
  arguments.rest(given.command,
                 "After -- stands the solver's command. It reads one model a line on standard "
                 "input,\nand writes one answer a line. No shell sees it.");
  for (const auto& [name, placeholder, help, set] : named_audit_options()) {
    std::optional<std::string>& text = given.texts[name];
    bool& flag = given.flags[name];
    placeholder.empty() ? arguments.flag("--" + name, flag, help)
                        : arguments.option("--" + name, placeholder, text, help);
  }
  arguments.option("--save", "DIR", given.save, "Where new findings go (default: exactmdp-audit)");
  arguments.option("--junit", "FILE", given.junit, "Also write JUnit XML");
  arguments.flag("--json", given.json, "Print one JSON document");
  arguments.parse();
  return run_audit_command(given);
}

}  // namespace exactmdp::cli
