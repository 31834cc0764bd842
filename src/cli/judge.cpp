#include "exactmdp/judge/judge.hpp"

#include <iostream>
#include <memory>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/report.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/verdict.hpp"

namespace exactmdp::cli {
namespace {

struct JudgeArguments {
  QuestionArguments question;
  std::string answer;
  std::optional<std::string> tolerance;
  bool relative = false;
  std::optional<std::string> only;
  std::optional<std::string> states;
  OracleArguments oracle;
  bool json = false;
};

Exit run_judge(const JudgeArguments& given) {
  given.question.require_separate(given.answer);
  JudgeOptions options{.relative = given.relative, .oracle = given.oracle.options()};
  if (given.tolerance) options.tolerance = number_option("--tolerance", *given.tolerance);
  options.states = parse_judged_states(given.states.value_or("all"));
  const ModelFile file = given.question.read();
  const Answer answer = read_answer_file(
      given.answer, file, parse_answer_parts(given.only.value_or("given")), options.states);
  if (file.question.q_values && !answer.q_values)
    throw InputError("--q-values asks for Q-values, and the answer has none");
  const Verdict verdict = judge(file.model, file.question, answer, options);
  if (given.json) {
    JsonWriter json(std::cout);
    write_json_verdict(json, file.model, verdict);
  } else {
    std::cout << describe(file.model, verdict, options) << describe_adjustments(file.model);
  }
  return verdict.passed() ? Exit::done : Exit::wrong;
}

}  // namespace

std::function<Exit()> judge_command(Arguments& arguments) {
  const auto given = std::make_shared<JudgeArguments>();
  given->question.declare(arguments);
  arguments.positional("ANSWER", given->answer,
                       "A file with values, a policy, Q-values or several");
  arguments.option("--tolerance", "EPS", given->tolerance,
                   "The largest error that passes (default: 1e-6, less for small values, and "
                   "relative with --target)");
  arguments.flag("--relative", given->relative, "Divide each error by the size of the right value");
  arguments.choice("--only", {"values", "policy", "q-values"}, given->only,
                   "Judge this part alone");
  arguments.choice("--states", {"all", "reachable", "start"}, given->states,
                   "Where to judge (default: all)");
  given->oracle.declare(arguments);
  arguments.flag("--json", given->json, "Print one JSON document");
  return [given] { return run_judge(*given); };
}

}  // namespace exactmdp::cli
