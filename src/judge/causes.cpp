#include "judge/causes.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {
namespace {

std::optional<Cause> find_non_number(const Model& model, std::span<const Claim> claims) {
  for (const Claim& claim : claims) {
    if (claim.gap.is_finite()) continue;
    return Cause{
        claim.given ? CauseKind::wrong_infinity : CauseKind::not_a_number,
        fmt::format("the value at state {} is {}, and should be {}",
                    quote(model.state_name(claim.state)), brief(claim.given), brief(claim.right))};
  }
  return std::nullopt;
}

/// The aperiodicity transform mixes each row with staying put, by a weight such as 1/2 or 0.9. If it
/// scales the rewards too, it scales the gain. Any wrong gain is some multiple of the right one, so
/// only whole percentages count.
std::optional<Cause> find_scaled_gain(std::span<const Claim> claims, const Closeness& closeness) {
  const Claim& largest = *std::ranges::max_element(
      claims, {}, [](const Claim& claim) { return magnitude(claim.right); });
  if (largest.right.sign() == 0) return std::nullopt;
  const Rational factor =
      round_to_unit(largest.given->finite() / largest.right.finite(), fraction(1, 100));
  const auto scaled = [&](const Claim& claim) { return Extended(factor * claim.right.finite()); };
  if (factor.sign() <= 0 || factor >= 1 || !closeness.would_accept(claims, scaled))
    return std::nullopt;
  return Cause{CauseKind::scaled_gain,
               fmt::format("the gains are the right ones times {}, as when the aperiodicity "
                           "transform is not undone",
                           brief(Extended(factor)))};
}

/// For values that are finite wherever the right ones are. A solver may hold terminal states right
/// while all others drift, so those count only if they are wrong.
std::optional<Cause> find_offset(const Model& model, std::span<const Claim> claims,
                                 const Closeness& closeness) {
  std::vector<Rational> offsets;
  for (const Claim& claim : claims) {
    if (!claim.right.is_finite()) continue;
    if (model.is_terminal(claim.state) && claim.gap <= closeness.allowed(claim.right)) continue;
    offsets.push_back(claim.given->finite() - claim.right.finite());
  }
  if (offsets.size() < 2) return std::nullopt;  // One number is always off by a constant.
  const auto [least, most] = std::ranges::minmax(offsets);
  const Rational offset = (least + most) / 2;
  // The offset must dwarf the spread, or errors just past the tolerance would look like one.
  if (10 * (most - least) > abs(offset)) return std::nullopt;
  return Cause{CauseKind::constant_offset,
               fmt::format("the values are the right ones with a constant offset of {}, as when "
                           "iteration stops on the span of the change",
                           brief(Extended(offset), 6))};
}

}  // namespace

std::vector<Cause> causes_of_wrong_values(const Model& model, Criterion criterion,
                                          std::span<const Claim> claims,
                                          std::span<const Extended> of_policy,
                                          const Closeness& closeness) {
  std::vector<Cause> causes;
  if (closeness.would_accept(claims, [](const Claim& claim) { return -claim.right; })) {
    causes.push_back({CauseKind::flipped_sign,
                      "the values are the right ones with the sign flipped, as when costs are "
                      "taken for rewards"});
  } else if (const auto non_number = find_non_number(model, claims)) {
    causes.push_back(*non_number);
  } else if (const auto pattern = criterion == Criterion::average
                                      ? find_scaled_gain(claims, closeness)
                                      : find_offset(model, claims, closeness)) {
    causes.push_back(*pattern);
  }
  const auto attained = [&](const Claim& claim) { return of_policy[claim.state]; };
  if (!of_policy.empty() && closeness.would_accept(claims, attained)) {
    causes.push_back({CauseKind::value_of_given_policy,
                      "these are the values of the given policy, but that policy is not optimal"});
  }
  return causes;
}

std::optional<Cause> find_trap(const Model& model, const std::vector<bool>& ends,
                               const Solution& optimum, const StepPolicy& policy,
                               const Comparison& failed) {
  const ChoiceGraph graph(model);
  const ChoiceSet taken = graph.choices_where(
      [&](State state, Choice choice) { return !ends[state] && may_take(policy, state, choice); });
  const std::vector<State> component = graph.components(taken);
  std::vector<bool> policy_leaves(model.state_count());  // Both by component.
  std::vector<bool> optimum_leaves(model.state_count());
  for (const State state : model.states()) {
    if (ends[state]) continue;
    if (graph.leaves(optimum.policy[state], component)) optimum_leaves[component[state]] = true;
    for (const Choice choice : model.choices(state)) {
      if (taken[choice] && graph.leaves(choice, component)) policy_leaves[component[state]] = true;
    }
  }

  const StateSet reached = graph.reachable_from({failed.finding.worst_state}, taken);
  for (const Failure& failure : failed.failures) {
    const State loop = component[failure.state];
    if (!reached[failure.state] || policy_leaves[loop] || !optimum_leaves[loop]) continue;
    std::vector<std::string> names;
    for (const State member : model.visible_states()) {
      if (component[member] == loop) names.push_back(model.state_name(member));
    }
    return Cause{
        CauseKind::trapped_in_loop,
        fmt::format("the policy is trapped in a loop through {} {}, which {} policy leaves",
                    names.size() == 1 ? "state" : "states", quote_all(names),
                    optimum.policy_loss_bound == 0 ? "an optimal" : "a better")};
  }
  return std::nullopt;
}

}  // namespace exactmdp
