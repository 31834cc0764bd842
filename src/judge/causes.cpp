#include "judge/causes.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {
namespace {

/// Whether each given number would pass beside `instead(claim)` as the right one, bounds aside.
bool would_pass(const Claims& claims, const ToleranceRule& tolerance, const auto& instead) {
  return std::ranges::all_of(claims.near(), [&](const Claim& claim) {
    const double right = instead(claim);
    if (!std::isfinite(right)) return claim.given == right && claim.right.radius < HUGE_VAL;
    return std::abs(claim.given - right) <=
           tolerance.allowed(right) + 4 * unit_roundoff * std::abs(right);
  });
}

std::optional<Cause> find_non_number(const Model& model, const Claims& claims) {
  for (const Claim& claim : claims.near()) {
    if (!claim.gap.is_no_real_number()) continue;
    const ExactClaim exact = claims.exactly(claim);
    return Cause{exact.given ? CauseKind::wrong_infinity : CauseKind::not_a_number,
                 fmt::format("the value at state {} is {}, and should be {}",
                             quote(model.state_name(claim.state)), brief(exact.given),
                             brief(exact.right.value))};
  }
  return std::nullopt;
}

/// The aperiodicity transform mixes each row with staying put, by a weight such as 1/2 or 0.9. If it
/// scales the rewards too, it scales the gain. Any wrong gain is some multiple of the right one, so
/// only whole percentages count.
std::optional<Cause> find_scaled_gain(const Claims& claims, const ToleranceRule& tolerance) {
  const Claim largest = std::ranges::max(
      claims.near(), {}, [](const Claim& claim) { return std::abs(claim.right.center); });
  const double factor = std::round(100 * largest.given / largest.right.center) / 100;
  const auto scaled = [&](const Claim& claim) { return factor * claim.right.center; };
  const bool is_a_share = factor > 0 && factor < 1;  // NaN is none.
  if (!is_a_share || !would_pass(claims, tolerance, scaled)) return std::nullopt;
  return Cause{CauseKind::scaled_gain,
               fmt::format("the gains are the right ones times {}, as when an aperiodicity "
                           "transform scales the rewards too",
                           factor)};
}

/// For values that are finite wherever the right ones are. A solver may hold terminal states right
/// while all others drift, so those count only if they are wrong.
std::optional<Cause> find_offset(const Model& model, const Claims& claims,
                                 const ToleranceRule& tolerance) {
  std::vector<double> offsets;
  for (const Claim& claim : claims.near()) {
    if (claim.right.is_no_real_number()) continue;
    if (model.is_terminal(claim.state) && tolerance.decide(claim) == Decision::passes) continue;
    const std::optional exact =
        claims.is_exact ? std::optional(claims.exactly(claim)) : std::nullopt;
    offsets.push_back(exact ? nearest_double(*exact->given - exact->right.value)
                            : claim.given - claim.right.center);
    if (!std::isfinite(offsets.back())) return std::nullopt;
  }
  if (offsets.size() < 2) return std::nullopt;  // One number is always off by a constant.
  const auto [least, most] = std::ranges::minmax(offsets);
  const double offset = least / 2 + most / 2;
  // The offset must dwarf the spread, or errors just past the tolerance would look like one.
  if (10 * (most - least) >= std::abs(offset)) return std::nullopt;
  return Cause{CauseKind::constant_offset,
               fmt::format("the values are the right ones with a constant offset of {}",
                           brief(meaning_of(offset), 6))};
}

/// The powers of 10 of the first and the last digit in the shortest decimal of a finite number.
std::pair<int, int> shown_powers(double x) {
  std::array<char, 32> text{};
  char* const end =
      std::to_chars(text.begin(), text.end(), std::abs(x), std::chars_format::scientific).ptr;
  const char* const mark = std::find(text.begin(), end, 'e');
  int first = 0;
  std::from_chars(mark + (mark[1] == '+' ? 2 : 1), end, first);
  return {first, first - std::max(0, static_cast<int>(mark - text.begin()) - 2)};
}

/// Programs print so many significant digits or so many decimal places, and may drop final zeros.
/// So the longest number shows how many.
std::optional<Cause> find_printed_digits(const Claims& claims, const ToleranceRule& tolerance) {
  int digits = 0;
  int places = 0;
  int failures = 0;
  for (const Claim& claim : claims.near()) {
    if (!std::isfinite(claim.given) || claim.given == 0) continue;
    const auto [first, last] = shown_powers(claim.given);
    digits = std::max(digits, first - last + 1);
    places = std::max(places, -last);
    if (digits > std::numeric_limits<double>::digits10) return std::nullopt;
    if (tolerance.decide(claim) == Decision::fails) ++failures;
  }
  if (digits * failures < 3) return std::nullopt;  // So few digits often agree by chance.
  const auto is_rounded_to = [&](const auto& unit_at) {
    return std::ranges::all_of(claims.near(), [&](const Claim& claim) {
      const double allowed = tolerance.allowed(claim.right.center);
      if (claim.gap.center <= allowed) return true;
      if (!claim.gap.is_finite()) return false;
      const double half_unit = unit_at(claim.given) / 2;
      return claim.gap.center <= half_unit + std::min(allowed, half_unit);
    });
  };
  const bool by_digits = is_rounded_to(
      [&](double x) { return x == 0 ? 0 : std::pow(10, shown_powers(x).first - digits + 1); });
  if (!by_digits && !is_rounded_to([&](double) { return std::pow(10, -places); }))
    return std::nullopt;
  const int count = by_digits ? digits : places;
  return Cause{CauseKind::printed_digits,
               fmt::format("the values are the right ones, rounded to {} {}{}; print more digits, "
                           "or allow for the rounding with {}",
                           count, by_digits ? "significant digit" : "decimal place",
                           count == 1 ? "" : "s", spelt_option("tolerance"))};
}

}  // namespace

