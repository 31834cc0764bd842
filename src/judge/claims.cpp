#include "judge/claims.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"

namespace exactmdp {
namespace {

LongVector<ClaimPlace> judged_values(const Trial& trial) {
  LongVector<ClaimPlace> places;
  places.reserve(trial.model.visible_state_count());
  for (const State state : trial.model.visible_states()) {
    if (trial.judged[state]) places.push_back({state, state});
  }
  return places;
}

Claims claims_of(LongVector<ClaimPlace> places, const GivenValues& given, const Estimates& right) {
  Claims claims{.places = std::move(places), .is_exact = right.is_exact};
  claims.in_doubles = [balls = given.enclosures(), &right](ClaimPlace place) {
    const Ball ball = balls[place.index];
    return Claim{place, ball.center, right.balls[place.index],
                 distance(ball, right.balls[place.index])};
  };
  claims.exactly = [&given, &right](ClaimPlace place) {
    ExactClaim exact{given.at(place.index), right.at(place.index)};
    exact.gap = {exact.given ? magnitude(*exact.given - exact.right.value) : Extended::infinity(),
                 exact.right.value.is_finite() ? exact.right.radius : 0};
    return exact;
  };
  return claims;
}

bool takes_only(const Trial& trial, const StepPolicy& policy, const Policy& choices) {
  if (const Policy* sure = std::get_if<Policy>(&policy); sure != nullptr && *sure == choices)
    return true;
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

Claims claims_of_values(const Trial& trial, const Reference& reference, std::size_t step) {
  const Answer& answer = trial.answer;
  return claims_of(judged_values(trial), step == 0 ? *answer.values : answer.later_values[step - 1],
                   reference.values.before_step(step));
}

Claims claims_of_q_values(const Trial& trial, const Reference& reference) {
  const StateSet is_final = final_states(trial.model, trial.question);
  LongVector<ClaimPlace> places;
  places.reserve(trial.model.choice_count());
  for (const State state : trial.model.visible_states()) {
    if (!trial.judged[state] || is_final[state]) continue;
    for (const Choice choice : trial.model.choices(state)) places.push_back({state, choice});
  }
  Claims claims = claims_of(std::move(places), *trial.answer.q_values, reference.q_values);
  claims.is_by_choice = true;
  return claims;
}

std::optional<Losses> Losses::of(const Trial& trial, const Question& asked,
                                 const Reference& reference, const PolicySequence& policies) {
  Losses losses(trial, reference);
  if (asked.horizon || asked.temperature ||
      !takes_only(trial, policies.front(), reference.policy)) {
    losses.attained_ = reference.evaluate(policies);
    if (!losses.attained_) return std::nullopt;
    if (asked.is_discounted()) losses.find_gains(asked, policies);
  }
  return losses;
}

Losses Losses::from_step(std::size_t step) const {
  Losses later(trial_, reference_, step);
  later.attained_ = attained_->before_step(step);
  return later;
}

void Losses::find_gains(const Question& asked, const PolicySequence& policies) {
  const Model& model = trial_.model;
  std::vector<State> infinite;
  for (const State state : model.states()) {
    // Beside exact values, the gains of any infinite total are cheap, and make a clearer cause.
    const bool differs =
        attained().balls[state].is_no_real_number() || best_.balls[state].is_no_real_number();
    if (trial_.judged[state] && (is_tie(state) || (differs && best_.is_exact)))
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
  const Ball best = best_.balls[state];
  return trial_.question.is_discounted() && best.is_no_real_number() &&
         distance(best, attained().balls[state]).is_zero();
}

/// Whether the estimate of a state's value also bounds what the reference's own policy loses there.
bool Losses::is_loss_enclosed(State state) const {
  return trial_.model.is_terminal(state) || (reference_.policy_is_enclosed && !is_tie(state));
}

ExactClaim Losses::exactly(State state) const {
  const Estimate best = best_.at(state);
  const Estimate own = attained_ ? attained_->at(state) : best;
  Estimate loss = distance_between(own, best);
  if (!best.value.is_finite()) loss.radius = 0;
  if (!attained_) {
    const Rational& most = reference_.policy_loss_bound;
    loss.radius = is_loss_enclosed(state) ? min(loss.radius, most) : most;
  }
  if (gains_ && is_tie(state))
    loss = distance_between(gains_->own.at(state), gains_->best.at(state));
  const bool is_inferred = !attained_ && !is_loss_enclosed(state);
  return {own.value, best, loss, own.radius + (is_inferred ? loss.radius : 0)};
}

Claims Losses::claims() const {
  const auto in_doubles =
      [this, most = Ball::around(reference_.policy_loss_bound).upper()](ClaimPlace place) {
        const State state = place.state;
        const Ball best = best_.balls[state];
        Ball loss = distance(attained().balls[state], best);
        if (!attained_) loss = {0, is_loss_enclosed(state) ? std::min(loss.upper(), most) : most};
        if (gains_ && is_tie(state))
          loss = distance(gains_->own.balls[state], gains_->best.balls[state]);
        return Claim{place, attained().balls[state].center, best, loss};
      };
  return {.places = judged_values(trial_),
          .in_doubles = in_doubles,
          .exactly = [this](ClaimPlace place) { return exactly(place.state); },
          .is_exact = best_.is_exact && (!attained_ || attained_->is_exact) &&
                      (!gains_ || (gains_->best.is_exact && gains_->own.is_exact)),
          .is_loss = true};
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
      attained().balls[state].is_no_real_number() || best_.balls[state].is_no_real_number();
  if (!trial_.question.is_discounted() || !is_infinite) return std::nullopt;
  const bool maximises = model.objective() == Objective::max;
  std::string comparison = maximises ? "below the best" : "above the best";
  if (is_tie(state) || best_.is_exact) {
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
