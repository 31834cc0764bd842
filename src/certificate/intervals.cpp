// The checker of intervals, for every question without a horizon.
// docs/checker-proofs.md has the proof.
#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include <fmt/format.h>

#include "certificate/checkers.hpp"
#include "certificate/excess.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp {
namespace {

/// Checks that no policy of some choices passes a bound. The comments speak of an upper bound, whose
/// `side` is 1. For a lower one it is -1, and everything is mirrored.
class BoundChecker {
 public:
  BoundChecker(const Check& check, const ChoiceGraph& graph, const PackedValues& bound, int side)
      : model_(check.model),
        question_(check.question),
        filter_(check.filter),
        rows_(model_.doubles()),
        graph_(graph),
        bound_(bound),
        side_(side),
        is_reward_until_(question_.target && question_.pays_rewards()),
        is_undiscounted_total_(question_.is_discounted() && model_.discount() == 1) {}

  /// `potentials` may be null.
  Objection check(const ChoiceSet& allowed, const NearValues* potentials) {
    // A bound of inf claims nothing, and nothing counts after the target.
    usable_ = graph_.choices_where([&](State state, Choice choice) {
      return allowed[choice] && infinity_at(state) <= 0 && !is_target(state);
    });
    if (Objection objection = check_infinities()) return objection;
    if (Objection objection = check_steps()) return objection;
    return model_.discount() < 1 ? std::nullopt : check_loops(potentials);
  }

 private:
  [[nodiscard]] bool is_target(State state) const {
    return question_.target && question_.target->states[state];
  }

  /// 1 where the bound is inf, and -1 where it is -inf.
  [[nodiscard]] int infinity_at(State state) const {
    // An episode that ends has missed the target, though no file states that value.
    if (is_reward_until_ && state == model_.visible_state_count()) return side_;
    if (std::isfinite(bound_.balls[state].center)) return 0;
    return side_ * bound_.exact.infinity_at(state);
  }

  [[nodiscard]] Rejection reject(State state, const std::string& cause) const {
    return {state, fmt::format("the {} bound {}", side_ > 0 ? "upper" : "lower", cause)};
  }

  [[nodiscard]] std::string action(Choice choice) const {
    return quote(model_.action_name(choice));
  }

  /// No policy may surely leave the states whose bound is -inf.
  [[nodiscard]] Objection check_infinities() const {
    const StateSet doomed = graph_.states_where([&](State s) { return infinity_at(s) < 0; });
    if (!has_any(doomed)) return std::nullopt;
    const bool may_be_infinite = is_undiscounted_total_ || (is_reward_until_ && side_ < 0);
    const StateSet escapes = graph_.almost_sure_region(complement(doomed), usable_).states;
    for (const State state : model_.states()) {
      if (doomed[state] && (!may_be_infinite || escapes[state]))
        return reject(state, "is infinite, and the graph does not bear that out");
    }
    return std::nullopt;
  }

  /// No step may raise the bound: r + discount P x <= x. Only the choices that are tight, or whose
  /// bound is -inf, stay usable.
  Objection check_steps() {
    const Excess step{model_, question_.is_discounted() || is_reward_until_, &bound_, nullptr,
                      filter_};
    const bool has_infinity =
        std::ranges::any_of(model_.states(), [&](State state) { return infinity_at(state) != 0; });
    const auto may_move_to = [&](Choice choice, int infinity) {
      return has_infinity &&
             rows_.any_successor(choice, [&](State next) { return infinity_at(next) == infinity; });
    };
    for (const Choice choice : std::views::iota(Choice{0}, model_.choice_count())) {
      if (!usable_[choice]) continue;
      const State state = graph_.owner(choice);
      if (may_move_to(choice, 1))
        return reject(state, "does not allow for the infinity after action " + action(choice));
      if (infinity_at(state) < 0) continue;
      const int sign = may_move_to(choice, -1) ? -1 : side_ * step.sign(state, choice);
      if (sign > 0) return reject(state, "is passed in one step by action " + action(choice));
      usable_[choice] = sign == 0;
    }
    return std::nullopt;
  }

