#include "oracle/intervals/total_plan.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "oracle/intervals/gains.hpp"

namespace exactmdp::oracle {
namespace {

/// Finds the end components in which a policy earns for ever, and gives the plan that policy.
class LoopSorter {
 public:
  LoopSorter(const Problem& problem, const std::vector<double>& rewards, TotalPlan& total,
             Offsets& potentials)
      : problem_(problem),
        rewards_(rewards),
        total_(total),
        within_(total.plan),
        solver_(problem, within_, rewards, potentials),
        earns_(problem.model.state_count()) {}

  StateSet earning_states() && {
    const ChoiceGraph& graph = problem_.graph;
    ChoiceSet inner(rewards_.size(), true);
    graph.end_components(inner);
    within_.options =
        graph.choices_where([&](State, Choice c) { return inner[c] && !within_.free_moves[c]; });
    const Components components = ComponentSearch(problem_.model).under(inner);
    for (const States members : components.each()) sort(members);
    // The other states of such an end component walk to those that have their choice.
    Policy& policy = total_.plan.policy;
    return graph.can_reach(graph.can_reach(earns_, within_.free_moves, &policy), inner, &policy);
  }

 private:
  void take(Choice choice) {
    earns_[problem_.graph.owner(choice)] = true;
    total_.plan.policy[problem_.graph.owner(choice)] = choice;
  }

  void sort(States members) {
    std::optional<Choice> earning;
    bool has_cost = false;
    for (const State state : members) {
      for (const Choice choice : problem_.model.choices(state)) {
        if (!within_.options[choice]) continue;
        if (rewards_[choice] > 0) earning = choice;
        has_cost = has_cost || rewards_[choice] < 0;
      }
    }
    if (!earning) return;
    if (!has_cost) return take(*earning);

    const auto has_sign = [](const GainRange& gain) { return gain.low > 0 || gain.high < 0; };
    const GainRange gain = solver_.bound(members, has_sign);
    if (gain.low > 0) std::ranges::for_each(gain.choices, [&](Choice choice) { take(choice); });
    if (has_sign(gain)) return;
    const int sign =
        direction(problem_.model) * solver_.solve_exactly(members, total_.plan.policy).sign();
    for (const State state : members) {
      earns_[state] = sign > 0;
      total_.cancels[state] = sign == 0;
    }
  }

  const Problem& problem_;
  const std::vector<double>& rewards_;
  TotalPlan& total_;
  Quotient within_;
  GainSolver solver_;
  StateSet earns_;
};

/// Decides the infinite values, and keeps only the options that risk no loss for ever.
bool decide_infinities(const Problem& problem, const StateSet& earning, TotalPlan& total) {
  const ChoiceGraph& graph = problem.graph;
  GraphPlan& plan = total.plan;
  const ChoiceSet all(plan.options.size(), true);
  const StateSet may_rest = graph.owners_of(plan.free_moves);
  const StateSet is_haven =
      graph.states_where([&](State s) { return may_rest[s] || earning[s] || total.cancels[s]; });
  const StateSet is_safe = graph.almost_sure_region(is_haven, all).states;
  const ChoiceSet safe = graph.choices_where([&](State state, Choice choice) {
    return is_safe[state] &&
           !problem.rows.any_successor(choice, [&](State t) { return !is_safe[t]; });
  });
  const StateSet is_rich = graph.can_reach(earning, safe, &plan.policy);
  if (is_rich != graph.can_reach(earning, all)) return false;
  plan.options = graph.choices_where([&](State, Choice c) { return plan.options[c] && safe[c]; });
  plan.decide(problem.model, is_rich, direction(problem.model) * HUGE_VAL);
  plan.decide(problem.model, complement(is_safe), -direction(problem.model) * HUGE_VAL);
  return true;
}

}  // namespace

std::optional<TotalPlan> plan_total(const Problem& problem, Offsets& potentials) {
  const ChoiceGraph& graph = problem.graph;
  const std::vector<double> rewards = problem.rewards();
  TotalPlan total{GraphPlan(problem.model), StateSet(problem.model.state_count())};
  GraphPlan& plan = total.plan;
  const StateSet may_earn = graph.can_reach(
      graph.owners_of(graph.choices_where([&](State, Choice c) { return rewards[c] > 0; })),
      plan.options);
  if (problem.model.discount() == 1) {
    plan.collapse(graph, graph.choices_where([&](State, Choice c) { return rewards[c] == 0; }));
    const StateSet earning = has_any(may_earn)
                                 ? LoopSorter(problem, rewards, total, potentials).earning_states()
                                 : may_earn;
    if (!decide_infinities(problem, earning, total)) return std::nullopt;
  }
  // The value is 0 where nothing can be earned, and nothing ever need be paid.
  ChoiceSet idle = graph.choices_where(
      [&](State state, Choice c) { return rewards[c] == 0 && !may_earn[state]; });
  graph.avoid_dead_ends(idle);
  plan.decide(problem.model, graph.owners_of(idle, &plan.policy), 0);
  plan.allow_staying(graph);
  return total;
}

}  // namespace exactmdp::oracle
