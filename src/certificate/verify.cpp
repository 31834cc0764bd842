#include "exactmdp/certificate/verify.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "certificate/checkers.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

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
  if ((solution.relative_values && !fit(*solution.relative_values)) ||
      (solution.q_values && solution.q_values->size() != model.choice_count())) {
    return Rejection{.cause = "the Q-values or the relative values do not fit the model"};
  }
  if (const auto& intervals = solution.intervals;
      intervals && (!fit(intervals->lower, intervals->upper) ||
                    (intervals->potentials && !fit(*intervals->potentials)))) {
    return Rejection{.cause = "the intervals do not fit the model"};
  }
  if (solution.intervals && (solution.accuracy == Accuracy::exact || solution.certificate ||
                             solution.exact_values || !solution.policies.empty())) {
    return Rejection{.cause = "intervals go with neither exact values nor a horizon"};
  }
  const auto [least, most] =
      std::minmax({solution.error_bound, solution.policy_loss_bound, solution.q_error_bound});
  if (least < 0) return Rejection{.cause = "a bound is negative"};
  if (most > 0 && solution.accuracy == Accuracy::exact) {
    return Rejection{.cause = "an exact solution has no bounds above 0"};
  }
  for (State state = 0; state < std::min<std::size_t>(solution.greedy.size(), model.state_count());
       ++state) {
    if (solution.accuracy != Accuracy::exact && !solution.exact_values &&
        !model.is_terminal(state) && !solution.greedy[state].empty())
      return Rejection{state, "greedy actions are listed, and only exact values can prove those"};
  }
  return check_policy_fits(model, solution.policy);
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

/// Everything but the Q-values, for a question without a horizon.
Objection check_values(const Check& check) {
  const auto& [model, question, solution, filter] = check;
  if (solution.intervals) return check_intervals(check);
  if (solution.exact_values) {
    if (solution.greedy.size() != model.state_count()) {
      return Rejection{.cause = "the exact solution does not have one entry for each state"};
    }
    const Objection objection = check_values({model, question, unrounded(solution), filter});
    return objection ? objection : check_rounding(model, solution);
  }
  const bool is_exact = solution.accuracy == Accuracy::exact;
  if (question.target) {
    if (!is_exact)
      return Rejection{.cause = "bounds about a target need intervals or exact values"};
    return check_exact_target(model, *question.target, solution);
  }
  if (is_exact) return check_exact(model, question.criterion, solution);
  if (solution.certificate) return Rejection{.cause = "gain and bias need the exact values"};
  return question.criterion == Criterion::average ? check_bounded_average(model, solution)
                                                  : check_bounded_total(check);
}

Objection check_all(const Check& check) {
  const auto& [model, question, solution, filter] = check;
  if (solution.accuracy == Accuracy::unknown) return Rejection{.cause = "no bounds are stated"};
  if (Objection objection = check_shape(model, solution)) return objection;
  if (solution.criterion != question.criterion)
    return Rejection{.cause = "the solution is for another criterion"};
  if (question.q_values && !solution.q_values) return Rejection{.cause = "there are no Q-values"};
  if (question.horizon) return check_horizon(check);
  if (!solution.policies.empty()) return Rejection{.cause = "the solution is one for a horizon"};
  Objection objection = check_values(check);
  if (objection || !solution.q_values) return objection;
  if (question.criterion == Criterion::average) return Rejection{.cause = "gains have no Q-values"};
  if (!solution.certificate && solution.values.has_infinity(1) && solution.values.has_infinity(-1))
    return Rejection{.cause = "Q-values between infinities of both signs need the exact gains"};
  // A mean of values that are each within the error bound is within it too.
  if (solution.exact_values)
    return check_q_values(check, *solution.exact_values, solution.certificate, 0);
  return check_q_values(check, solution.values, solution.certificate, solution.error_bound);
}

}  // namespace

Objection check_policy_fits(const Model& model, const Policy& policy) {
  if (policy.size() != model.state_count()) {
    return Rejection{.cause = "a policy does not have one entry for each state of the model"};
  }
  for (const State state : model.states()) {
    const auto choices = model.choices(state);
    if (policy[state] < choices.front() || policy[state] > choices.back()) {
      return Rejection{state, "the policy takes none of this state's actions"};
    }
  }
  return std::nullopt;
}

Objection check_distance(const Check& check, const PackedValues& a, const PackedValues& b,
                         const Rational& most, const std::string& cause) {
  const Balls these = a.enclosures();
  const Balls those = b.enclosures();
  const double sure = check.filter == Filter::enclosures ? Ball::around(most).lower() : -1;
  for (const State state : check.model.visible_states()) {
    if (distance(these[state], those[state]).upper() > sure &&
        magnitude(a.at(state) - b.at(state)) > most)
      return Rejection{state, cause};
  }
  return std::nullopt;
}

Verification verify(const Model& model, const Question& question, const Solution& solution,
                    Filter filter) {
  const DefaultFloatEnvironment environment;
  require_fits(model, question);
  return {check_all({as_asked(model, question), question, solution, filter})};
}

std::string describe(const Model& model, const Rejection& rejection) {
  if (!rejection.state) return rejection.cause;
  return fmt::format("at state {}, {}", quote(model.state_name(*rejection.state)), rejection.cause);
}

}  // namespace exactmdp
