#include "judge/second_reading/second_reading.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/model/detail/model_slices.hpp"
#include "exactmdp/oracle/detail/step_counts.hpp"
#include "judge/causes.hpp"
#include "judge/scope.hpp"
#include "judge/second_reading/held_iteration.hpp"

namespace exactmdp {
namespace {

/// The second reading is tried where every failure is within so many times the estimated effect.
constexpr double reach_of_rounding = 100;

/// A first-order estimate of how far rounding moves values: the steps that count, times the share
/// by which a row drifts, times the size of the numbers that it is applied to.
class RoundingEffect {
 public:
  RoundingEffect(const Trial& trial, const HeldModel& held, const Reference& optimum)
      : trial_(trial), model_(trial.model), held_(held), optimum_(optimum) {
    largest_ = state_slices(model_).fold([&](Slice slice) {
      Largest part;
      for (const State state : slice.each()) {
        const Ball value = optimum.values.balls[state];
        if (!value.is_no_real_number()) part.merge({0, std::abs(value.center)});
        for (const Choice choice : model_.choices(state)) {
          part.merge({held.drift(state, choice), held.outcome_reward_size(choice)});
          // Rewards may cancel in the values of the first step, and not in those of the others.
          if (trial.question.horizon) part.merge({0, std::abs(model_.doubles().rewards[choice])});
        }
      }
      return part;
    });
    for (const Rational& value : trial.question.final_values)
      largest_.merge({0, nearest<double>(abs(value))});
    if (is_average()) {
      for (const Choice choice : optimum.policy)
        largest_.merge({0, std::abs(model_.doubles().rewards[choice])});
    }
  }

  /// Whether every failure is within reach of the effect.
  [[nodiscard]] bool may_explain(const Findings& found) const {
    const auto within_reach_of = [&](double steps) {
      return std::ranges::all_of(found.failures, [&](const auto& part) {
        return std::ranges::all_of(part.second, [&](const Failure& failure) {
          // Rounding changes a probability by a share of itself.
          const double size =
              std::max(failure.size, trial_.question.pays_rewards() ? largest_.size : 0);
          return std::isfinite(failure.excess) &&
                 failure.excess <= reach_of_rounding * largest_.drift * size * steps;
        });
      });
    };
    const Question& question = trial_.question;
    const double discounted =
        question.is_discounted() ? 1 / nearest<double>(1 - model_.discount()) : HUGE_VAL;
    const double steps =
        std::min(discounted, question.horizon ? static_cast<double>(*question.horizon) : HUGE_VAL);
    if (std::isfinite(steps) || is_average()) return within_reach_of(is_average() ? 1 : steps);
    if (!within_reach_of(std::numeric_limits<double>::max())) return false;
    // Only the policies say how many steps an episode takes.
    PolicySequence policies = trial_.answer.played();
    policies.emplace_back(optimum_.policy);
    return std::ranges::any_of(policies, [&](const StepPolicy& policy) {
      const double count = std::ranges::max(along(policy, [](State) { return 1.0; }));
      return within_reach_of(std::max(1.0, count));
    });
  }

  /// By state, the effect of the rows that the optimal policy takes before it comes to rest.
  [[nodiscard]] Balls by_state() const {
    const auto drift = [&](State state) { return held_.drift(state, optimum_.policy[state]); };
    Balls effects;
    for (const double sum : along(optimum_.policy, drift)) effects.push_back({sum * largest_.size});
    return effects;
  }

 private:
  struct Largest {
    double drift = 0;
    double size = 0;

    void merge(const Largest& other) {
      *this = {std::max(drift, other.drift), std::max(size, other.size)};
    }
  };

  [[nodiscard]] bool is_average() const { return trial_.question.criterion == Criterion::average; }
  [[nodiscard]] std::vector<double> along(const StepPolicy& policy,
                                          const std::function<double(State)>& weight) const {
    const Model chain = induced_chain(model_, policy);
    const StateSet transient = transient_states(chain, final_states(model_, trial_.question));
    return estimated_step_counts(chain, complement(transient), weight, trial_.options.oracle);
  }

