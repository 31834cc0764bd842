#include "audit/step_checks.hpp"

#include <algorithm>
#include <utility>

#include "audit/pages.hpp"
#include "audit/rounding.hpp"
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/dp/greedy.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

using Rationals = std::vector<Rational>;

/// By how much `value` is worse than `reference`.
Rational shortfall(const Model& model, const Rational& value, const Rational& reference) {
  return model.objective() == Objective::max ? reference - value : value - reference;
}

/// The opposite objective, on the model of the greedy actions alone, finds it.
Policy worst_greedy_policy(const Model& model, const Rationals& v) {
  RowBuilder rows(model.state_count());
  std::vector<Choice> kept;
  for (const State state : model.states()) {
    rows.add_state();
    for (const Choice choice : greedy_choices(model, state, v)) {
      std::vector<Successor> row;
      for (const auto& [next, probability] : model.transitions(choice))
        row.push_back({next, probability});
      rows.add_choice(std::to_string(choice), model.reward(choice), row);
      kept.push_back(choice);
    }
  }
  const Objective opposite = model.objective() == Objective::max ? Objective::min : Objective::max;
  Policy worst = solve(std::move(rows).build(model.discount(), opposite)).policy;
  for (Choice& choice : worst) choice = kept[choice];
  return worst;
}

/// The checks of one reply.
class StepChecker {
 public:
  StepChecker(const PosedModel& posed, const SolverReply& reply, const AuditTerms& terms)
      : posed_(posed), model_(posed.model), inputs_(*posed.inputs), reply_(reply), terms_(terms) {}

  [[nodiscard]] std::vector<StepCheck> backup() const {
    const Rationals right = optimal_operator(model_, inputs_.values);
    const Rational rounding = delta(inputs_.values);
    return {{AnswerParts::values,
             "The answer is not TV, the best Q-value of each state under the given values V.",
             pages::bellman_equation,
             at_worst_state(posed_, "|answer(s) - TV(s)|", "rounding", [&](State s) {
               return Sides{distance_to(reply_.answer.values->at(s), right[s]), rounding};
             })}};
  }

  /// A gap of ε(1 - γ) at every step costs ε in all. Each of the two Q-values may err by δ.
  [[nodiscard]] std::vector<StepCheck> greedy() const {
    const Rationals best = optimal_operator(model_, inputs_.values);
    const Rationals chosen = policy_operator(model_, given_policy(), inputs_.values);
    const Rational slack = terms_.tolerance * (1 - model_.discount()) + 2 * delta(inputs_.values);
    return {{AnswerParts::policy, "An action is not the best one under the given values V.",
             pages::greedy_loss_value,
             at_worst_state(
                 posed_, "|TV(s) - Q(s, answer(s))|", "tolerance * (1 - discount) + rounding",
                 [&](State s) { return Sides{shortfall(model_, chosen[s], best[s]), slack}; })}};
  }

  /// Values whose residual is δ may be off by Hδ.
  [[nodiscard]] std::vector<StepCheck> evaluation() const {
    const Rationals right = value_of(inputs_.policy);
    const Rational rounding = steps() * delta(right);
    return {
        {AnswerParts::values, "The answer is not the value of the given policy.",
         pages::bellman_equation,
         at_worst_state(posed_, "|answer(s) - V_policy(s)|", "tolerance + rounding", [&](State s) {
           return Sides{distance_to(reply_.answer.values->at(s), right[s]),
                        tolerance_at(right[s]) + rounding};
         })}};
  }

  /// The step holds values W whose residual under the old policy is δ, and compares Q-values to 2δ.
  /// So the new policy's residual is at least -3δ, and it is worth at least W - 3Hδ. If it sees no
  /// gain, the optimal values are at most W + 3Hδ. W itself is within Hδ of the old values.
  [[nodiscard]] std::vector<StepCheck> improvement() const {
    const Rationals before = value_of(inputs_.policy);
    const Rationals after = value_of(given_policy());
    const Rational rounding = 4 * steps() * delta(before);
    std::vector<StepCheck> checks{
        {AnswerParts::policy, "The new policy is worse than the old one.",
         pages::policy_improvement,
         at_worst_state(posed_, "(how much V_new(s) is worse than V_old(s))",
                        "tolerance + rounding",
                        [&](State s) {
                          return Sides{shortfall(model_, after[s], before[s]),
                                       tolerance_at(before[s]) + rounding};
                        }),
         "worse"}};
    const auto is_better_at = [&](State s) { return shortfall(model_, after[s], before[s]) < 0; };
    if (checks.front().inequality.holds() && std::ranges::none_of(model_.states(), is_better_at)) {
      checks.push_back({AnswerParts::policy,
                        "The new policy is nowhere better, although the old one is not optimal.",
                        pages::policy_improvement, loss_of("|V*(s) - V_old(s)|", before, rounding),
                        "no-better"});
    }
    return checks;
  }

