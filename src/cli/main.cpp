#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <iostream>
#include <new>
#include <string>
#include <vector>

#include "cli/commands.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/oracle/options.hpp"

namespace exactmdp::cli {
namespace {

Exit report_failure(Exit status, const char* message) {
  std::cerr << "exactmdp: " << message << '\n';
  return status;
}

[[noreturn]] void end_without_memory() {
  std::fputs("exactmdp: the memory ran out\n", stderr);
  std::_Exit(static_cast<int>(Exit::limit));
}

Exit run_program(std::span<const char* const> words) {
  const std::vector<Command> commands{
      {"solve", "Find the optimal values and a policy that attains them", solve_command},
      {"evaluate", "Find the values of a policy", evaluate_command},
      {"verify", "Check a solution's certificate, solving nothing", verify_command},
      {"judge", "Hold another solver's values or policy against the exact answer", judge_command},
      {"convert", "Write a model in another format", convert_command},
      {"generate", "Write the model of a named problem", generate_command},
      {"audit", "Try a solver or a step on hostile models: audit [OPTIONS] -- COMMAND...",
       audit_command},
  };
  on_memory_exhaustion(end_without_memory);
  try {
    const Exit status = run_command_line(commands, words);
    if (std::cout.flush()) return status;
    return report_failure(Exit::bad_input, "cannot write to standard output");
  } catch (const InputError& error) {
    return report_failure(Exit::bad_input, error.what());
  } catch (const LimitError& error) {
    return report_failure(Exit::limit, error.what());
  } catch (const std::bad_alloc&) {
    return report_failure(Exit::limit, "the memory ran out");
  } catch (const std::exception& error) {
    // No verdict was reached, so the status must not be one that blames the user's files.
    return report_failure(Exit::limit, (std::string("internal error: ") + error.what()).c_str());
  }
}

}  // namespace
}  // namespace exactmdp::cli

int main(int argc, char** argv) {
  std::ios::sync_with_stdio(false);
  std::signal(SIGXFSZ, SIG_IGN);  // A write past the limit on file size then fails like any other.
  return static_cast<int>(exactmdp::cli::run_program({argv, argv + argc}));
}
