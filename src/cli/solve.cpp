#include "exactmdp/oracle/solve.hpp"

#include <memory>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/methods.hpp"
#include "cli/report.hpp"
#include "exactmdp/errors.hpp"

namespace exactmdp::cli {
namespace {

struct SolveArguments {
  QuestionArguments question;
  std::optional<std::string> tolerance;
  MethodArguments method;
  OracleArguments oracle;
  OutputArguments output;
};

Exit run_solve(const SolveArguments& given) {
  given.method.require_consistent();
  const std::optional<Rational> tolerance = tolerance_option(given.tolerance);
  ModelFile file = given.question.read();
  file.question.tolerance = tolerance;
  Report report(file, given.question.model, given.output);
  if (given.method.method) return solve_by_method(file.model, file.question, given.method, report);
  report.print(solve(file.model, file.question, given.oracle.options()));
  return Exit::done;
}

}  // namespace

std::function<Exit()> solve_command(Arguments& arguments) {
  const auto given = std::make_shared<SolveArguments>();
  given->question.declare(arguments);
  arguments.option("--tolerance", "EPS", given->tolerance,
                   "Answer in decimals, with the value error and the policy's loss within EPS");
  given->method.declare(arguments);
  given->oracle.declare(arguments);
  given->output.declare(arguments);
  return [given] { return run_solve(*given); };
}

}  // namespace exactmdp::cli