  const Trial& trial_;
  const Model& model_;
  const HeldModel& held_;
  const Reference& optimum_;
  Largest largest_;
};

/// The same policies for a model that may have one state more than the trial's: the hidden end.
PolicySequence with_hidden_end(const Model& model, PolicySequence policies) {
  for (StepPolicy& policy : policies) {
    std::visit(
        [&]<class Kind>(Kind& kind) {
          if constexpr (std::same_as<Kind, Policy>) {
            kind.resize(model.state_count(), model.choice_count() - 1);
          } else {
            kind.probability.resize(model.choice_count(), 1);
          }
        },
        policy);
  }
  return policies;
}

/// The oracle's references for such a model.
References references_with_hidden_end(const Model& model, const OracleOptions& options,
                                      SoughtValues sought) {
  sought.of_policies = with_hidden_end(model, std::move(sought.of_policies));
  return [model, references = oracle_references(model, options, std::move(sought))](
             Question question, bool is_first) {
    if (question.target) question.target->states.resize(model.state_count());
    if (question.target && !question.target->avoid.empty())
      question.target->avoid.resize(model.state_count());
    require_fits(model, question);
    Reference reference = references(question, is_first);
    reference.evaluate = [model, evaluate = reference.evaluate](const PolicySequence& policies) {
      return evaluate(with_hidden_end(model, policies));
    };
    return reference;
  };
}

/// The findings for the held model, where that is well defined.
std::optional<Findings> find_as_held(const Trial& trial, const HeldModel& held,
                                     const Findings& first) {
  const Question& question = trial.question;
  const OracleOptions& options = trial.options.oracle;
  SoughtValues sought = sought_values(trial);
  // Only rows that sum to 1 have a gain.
  if (question.criterion == Criterion::average)
    return find_decided(trial, oracle_references(held.divided(std::nullopt), options, sought));
  // The rows P / M under a discount M times as large give the same values.
  const double divisor = held.sum_above_all();
  const Rational discount = (question.is_discounted() ? held.discount() : 1) * exact_value(divisor);
  if (question.horizon || discount < 1) {
    const Model scaled = held.divided(divisor).with_discount(min<Rational>(discount, 1));
    sought.discount = discount;
    return find_decided(trial, references_with_hidden_end(scaled, options, sought));
  }
  if (question.temperature) return std::nullopt;
  if (!first.reference.values.is_exact) {
    note(trial,
         "the answer fails for the exact rows; trying the rows as a solver holds them takes exact "
         "values, which may take long");
  }
  // The iteration keeps the exact reading's choices and Q-values beside infinite totals, and bounds
  // leave those open.
  const bool has_infinity =
      std::ranges::any_of(first.reference.values.balls, &Ball::is_no_real_number);
  const Reference start = has_infinity
                              ? oracle_references(trial.model, options, sought)(question, false)
                              : first.reference;
  auto reference = iterated_held_reference(held, question, start, sought, options);
  return reference ? find(trial, question, *std::move(reference)) : std::nullopt;
}

}  // namespace

bool has_noticeable_rounding(const Model& model) {
  const auto differs = [](const WrittenColumn& column) {
    return !column.empty() && (column.numbers->are_singles || !column.numbers->text_ends.empty()) &&
           std::ranges::any_of(std::views::iota(0U, column.numbers->size()), [&](NumberId id) {
             return column.numbers->held(id) != column.numbers->doubles[id];
           });
  };
  const WrittenRows* rows = model.written();
  return model.rows()->has_repairs ||
         (model.discount_binary() == Binary::float32 &&
          binary_value(model.discount(), Binary::float32) != model.discount()) ||
         (rows != nullptr && (differs(rows->probabilities) || differs(rows->rewards) ||
                              differs(rows->outcome_rewards)));
}

std::optional<Verdict> try_second_reading(const Trial& trial, Findings& first) {
  const HeldModel held(trial.model, states_that_matter(trial.model, trial.question, trial.judged));
  const RoundingEffect effect(trial, held, first.reference);
  if (!effect.may_explain(first) || !held.is_finite()) return std::nullopt;
  std::optional<Findings> second = find_as_held(trial, held, first);
  if (second && second->verdict.passed()) return std::move(second->verdict);

  Balls moved = second ? std::move(second->reference.values.balls) : effect.by_state();
  for (const State state : trial.model.visible_states()) {
    if (second) moved[state] = distance(moved[state], first.reference.values.balls[state]);
  }
  // Rounding may have raised one value by that much, and lowered the other. It is no cause of an
  // error that dwarfs it, even if that fails only by a hair.
  blame(first, CauseKind::rounded_rows,
        fmt::format("the rounding of the model's {} can move values this far, but {}{}",
                    trial.model.rows()->has_repairs ? "probabilities" : "numbers to floats",
                    second ? "the answer is right under neither reading of them"
                           : "the rows as written give no sure values here",
                    trial.model.rows()->has_repairs
                        ? "; give the solver and the judge rows that sum to 1"
                        : ""),
        [&](const Failure& failure) {
          const double most = moved[failure.state].center;
          return std::isfinite(most) && most > 0 && failure.excess <= 2 * most &&
                 failure.gap <= 1000 * most;
        });
  return std::nullopt;
}

}  // namespace exactmdp
