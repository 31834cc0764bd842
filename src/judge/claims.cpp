#include "judge/claims.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"

namespace exactmdp {
namespace {

/// `for_each_index(state, visit)` gives the entries of a judged state.
Claims claims_of(const Trial& trial, const GivenValues& given, const Estimates& right,
                 const auto& for_each_index) {
  Claims claims{.is_exact = right.is_exact};
  claims.near.reserve(given.size());
  const Balls balls = given.enclosures();
  for (const State state : trial.model.visible_states()) {
    if (!trial.judged[state]) continue;
    for_each_index(state, [&](std::uint32_t i) {
      claims.near.push_back(
          {state, i, balls[i].center, right.balls[i], distance(balls[i], right.balls[i])});
    });
  }
  claims.exactly = [&given, &right](const Claim& claim) {
    ExactClaim exact{given.at(claim.index), right.at(claim.index)};
    exact.gap = {exact.given ? magnitude(*exact.given - exact.right.value) : Extended::infinity(),
                 exact.right.value.is_finite() ? exact.right.radius : 0};
    return exact;
  };
  return claims;
}

bool takes_only(const Trial& trial, const StepPolicy& policy, const Policy& choices) {
  const StateSet is_final = final_states(trial.model, trial.question);
  return std::ranges::all_of(trial.model.states(), [&](State state) {
    return is_final[state] || std::ranges::all_of(trial.model.choices(state), [&](Choice choice) {
             return may_take(policy, state, choice) == (choice == choices[state]);
           });
  });
}

Estimate distance_between(const Estimate& a, const Estimate& b) {
  return {magnitude(a.value - b.value), a.radius + b.radius};
}

}  // namespace

Claims claims_of_values(const Trial& trial, const Reference& reference) {
  return claims_of(trial, *trial.answer.values, reference.values,
                   [](State state, const auto& visit) { visit(state); });
}

Claims claims_of_q_values(const Trial& trial, const Reference& reference) {
  const StateSet is_final = final_states(trial.model, trial.question);
  Claims claims = claims_of(trial, *trial.answer.q_values, reference.q_values,
                            [&](State state, const auto& visit) {
                              if (!is_final[state])
                                std::ranges::for_each(trial.model.choices(state), visit);
                            });
  claims.is_by_choice = true;
  return claims;
}

std::optional<Losses> Losses::of(const Trial& trial, const Question& asked,
                                 const Reference& reference, const PolicySequence& policies) {
  Losses losses(trial, reference);
  if (asked.horizon || !takes_only(trial, policies.front(), reference.policy)) {
    losses.attained_ = reference.evaluate(policies);
    if (!losses.attained_) return std::nullopt;
    if (asked.is_discounted()) losses.find_gains(asked, policies);
  }
  return losses;
}

void Losses::find_gains(const Question& asked, const PolicySequence& policies) {
  const Model& model = trial_.model;
  StateSet matters = trial_.judged;
  for (const Successor& start : model.starts()) matters[start.next] = true;
  std::vector<State> infinite;
  for (const State state : model.states()) {
    // Beside exact values, the gains of any infinite total are cheap, and make a clearer cause.
    const bool differs =
        attained()[state].is_no_real_number() || reference_.values.balls[state].is_no_real_number();
    if (matters[state] && (is_tie(state) || (differs && reference_.values.is_exact)))
      infinite.push_back(state);
  }
  if (infinite.empty()) return;
  const Model part = model.stopped_at(complement(
      ChoiceGraph(model).reachable_from(infinite, ChoiceSet(model.choice_count(), true))));
  const Question average{
      .tolerance = asked.tolerance, .criterion = Criterion::average, .keeps_digits = false};
  const OracleOptions& options = trial_.options.oracle;
  gains_ = {estimates_of(part, solve(part, average, options)),
            estimates_of(part, evaluate(part, average, policies, options))};
}

bool Losses::is_tie(State state) const {
  const Ball best = reference_.values.balls[state];
  return trial_.question.is_discounted() && best.is_no_real_number() &&
         distance(best, attained()[state]).is_zero();
}

/// Whether the estimate of a state's value also bounds what the reference's own policy loses there.
bool Losses::is_loss_enclosed(State state) const {
  return trial_.model.is_terminal(state) || (reference_.policy_is_enclosed && !is_tie(state));
}

ExactClaim Losses::exactly(State state) const {
  const Estimate best = reference_.values.at(state);
  const Estimate own = attained_ ? attained_->at(state) : best;
  Estimate loss = distance_between(own, best);
  if (!best.value.is_finite()) loss.radius = 0;
  if (!attained_) {
    const Rational& most = reference_.policy_loss_bound;
    loss.radius = is_loss_enclosed(state) ? min(loss.radius, most) : most;
  }
  if (gains_ && is_tie(state))
    loss = distance_between(gains_->own.at(state), gains_->best.at(state));
  return {own.value, best, loss};
}

Claims Losses::claims() const {
  Claims claims{.exactly = [this](const Claim& claim) { return exactly(claim.state); },
                .is_exact = reference_.values.is_exact && (!attained_ || attained_->is_exact) &&
                            (!gains_ || (gains_->best.is_exact && gains_->own.is_exact)),
                .is_loss = true};
  claims.near.reserve(trial_.model.visible_state_count());
  const double most = Ball::around(reference_.policy_loss_bound).upper();
  for (const State state : trial_.model.visible_states()) {
    if (!trial_.judged[state]) continue;
    const Ball best = reference_.values.balls[state];
    Ball loss = distance(attained()[state], best);
    if (!attained_) loss = {0, is_loss_enclosed(state) ? std::min(loss.upper(), most) : most};
    if (gains_ && is_tie(state))
      loss = distance(gains_->own.balls[state], gains_->best.balls[state]);
    claims.near.push_back({state, state, attained()[state].center, best, loss});
  }
  return claims;
}

std::optional<Extended> Losses::regret(const ToleranceRule& tolerance) const {
  if (trial_.model.starts().empty()) return std::nullopt;
  Rational regret;
  for (const auto& [state, probability] : trial_.model.starts()) {
    const ExactClaim claim = exactly(state);
    if (!claim.gap.value.is_finite() ||
        (is_tie(state) && tolerance.decide(claim) == Decision::fails))
      return Extended::infinity();
    regret += probability * claim.gap.value.finite();
  }
  return regret;
}

std::optional<Cause> Losses::lower_gain(State state) const {
  const Model& model = trial_.model;
  const bool is_infinite =
      attained()[state].is_no_real_number() || reference_.values.balls[state].is_no_real_number();
  if (!trial_.question.is_discounted() || !is_infinite) return std::nullopt;
  const bool maximises = model.objective() == Objective::max;
  std::string comparison = maximises ? "below the best" : "above the best";
  if (gains_ && (is_tie(state) || reference_.values.is_exact)) {
    comparison = fmt::format("{} and the best is {}", brief(gains_->own.at(state).value),
                             brief(gains_->best.at(state).value));
  }
  return Cause{
      CauseKind::lower_gain,
      fmt::format("from state {}, the policy's long-run {} per step is {}, so its loss grows "
                  "for ever; {} measures it per step",
                  quote(model.state_name(state)), maximises ? "reward" : "cost", comparison,
                  spelt_option("criterion", "average"))};
}

}  // namespace exactmdp