  /// A rule sees the change to δ, and multiplies it by at most 2H. Rounding the discount moves H,
  /// and so the bound that the rule tests, by a share of at most 8uH.
  [[nodiscard]] std::vector<StepCheck> stopping() const {
    if (!*reply_.stop) return refusal_to_stop();
    const auto [optimum, policy] = right_step(model_, inputs_);
    const Rational rounding =
        steps() * (2 * delta(inputs_.values) +
                   8 * unit_roundoff_of(terms_) * tolerance_at(sup_norm(optimum)));
    std::vector<StepCheck> checks;
    if (posed_.parts != AnswerParts::policy) {
      checks.push_back(
          {AnswerParts::values,
           "The rule stops, but the next values TV are not within epsilon of the optimal ones.",
           pages::a_posteriori_bound,
           at_worst_state(posed_, "|TV(s) - V*(s)|", "epsilon + rounding", [&](State s) {
             return Sides{abs(inputs_.next_values[s] - optimum[s]),
                          tolerance_at(optimum[s]) + rounding};
           })});
    }
    if (posed_.parts != AnswerParts::values) {
      checks.push_back({AnswerParts::policy,
                        "The rule stops, but a policy that is greedy for the next values loses "
                        "more than epsilon.",
                        pages::epsilon_optimal_stopping,
                        loss_of("|V*(s) - V_greedy(s)|", value_of(policy), rounding)});
    }
    return checks;
  }

 private:
  /// Going on is always safe, except where no sweep can change anything.
  [[nodiscard]] std::vector<StepCheck> refusal_to_stop() const {
    if (inputs_.values != inputs_.next_values) return {};
    return {{.part = AnswerParts::given,
             .failure = "The rule does not stop at the fixed point, so it would go on for ever.",
             .theorem = pages::banach_fixed_point,
             .inequality = {"(the further sweeps once TV = V)", "0", 0, Extended::infinity()},
             .cause = "never-stops"}};
  }

  [[nodiscard]] Inequality loss_of(const char* name, const Rationals& value,
                                   const Rational& rounding) const {
    const Rationals optimum = finite_values(solve(model_).values);
    const char* const limit =
        inputs_.step == Step::stopping ? "epsilon + rounding" : "tolerance + rounding";
    return at_worst_state(posed_, name, limit, [&](State s) {
      return Sides{shortfall(model_, value[s], optimum[s]), tolerance_at(optimum[s]) + rounding};
    });
  }

  [[nodiscard]] Rational steps() const { return horizon(model_.discount()); }
  [[nodiscard]] Rational delta(const Rationals& v) const {
    return backup_rounding(posed_, sup_norm(v), terms_);
  }
  [[nodiscard]] Rational tolerance_at(const Rational& right) const {
    return terms_.relative && right != 0 ? terms_.tolerance * abs(right) : terms_.tolerance;
  }
  [[nodiscard]] StochasticPolicy<Rational> given_policy() const {
    return as_stochastic_step(model_, reply_.answer.played().front());
  }
  [[nodiscard]] Rationals value_of(const auto& policy) const {
    return finite_values(evaluate(model_, policy));
  }

  const PosedModel& posed_;
  const Model& model_;
  const StepInputs& inputs_;
  const SolverReply& reply_;
  const AuditTerms& terms_;
};

}  // namespace

AnswerParts answered_part(Step step) {
  if (step == Step::stopping) return AnswerParts::given;
  return step == Step::backup || step == Step::evaluation ? AnswerParts::values
                                                          : AnswerParts::policy;
}

std::vector<Rational> finite_values(const std::vector<Extended>& values) {
  std::vector<Rational> finite(values.size());
  std::ranges::transform(values, finite.begin(), &Extended::finite);
  return finite;
}

RightStep right_step(const Model& model, const StepInputs& inputs) {
  if (inputs.step == Step::backup) return {.values = optimal_operator(model, inputs.values)};
  if (inputs.step == Step::greedy) return {.policy = greedy_policy(model, inputs.values)};
  if (inputs.step == Step::stopping)
    return {finite_values(solve(model).values), worst_greedy_policy(model, inputs.next_values)};
  Rationals values = finite_values(evaluate(model, inputs.policy));
  if (inputs.step == Step::evaluation) return {.values = std::move(values)};
  return {.policy = improve_policy(model, inputs.policy, values)};
}

std::vector<StepCheck> check_step(const PosedModel& posed, const SolverReply& reply,
                                  const AuditTerms& terms) {
  const StepChecker checker(posed, reply, terms);
  switch (posed.inputs->step) {
    case Step::backup:
      return checker.backup();
    case Step::greedy:
      return checker.greedy();
    case Step::evaluation:
      return checker.evaluation();
    case Step::improvement:
      return checker.improvement();
    case Step::stopping:
      return checker.stopping();
  }
  return {};
}

}  // namespace exactmdp
