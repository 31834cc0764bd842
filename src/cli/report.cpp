#include "cli/report.hpp"

#include <iostream>

#include <fmt/format.h>

#include "exactmdp/detail/wording.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/csv.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp::cli {
namespace {

std::string describe_question(const Model& model, const ModelArguments& arguments) {
  const bool most = model.objective() == Objective::max;
  if (!arguments.plain.target) {
    return fmt::format("Expected total {} at discount {}.\n", most ? "reward (max)" : "cost (min)",
                       to_plain_text(model.discount()));
  }
  return fmt::format("{} {} ({}).\n",
                     arguments.plain.reward
                         ? "Expected " + quote(*arguments.plain.reward) + " until"
                         : "Probability of reaching",
                     quote(*arguments.plain.target), most ? "max" : "min");
}

std::string conclusion_on(const Solution& solution) {
  if (solution.accuracy == Accuracy::unknown)
    return "There is no bound on the error of these values.";
  if (solution.policy.empty()) return "These are the exact values of the given policy.";
  if (solution.accuracy == Accuracy::exact)
    return "The solution is exact, and the checker has accepted it.";
  return fmt::format("Each value is within {} of the optimal one. The policy {}.",
                     to_plain_text(solution.error_bound),
                     solution.policy_loss_bound == 0
                         ? "is optimal"
                         : "loses at most " + to_plain_text(solution.policy_loss_bound));
}

}  // namespace

void OutputArguments::declare(Arguments& arguments) {
  arguments.flag("--json", json, "Print one JSON document, with whole fractions");
  arguments.flag("--csv", csv, "Print the values and the policy as CSV");
}

Report::Report(const ModelFile& file, const ModelArguments& model, OutputArguments output)
    : file_(file), output_(output), heading_(describe_question(file.model, model)) {
  if (output.json && output.csv) throw InputError("give --json or --csv, not both");
  if (model.plain.target) members_.push_back({"target", *model.plain.target});
  if (model.plain.reward) members_.push_back({"reward", *model.plain.reward});
  if (output.csv) std::cerr << describe_adjustments(file.model);
  if (file.is_underlying_mdp) {
    remark("This is the POMDP's underlying MDP, whose values only bound the POMDP's.",
           {{"underlying_mdp", true}});
  }
}

void Report::remark(const std::string& sentence, const std::vector<Remark>& members) {
  heading_ += sentence + '\n';
  members_.insert(members_.end(), members.begin(), members.end());
}

void Report::print(const Solution& solution) const {
  if (output_.json) return write_json_solution(std::cout, file_.model, solution, members_);
  if (output_.csv) {
    if (solution.accuracy != Accuracy::exact) std::cerr << conclusion_on(solution) << '\n';
    return write_csv_answer(std::cout, file_.model, solution.values, solution.policy);
  }
  std::cout << heading_ << '\n';
  print_table(file_, solution);
  std::cout << '\n' << conclusion_on(solution) << '\n' << describe_adjustments(file_.model);
}

std::string describe_adjustments(const Model& model) {
  const RowAdjustments& adjusted = model.adjustments();
  if (adjusted.rows == 0) return "";
  return fmt::format("Rounded probabilities were adjusted to sum to 1 in {} {}, by at most {}.\n",
                     adjusted.rows, adjusted.rows == 1 ? "row" : "rows",
                     to_decimal(adjusted.largest_change, 3, Rounding::up));
}

}  // namespace exactmdp::cli
