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
  ModelArguments model;
  std::optional<std::string> tolerance;
  MethodArguments method;
  OracleArguments oracle;
  OutputArguments output;
};

Exit run_solve(const SolveArguments& given) {
  given.method.require_consistent();
  std::optional<Rational> tolerance;
  if (given.tolerance) {
    tolerance = number_option("--tolerance", *given.tolerance);
    if (*tolerance <= 0)
      throw InputError("--tolerance must be above 0; leave it out for the exact answer");
    // The bounds have a few more places, and must stay within what parse_number() reads.
    if (*tolerance < power(10, -4000)) throw LimitError("--tolerance must be at least 1e-4000");
  }
  ModelFile file = given.model.read();
  file.question.tolerance = tolerance;
  Report report(file, given.model, given.output);
  if (given.method.method) return solve_by_method(file.model, file.question, given.method, report);
  report.print(solve(file.model, file.question, given.oracle.options()));
  return Exit::done;
}

}  // namespace

std::function<Exit()> solve_command(Arguments& arguments) {
  const auto given = std::make_shared<SolveArguments>();
  given->model.declare(arguments);
  arguments.option("--tolerance", "EPS", given->tolerance,
                   "Answer in decimals, with the value error and the policy's loss within EPS");
  given->method.declare(arguments);
  given->oracle.declare(arguments);
  given->output.declare(arguments);
  return [given] { return run_solve(*given); };
}

}  // namespace exactmdp::cli
