#include "judge/reference.hpp"

#include <algorithm>
#include <memory>
#include <ranges>
#include <utility>

#include "exactmdp/certificate/detail/action_values.hpp"
#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/residuals.hpp"
#include "exactmdp/certificate/detail/stages.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/model/detail/mixture.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"
#include "exactmdp/oracle/detail/notes.hpp"

namespace exactmdp {
namespace {

/// `preferred`, if it lies in the interval.
Estimate estimate_between(const Extended& lower, const Extended& upper, const Extended& preferred) {
  Extended value = std::clamp(preferred, lower, upper);
  Rational radius = std::max(upper - value, value - lower).finite();
  return {std::move(value), std::move(radius)};
}

/// A relative tolerance must tell 0 from a tiny number, which no error bound can do.
Estimates with_zeros(Estimates estimates, const auto& is_zero) {
  std::vector<bool> zeros(estimates.balls.size());
  for (std::uint32_t i = 0; i < zeros.size(); ++i) {
    zeros[i] = is_zero(i);
    if (zeros[i]) estimates.balls[i] = {};
  }
  estimates.at = [zeros = std::move(zeros), at = std::move(estimates.at)](std::uint32_t i) {
    return zeros[i] ? Estimate{} : at(i);
  };
  return estimates;
}

/// Those of a solution or, if there are any policies, of their values. Soft values can be known to
/// be 0 only by the graph: where neither a reward nor a choice lies ahead.
Estimates estimates_for(const Model& model, const Solution& solution,
                        const PolicySequence& policies) {
  if (!solution.temperature) return estimates_of(model, solution);
  const ChoiceGraph graph(model);
  const ChoiceSet taken = graph.choices_where([&](State state, Choice choice) {
    return policies.empty() || may_take(policies.front(), state, choice);
  });
  const auto earns = [&](State state) {
    auto choices = model.choices(state) | std::views::filter([&](Choice c) { return taken[c]; });
    return std::ranges::distance(choices) > 1 || model.doubles().rewards[choices.front()] != 0;
  };
  const StateSet may_earn = graph.can_reach(graph.states_where(earns), taken);
  return with_zeros(estimates_of(model, solution), [&](State state) { return !may_earn[state]; });
}

/// The evaluation of policies, each within the question's tolerance.
auto evaluation(const Model& model, Question question, const OracleOptions& options) {
  question.q_values = false;
  return [model, question, &options](const PolicySequence& policies) {
    return std::optional(
        estimates_for(model, evaluate(model, question, policies, options), policies));
  };
}

/// Some policy is optimal, and each of its actions attains the value. So if every other action is
/// surely worse, that is this policy. The model is as_asked().
bool is_only_greedy_policy(const Model& model, const Question& question, const Reference& optimum) {
  const Balls& values = optimum.values.balls;
  const std::span<const Ball> visible(values.data(), model.visible_state_count());
  if (std::ranges::any_of(visible, &Ball::is_no_real_number)) return false;
  const Balls q = enclosed_action_values(model, question, model.discount(), values);
  const std::vector<bool> is_final = final_states(model, question);
  return std::ranges::all_of(model.visible_states(), [&](State state) {
    return is_final[state] || std::ranges::all_of(model.choices(state), [&](Choice choice) {
             const Ball shortfall = values[state] - q[choice];
             return choice == optimum.policy[state] ||
                    (direction(model) > 0 ? shortfall : -shortfall).is_surely_positive();
           });
  });
}

/// The optimum or, if there are any policies, their values.
Solution sought_solution(const Model& model, const Question& question,
                         const PolicySequence& policies, const OracleOptions& options) {
  Solution solution = unrounded(policies.empty() ? solve(model, question, options)
                                                 : evaluate(model, question, policies, options));
  if (solution.soft_policy) solution.policy = first_taken(model, *solution.soft_policy);
  if (!policies.empty()) solution.policy = first_taken(model, policies.front());
  return solution;
}

Reference endless_reference(const Model& model, Question question, bool is_first,
                            const PolicySequence& of_policies, const OracleOptions& options) {
  // Balls give each Q-value a bound of its own. The solver's one bound serves past their digits,
  // and between infinities of both signs, where it takes the exact gains.
  const bool wants_q_values = std::exchange(question.q_values, question.q_values && !is_first);
  Solution optimum = sought_solution(model, question, of_policies, options);
  if (wants_q_values && !optimum.q_values && optimum.values.has_infinity(1) &&
      optimum.values.has_infinity(-1)) {
    question.q_values = true;
    optimum = sought_solution(model, question, of_policies, options);
  }
  Reference reference{.values = estimates_for(model, optimum, of_policies),
                      .policy = optimum.policy,
                      .policy_loss_bound = optimum.policy_loss_bound,
                      .policy_is_enclosed = optimum.proved_by<Intervals>() != nullptr};
  const Model asked = as_asked(model, question);
  if (optimum.accuracy == Accuracy::exact) {
    question.tolerance.reset();
    if (wants_q_values) {
      reference.q_values = estimates_within(
          action_values(asked, question, asked.discount(), optimum.values, optimum.laurent_terms()),
          0);
    }
  } else if (wants_q_values) {
    Balls balls = enclosed_action_values(asked, question, asked.discount(), reference.values.balls);
    reference.q_values =
        !optimum.q_values ? estimates_in(std::move(balls))
                          : with_zeros(estimates_within(*optimum.q_values, optimum.q_error_bound),
                                       [&](Choice choice) { return balls[choice].is_zero(); });
  }
  reference.evaluate = evaluation(model, question, options);
  if (question.criterion == Criterion::total && !question.temperature)
    reference.proves_policy_optimal = std::bind_front(is_only_greedy_policy, asked, question);
  return reference;
}

/// Numbers within an error, and known to be 0 wherever the coarse ones are.
Estimates refined(const Estimates& coarse, PackedValues numbers, const Rational& error) {
  return with_zeros(estimates_within(std::move(numbers), error), [&](std::uint32_t i) {
    return !coarse.balls.empty() && coarse.balls[i].is_zero();
  });
}

/// Puts the values of each later step in their place, where those of a coarser pass may stand.
auto keeper_of_later_steps(std::vector<Estimates>& later, const OracleOptions& options) {
  return [&, bytes = std::uint64_t{0}](std::uint64_t step, Stages stage) mutable {
    Estimates& kept = later[step - 1];
    if (!stage.first_balls.empty()) {
      kept = estimates_in(std::move(stage.first_balls));
      return;
    }
    for (const Extended& value : stage.first)
      bytes += sizeof(mp_limb_t) * word_count(value.finite());
    if (bytes > options.memory_limit)
      throw LimitError(
          "the exact values of all steps pass the memory limit; give a larger tolerance or the "
          "first step's values alone, or raise the limit");
    kept = refined(kept, std::move(stage.first), stage.error);
  };
}

/// One pass over a horizon. The model is as_asked().
Reference stepped_reference(const Model& model, const Question& question, bool is_first,
                            const SoughtValues& sought, const OracleOptions& options) {
  const std::uint64_t horizon = *question.horizon;
  const Rational discount = sought.discount.value_or(model.discount());
  const PolicySequence* played = sought.of_policies.empty() ? nullptr : &sought.of_policies;
  BackwardPass pass{model, question, discount, {.in_doubles = true}, played == nullptr, played};
  pass.on_step = [&](std::uint64_t step, const Policy& /*best*/) {
    if (options.on_progress)
      options.on_progress({"stepping back from the end", horizon - step, horizon});
  };
  std::vector<Estimates> later(sought.has_later_steps ? horizon : 0);
  if (sought.has_later_steps) pass.on_later_values = keeper_of_later_steps(later, options);
  Reference reference;
  std::optional<Stages> stages = question.tolerance ? run(pass) : std::nullopt;
  if (stages) reference.values = estimates_in(std::move(stages->first_balls));
  if (stages && question.q_values) {
    reference.q_values = estimates_in(
        enclosed_action_values(model, question, discount, std::move(stages->second_balls)));
  }
  if (!stages || !is_first) {
    announce_exact_rows(model, options);
    pass.arithmetic = decimals_within(question.tolerance.value_or(0), horizon);
    stages = run(pass);
    // Above discount 1 the error bound may overflow, and exact steps have none.
    pass.arithmetic = {};
    if (!stages && question.temperature) throw LimitError("the soft values pass every bound");
    if (!stages) stages = run(pass);
    reference.values = refined(reference.values, std::move(stages->first), stages->error);
    if (question.q_values) {
      reference.q_values =
          refined(reference.q_values, action_values(model, question, discount, stages->second),
                  discount * stages->error);
    }
  }
  reference.values.later = std::move(later);
  return reference;
}

}  // namespace

Estimates estimates_within(PackedValues numbers, const Rational& error) {
  Solution solution{.values = std::move(numbers), .error_bound = error};
  Balls balls = enclosures_of(solution);
  const auto shared = std::make_shared<const PackedValues>(std::move(solution.values));
  return {std::move(balls),
          [shared, error](std::uint32_t i) { return Estimate{shared->at(i), error}; }, error == 0};
}

Estimates estimates_in(Balls balls) {
  const auto shared = std::make_shared<const Balls>(balls);
  return {std::move(balls), [shared](std::uint32_t i) -> Estimate {
            const Ball ball = (*shared)[i];
            if (ball.is_no_real_number()) return {meaning_of(ball.center), 0};
            const double radius = distance(Ball::around(ball.center), ball).upper();
            // No model has values so large, so nothing is decided by this.
            if (!std::isfinite(radius)) return {Extended(), power(10, 1'000'000)};
            return {meaning_of(ball.center), exact_value(radius)};
          }};
}

Estimates estimates_of(const Model& model, const Solution& solution) {
  if (const auto* exact = solution.proved_by<ExactValues>())
    return estimates_within(exact->values, 0);
  if (solution.proved_by<Intervals>() == nullptr) {
    // Such bounds are on a total, and a terminal state's is 0.
    return with_zeros(estimates_within(solution.values, solution.error_bound), [&](State state) {
      return solution.error_bound > 0 && model.is_terminal(state);
    });
  }
  const auto shared = std::make_shared<const std::pair<PackedValues, Intervals>>(
      solution.values, *solution.proved_by<Intervals>());
  return {enclosures_of(solution), [shared](State state) {
            const auto& [values, intervals] = *shared;
            return estimate_between(intervals.lower.at(state), intervals.upper.at(state),
                                    values.at(state));
          }};
}

References oracle_references(const Model& model, const OracleOptions& options,
                             SoughtValues sought) {
  return [model, sought = std::move(sought), &options](Question question, bool is_first) {
    if (!question.horizon)
      return endless_reference(model, question, is_first, sought.of_policies, options);
    // The oracle refuses exact steps past the memory limit before it takes any.
    if (!question.tolerance && !sought.discount && !sought.has_later_steps) {
      const Solution right = sought_solution(model, question, sought.of_policies, options);
      return Reference{.values = estimates_of(model, right),
                       .q_values = estimates_within(right.q_values.value_or(PackedValues()), 0),
                       .evaluate = evaluation(model, question, options)};
    }
    const Model asked = as_asked(model, question);
    Reference reference = stepped_reference(asked, question, is_first, sought, options);
    question.q_values = false;
    reference.evaluate = [=, &options](const PolicySequence& policies) {
      const SoughtValues attained{policies, sought.has_later_steps, sought.discount};
      return stepped_reference(asked, question, is_first, attained, options).values;
    };
    return reference;
  };
}

std::optional<Reference> residual_reference(const Model& model, const Question& question,
                                            const GivenValues& given,
                                            const PolicySequence& policies, bool of_policy,
                                            const OracleOptions& options) {
  if (!question.is_discounted() || question.horizon || model.discount() == 1) return std::nullopt;
  std::vector<double> near = given.nearest_doubles();
  if (!std::ranges::all_of(near, is_finite<double>)) return std::nullopt;
  near.resize(model.state_count());
  // A policy's values are the optimal ones of its chain.
  const Model solved = of_policy ? induced_chain(model, policies.front()) : model;
  Solution own{.values = PackedValues::of_doubles(std::move(near)),
               .policy = policies.empty() || of_policy ? first_choices(solved)
                                                       : first_taken(model, policies.front())};
  const std::optional<Residuals> residuals =
      question.temperature
          ? enclosed_residuals(
                model, own.values,
                SoftPlay{*question.temperature, *question.tolerance,
                         of_policy ? rows_of(model, policies.front()) : nullptr, !of_policy})
          : enclosed_residuals(solved, own.values, own.policy);
  if (!residuals) return std::nullopt;
  const Guarantee proved = bounds_from(*residuals, model.discount(), 1 / (1 - model.discount()));
  if (proved.error_bound > *question.tolerance) return std::nullopt;
  own.error_bound = proved.error_bound;
  Question closely = question;
  *closely.tolerance /= 4;
  Reference reference{estimates_of(model, own), {},    own.policy,
                      proved.policy_loss_bound, false, evaluation(model, closely, options)};
  if (question.q_values) {
    reference.q_values = estimates_in(
        enclosed_action_values(model, question, model.discount(), reference.values.balls));
  }
  return reference;
}

}  // namespace exactmdp
