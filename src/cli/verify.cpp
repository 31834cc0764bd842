#include "exactmdp/certificate/verify.hpp"

#include <iostream>
#include <memory>

#include "cli/commands.hpp"
#include "cli/inputs.hpp"
#include "cli/report.hpp"
#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/formats/verdict.hpp"

namespace exactmdp::cli {
namespace {

struct VerifyArguments {
  QuestionArguments question;
  std::string solution;
  bool json = false;
};

/// The outcome of a check, and what acceptance means.
struct Checked {
  Verification result;
  std::string claim;
};

/// A solution for other states, actions or questions is a false claim about this model, so it is rejected.
Checked verify_file(const ModelFile& file, std::istream& in) {
  try {
    const Solution solution = read_json_solution(in, file.model, file.question, file.reward_name);
    if (solution.accuracy == Accuracy::unknown) {
      throw InputError("this solution states no bounds; `judge` measures it");
    }
    return {verify(file.model, file.question, solution), describe_accepted(solution)};
  } catch (const MisfitError& error) {
    return {{Rejection{.cause = error.what()}}};
  }
}

Exit run_verify(const VerifyArguments& given) {
  given.question.require_separate(given.solution);
  const ModelFile file = given.question.read();
  Checked checked;
  read_file(given.solution, [&](std::istream& in) { checked = verify_file(file, in); });
  const Verification& result = checked.result;
  if (given.json) {
    JsonWriter json(std::cout);
    write_json_verdict(json, file.model, result);
  } else if (result.accepted()) {
    std::cout << "Accepted: " << checked.claim << ".\n" << describe_adjustments(file.model);
  } else {
    std::cout << "Rejected: " << describe(file.model, *result.rejection) << '\n';
  }
  return result.accepted() ? Exit::done : Exit::wrong;
}

}  // namespace

std::function<Exit()> verify_command(Arguments& arguments) {
  const auto given = std::make_shared<VerifyArguments>();
  given->question.declare(arguments);
  arguments.positional("SOLUTION", given->solution, "What `solve --json` wrote");
  arguments.flag("--json", given->json, "Print one JSON document");
  return [given] { return run_verify(*given); };
}

}  // namespace exactmdp::cli
