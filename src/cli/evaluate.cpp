#include <iostream>
#include <memory>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp::cli {
namespace {

struct EvaluateArguments {
  QuestionArguments question;
  std::string policy;
  std::optional<std::string> tolerance;
  OracleArguments oracle;
  OutputArguments output;
};

Exit run_evaluate(const EvaluateArguments& given) {
  given.question.require_separate(given.policy);
  const std::optional<Rational> tolerance = tolerance_option(given.tolerance);
  ModelFile file = given.question.read();
  file.question.tolerance = tolerance;
  const Answer answer = read_answer_file(given.policy, file, AnswerParts::policy);
  const PolicySequence policies = answer.played();
  if (answer.policy_undefined_at) {
    throw InputError(printable(given.policy) + ": the policy's probabilities at state " +
                     quote(file.model.state_name(*answer.policy_undefined_at)) +
                     " are NaN or infinite");
  }
  for (const std::string& note : answer.notes) std::cerr << note << ".\n";
  Report(file, given.question.model, given.output)
      .print(evaluate(file.model, file.question, policies, given.oracle.options()));
  return Exit::done;
}

}  // namespace

std::function<Exit()> evaluate_command(Arguments& arguments) {
  const auto given = std::make_shared<EvaluateArguments>();
  given->question.declare(arguments);
  arguments.positional("POLICY", given->policy, "A file with a policy, such as a solution");
  arguments.option("--tolerance", "EPS", given->tolerance, "Answer in decimals, each within EPS");
  given->oracle.declare(arguments);
  given->output.declare(arguments);
  return [given] { return run_evaluate(*given); };
}

}  // namespace exactmdp::cli
