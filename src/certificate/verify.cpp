#include "exactmdp/certificate/verify.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "certificate/checkers.hpp"
#include "exactmdp/errors.hpp"

namespace exactmdp {
namespace {

Objection check_shape(const Model& model, const Solution& solution) {
  const auto fit = [&](const auto&... vectors) {
    return ((vectors.size() == model.state_count()) && ...);
  };
  if (!fit(solution.values, solution.policy) || (solution.durations && !fit(*solution.durations)) ||
      (solution.exact_values && !fit(*solution.exact_values)) ||
      (solution.accuracy == Accuracy::exact && !fit(solution.greedy))) {
    return Rejection{.cause = "the solution does not have one entry for each state of the model"};
  }
  if (solution.error_bound < 0 || solution.policy_loss_bound < 0) {
    return Rejection{.cause = "a bound is negative"};
  }
  for (const State state : model.states()) {
    const auto choices = model.choices(state);
    if (solution.policy[state] < choices.front() || solution.policy[state] > choices.back()) {
      return Rejection{state, "the policy takes none of this state's actions"};
    }
  }
  return std::nullopt;
}

Objection check_rounding(const Model& model, const Solution& solution) {
  for (const State state : model.states()) {
    if (magnitude(solution.values[state] - (*solution.exact_values)[state]) >
        solution.error_bound) {
      return Rejection{state, "the value is further from the exact one than the error bound"};
    }
  }
  return std::nullopt;
}

Objection check(const Model& model, const Question& question, const Solution& solution) {
  if (solution.accuracy == Accuracy::unknown) return Rejection{.cause = "no bounds are stated"};
  if (Objection objection = check_shape(model, solution)) return objection;
  if (solution.exact_values) {
    const Objection objection = check(model, question, unrounded(solution));
    return objection ? objection : check_rounding(model, solution);
  }
  const bool is_exact = solution.accuracy == Accuracy::exact;
  if (question.target) {
    if (!is_exact) return Rejection{.cause = "the certificate has no exact values"};
    return check_exact_target(model, *question.target, solution);
  }
  return is_exact ? check_exact_total(model, solution) : check_bounded_total(model, solution);
}

}  // namespace

Verification verify(const Model& model, const Question& question, const Solution& solution) {
  require_fits(model, question);
  return {check(model, question, solution)};
}

std::string describe(const Model& model, const Rejection& rejection) {
  if (!rejection.state) return rejection.cause;
  return fmt::format("at state {}, {}", quote(model.state_name(*rejection.state)), rejection.cause);
}

}  // namespace exactmdp