std::vector<Cause> causes_of_wrong_values(const Trial& trial, const Claims& claims,
                                          const Balls& of_policy, const ToleranceRule& tolerance) {
  const Model& model = trial.model;
  std::vector<Cause> causes;
  if (would_pass(claims, tolerance, [](const Claim& claim) { return -claim.right.center; })) {
    causes.push_back({CauseKind::flipped_sign,
                      "the values are the right ones with the sign flipped, as when costs are "
                      "taken for rewards"});
  } else if (const auto non_number = find_non_number(model, claims)) {
    causes.push_back(*non_number);
  } else if (const auto printed = find_printed_digits(claims, tolerance)) {
    causes.push_back(*printed);
  } else if (const auto pattern = trial.question.criterion == Criterion::average
                                      ? find_scaled_gain(claims, tolerance)
                                      : find_offset(model, claims, tolerance)) {
    causes.push_back(*pattern);
  }
  const auto attained = [&](const Claim& claim) { return of_policy[claim.state].center; };
  if (!of_policy.empty() && would_pass(claims, tolerance, attained)) {
    causes.push_back({CauseKind::value_of_given_policy,
                      "these are the values of the given policy, but that policy is not optimal; "
                      "the judge takes them as such with " +
                          spelt_flag("of-policy")});
  }
  return causes;
}

std::optional<Cause> find_trap(const Trial& trial, const Reference& optimum,
                               const StepPolicy& policy, const Comparison& failed) {
  if (trial.question.horizon || trial.question.temperature) return std::nullopt;
  const Model& model = trial.model;
  const StateSet ends = final_states(model, trial.question);
  const Model chain = induced_chain(model, policy);
  const ChoiceGraph graph(chain);
  const ChoiceSet taken = complement(ends);  // A chain's choices are its states.
  const std::vector<State> component = graph.components(taken);
  std::vector<bool> policy_leaves(model.state_count());  // Both by component.
  std::vector<bool> optimum_leaves(model.state_count());
  for (const State state : model.states()) {
    const State loop = component[state];
    if (ends[state]) continue;
    if (graph.leaves(state, component)) policy_leaves[loop] = true;
    if (!optimum_leaves[loop])
      optimum_leaves[loop] = model.doubles().any_successor(
          optimum.policy[state], [&](State next) { return component[next] != loop; });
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

void blame(Findings& found, CauseKind kind, const std::string& description,
           const std::function<bool(const Failure&)>& explains) {
  for (const AnswerPart& part : answer_parts()) {
    const std::vector<Failure>& failures = found.failures[part.id];
    if (!failures.empty() && std::ranges::all_of(failures, explains))
      (found.verdict.*part.finding)->causes.push_back({kind, description});
  }
}

}  // namespace exactmdp
