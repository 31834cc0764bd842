#include <memory>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/report.hpp"
#include "exactmdp/detail/wording.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp::cli {
namespace {

struct EvaluateArguments {
  ModelArguments model;
  std::string policy;
  OracleArguments oracle;
  OutputArguments output;
};

Exit run_evaluate(const EvaluateArguments& given) {
  given.model.require_separate(given.policy);
  const ModelFile file = given.model.read();
  const Answer answer = read_answer_file(given.policy, file);
  if (!answer.policy) throw InputError(printable(given.policy) + ": there is no policy");
  if (answer.policy_undefined_at) {
    throw InputError(printable(given.policy) + ": the policy's probabilities at state " +
                     quote(file.model.state_name(*answer.policy_undefined_at)) +
                     " are NaN or infinite");
  }
  Report(file, given.model, given.output)
      .print(evaluate(file.model, file.question, *answer.policy, given.oracle.options()));
  return Exit::done;
}

}  // namespace

std::function<Exit()> evaluate_command(Arguments& arguments) {
  const auto given = std::make_shared<EvaluateArguments>();
  given->model.declare(arguments);
  arguments.positional("POLICY", given->policy, "A file with a policy, such as a solution");
  given->oracle.declare(arguments);
  given->output.declare(arguments);
  return [given] { return run_evaluate(*given); };
}

}  // namespace exactmdp::cli