  /// Going round for ever must be worth no more than the bound. Where that is -inf, it must lose.
  Objection check_loops(const NearValues* potentials) {
    if (is_reward_until_ && side_ < 0) return std::nullopt;  // It is worth inf.
    const Excess staying{model_, question_.criterion == Criterion::average, potentials, &bound_,
                         filter_};
    const Excess earning{model_, true, potentials, nullptr, filter_};
    // Where staying would be harmless for every choice, the loops need not be found.
    const auto is_harmless = [&](Choice choice) {
      const State state = graph_.owner(choice);
      if (!usable_[choice]) return true;
      if (is_reward_until_ || infinity_at(state) < 0) return false;
      return side_ * staying.quick_sign(state, choice).value_or(side_) <= 0;
    };
    if (std::ranges::all_of(std::views::iota(Choice{0}, model_.choice_count()), is_harmless))
      return std::nullopt;
    graph_.end_components(usable_);
    ChoiceSet breaks_even(usable_.size());
    for (const Choice choice : std::views::iota(Choice{0}, model_.choice_count())) {
      if (!usable_[choice]) continue;
      const State state = graph_.owner(choice);
      if (is_reward_until_) return reject(state, "is finite, but the target can be missed");
      const bool is_doomed = infinity_at(state) < 0;
      const int sign = side_ * (is_doomed ? earning : staying).sign(state, choice);
      if (sign > 0) return reject(state, "is passed by a loop through action " + action(choice));
      breaks_even[choice] = is_doomed && sign == 0;
    }
    if (!has_any(breaks_even)) return std::nullopt;
    graph_.end_components(breaks_even);
    const auto loop = std::find(breaks_even.begin(), breaks_even.end(), true);
    if (loop == breaks_even.end()) return std::nullopt;
    return reject(graph_.owner(loop - breaks_even.begin()), "is infinite, but a loop breaks even");
  }

  const Model& model_;
  const Question& question_;
  Filter filter_;
  const DoubleRows& rows_;
  const ChoiceGraph& graph_;
  NearValues bound_;
  int side_;
  bool is_reward_until_;
  bool is_undiscounted_total_;
  ChoiceSet usable_;
};

/// Whether the stated bounds follow from the intervals, and those are right in the target.
Objection check_claims(const Check& check, const Intervals& intervals) {
  const Model& model = check.model;
  const Question& question = check.question;
  const Solution& solution = check.solution;
  const auto& [lower, upper, potentials] = intervals;
  if (potentials && !potentials->largest_magnitude().is_finite())
    return Rejection{.cause = "a potential is infinite"};
  if (question.target) {
    const Extended arrived = Rational(question.target->measure == Measure::reward ? 0 : 1);
    for (const State state : model.states()) {
      if (question.target->states[state] &&
          (lower.at(state) > arrived || upper.at(state) < arrived))
        return Rejection{state, "the interval in the target must hold " + to_text(arrived)};
    }
  }
  // A bound of 0 says that the policy is optimal, and intervals compare no infinite totals.
  for (const State state : model.visible_states()) {
    if (question.is_discounted() && solution.values.infinity_at(state) != 0 &&
        model.choices(state).size() > 1 && solution.policy_loss_bound == 0)
      return Rejection{state,
                       "the total is infinite, and nothing shows that no action does better"};
  }
  for (const PackedValues* end : {&lower, &upper}) {
    if (Objection objection = check_distance(check, solution.values, *end, solution.error_bound,
                                             "the interval reaches beyond the error bound"))
      return objection;
  }
  return check_distance(check, lower, upper, solution.policy_loss_bound,
                        "the interval is wider than the bound on the policy's loss");
}

}  // namespace

Objection check_intervals(const Check& check, const Intervals& intervals) {
  if (Objection objection = check_claims(check, intervals)) return objection;
  const Model& model = check.model;
  const Solution& solution = check.solution;
  std::optional<NearValues> potentials;
  if (intervals.potentials) potentials.emplace(*intervals.potentials);
  const ChoiceGraph graph(model);
  // One end bounds all policies, and the other the solution's own.
  std::array<Objection, 2> objections;
  const auto check_end = [&](std::size_t end) {
    const bool is_upper = end == 0;
    const bool bounds_all = is_upper == (model.objective() == Objective::max);
    const ChoiceSet allowed = graph.choices_where(
        [&](State state, Choice choice) { return bounds_all || choice == solution.policy[state]; });
    BoundChecker checker(check, graph, is_upper ? intervals.upper : intervals.lower,
                         is_upper ? 1 : -1);
    objections[end] = checker.check(allowed, potentials ? &*potentials : nullptr);
  };
  Slices(objections.size(), 16 * model.stored_transitions()).for_each([&](Slice ends) {
    std::ranges::for_each(ends.each(), check_end);
  });
  return objections[0] ? objections[0] : objections[1];
}

}  // namespace exactmdp
