#include "audit/suspects.hpp"

#include <algorithm>

#include "audit/pages.hpp"
#include "audit/rounding.hpp"
#include "audit/step_checks.hpp"
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

Model with_opposite_objective(const Model& model) {
  return model.with_objective(model.objective() == Objective::max ? Objective::min
                                                                  : Objective::max);
}

Model without_discount(const Model& model) {
  return model.with_discount(1);
}

Model without_future(const Model& model) {
  return model.with_discount(0);
}

bool is_right(const PosedModel& posed, const SolverReply& reply, const AuditTerms& terms) {
  return std::ranges::all_of(check_step(posed, reply, terms),
                             [](const StepCheck& check) { return check.inequality.holds(); });
}

/// Whether a value is a `float`, as either kind of float prints it.
bool is_single(const GivenValue& value) {
  if (!value || !value->is_finite()) return false;
  const auto single = static_cast<float>(nearest<double>(value->finite()));
  return value == given_value(single) || value == given_value(double{single});
}

/// An error of that size is no evidence without the digits.
bool is_right_in_single(const PosedModel& posed, const SolverReply& reply, AuditTerms terms) {
  terms.precision = Precision::float32;
  return std::ranges::all_of(posed.model.visible_states(),
                             [&](State s) { return is_single(reply.answer.values->at(s)); }) &&
         is_right(posed, reply, terms);
}

/// The mistake of doing the step rightly, but on another model.
auto right_for(Model (*mistaken)(const Model&)) {
  return [=](PosedModel posed, const SolverReply& reply, const AuditTerms& terms) {
    posed.model = mistaken(posed.model);
    return is_right(posed, reply, terms);
  };
}

/// The mistake of giving the values `mistaken(model, inputs)`.
auto giving(auto mistaken) {
  return [=](const PosedModel& posed, const SolverReply& reply, const AuditTerms& terms) {
    const std::vector<Rational> expected = mistaken(posed.model, *posed.inputs);
    const bool is_backup = posed.inputs->step == Step::backup;
    const Rational size = max(sup_norm(expected), is_backup ? sup_norm(posed.inputs->values) : 0);
    const Rational limit = horizon(posed.model.discount()) * backup_rounding(posed, size, terms) +
                           (is_backup ? 0 : terms.tolerance);
    return std::ranges::all_of(posed.model.visible_states(), [&](State state) {
      return distance_to(reply.answer.values->at(state), expected[state]) <= limit;
    });
  };
}

/// The mistake of stopping just if `measure(discount, TV - V)` is below epsilon. Within rounding
/// of epsilon, it may go either way.
auto stopping_on(auto measure) {
  return [=](const PosedModel& posed, const SolverReply& reply, const AuditTerms& terms) {
    const auto& [step, values, next_values, policy, epsilon] = *posed.inputs;
    const Rational& discount = posed.model.discount();
    const Rational excess = measure(discount, difference(next_values, values)) - epsilon;
    const Rational rounding = backup_rounding(posed, sup_norm(values) + epsilon, terms);
    return reply.stop == (excess < 0) || abs(excess) <= 2 * horizon(discount) * rounding;
  };
}

std::vector<Suspect> backup_suspects() {
  const auto under_first_actions = [](const Model& model, const StepInputs& inputs) {
    return policy_operator(model, first_choices(model), inputs.values);
  };
  const auto under_all_actions = [](const Model& model, const StepInputs& inputs) {
    return policy_operator(model, uniform_policy(model), inputs.values);
  };
  const auto in_place = [](const Model& model, const StepInputs& inputs) {
    return optimal_sweep_in_place(model, inputs.values, model.states());
  };
  const auto without_rewards = [](const Model& model, const StepInputs& inputs) {
    return for_each_state(model, [&](State state) {
      return model.discount() * best_over_choices(model, state, [&](Choice choice) {
               return expected_value(model, choice, inputs.values);
             });
    });
  };
  const auto from_zero = [](const Model& model, const StepInputs& inputs) {
    return for_each_state(model, [&](State state) {
      return best_of(model.objective(), Rational(0), optimal_backup(model, state, inputs.values));
    });
  };
  return {
      {"worst-action", "a backup that takes the worst action", right_for(with_opposite_objective)},
      {"no-discount", "a backup that leaves out the discount", right_for(without_discount)},
      {"no-reward", "a backup that leaves out the reward", giving(without_rewards)},
      {"first-action", "a backup that looks only at the first action", giving(under_first_actions)},
      {"mean-action", "a backup that takes the mean over the actions", giving(under_all_actions)},
      {"best-starts-at-zero", "a backup whose search for the best action starts at 0",
       giving(from_zero)},
      {"in-place", "a sweep in place, which is sound but is not T: audit it by its laws alone",
       giving(in_place)}};
}

std::vector<Suspect> stopping_suspects() {
  using Change = const std::vector<Rational>&;
  const auto last_change = [](const Rational& /*discount*/, Change change) {
    return sup_norm(change);
  };
  const auto error_bound = [](const Rational& discount, Change change) {
    return error_bound_after_sweep(discount, sup_norm(change));
  };
  const auto span_bound = [](const Rational& discount, Change change) {
    return error_bound_after_sweep(discount, span_of(change));
  };
  return {
      {"change-below-epsilon", "a rule that stops when the change is below epsilon",
       stopping_on(last_change), pages::error_below_threshold},
      {"no-factor-2", "the usual rule without its factor 2, which is sound for the values alone",
       stopping_on(error_bound), pages::epsilon_optimal_stopping},
      {"span", "the rule on the span of the change, which is sound for the policy alone",
       stopping_on(span_bound), pages::macqueen_porteus}};
}

std::vector<Suspect> mistakes_in(Step step) {
  const auto optimal_values = [](const Model& model, const StepInputs& /*inputs*/) {
    return finite_values(solve(model).values);
  };
  const auto keeps_the_policy = [](const PosedModel& posed, const SolverReply& reply,
                                   const AuditTerms& /*terms*/) {
    return as_stochastic_step(posed.model, reply.answer.played().front()) ==
           as_stochastic(posed.model, posed.inputs->policy);
  };
  switch (step) {
    case Step::backup:
      return backup_suspects();
    case Step::greedy:
      return {{"worst-action", "a choice of the worst action", right_for(with_opposite_objective)},
              {"no-discount", "a choice that leaves out the discount", right_for(without_discount)},
              {"reward-alone", "a choice by the reward alone", right_for(without_future)}};
    case Step::evaluation:
      return {{"reward-alone", "an evaluation that counts only the first reward",
               right_for(without_future)},
              {"optimal-values", "an evaluation that maximises, and ignores the policy",
               giving(optimal_values)}};
    case Step::improvement:
      return {{"worst-action", "a step towards the opposite objective",
               right_for(with_opposite_objective)},
              {"reward-alone", "a step that goes by the reward alone", right_for(without_future)},
              {"unchanged", "a step that returns the old policy", keeps_the_policy}};
    case Step::stopping:
      return stopping_suspects();
  }
  return {};
}

}  // namespace

std::vector<Suspect> suspects_of(const AuditOptions& options) {
  if (!options.step || !options.laws.empty()) return {};
  std::vector<Suspect> suspects = mistakes_in(*options.step);
  if (options.precision == Precision::float64 &&
      answered_part(*options.step) == AnswerParts::values) {
    suspects.push_back({"single-precision",
                        "a right step in single precision: audit it in that precision",
                        is_right_in_single});
  }
  return suspects;
}

}  // namespace exactmdp
