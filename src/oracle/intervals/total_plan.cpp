// What the graph decides about the total reward.
#include <algorithm>
#include <cmath>

#include "oracle/intervals/gains.hpp"
#include "oracle/intervals/steps.hpp"

namespace exactmdp::oracle {
namespace {

/// The end components in which a policy earns for ever. The plan is given that policy.
StateSet earning_states(const Problem& problem, const Doubles& rewards, GraphPlan& plan,
                        Offsets& potentials) {
  const ChoiceGraph& graph = problem.graph;
  ChoiceSet inner(rewards.size(), true);
  graph.end_components(inner);
  Quotient within = plan;
  within.options =
      graph.choices_where([&](State, Choice c) { return inner[c] && !plan.free_moves[c]; });
  GainSolver solver(problem, within, rewards, potentials);
  StateSet earns(problem.model.state_count());
  const auto take = [&](Choice choice) {
    earns[graph.owner(choice)] = true;
    plan.policy[graph.owner(choice)] = choice;
  };
  const auto has_sign = [](const GainRange& gain) { return gain.low > 0 || gain.high < 0; };

  const Components components = ComponentSearch(problem.model).under(inner);
  for (const States members : components.each()) {
    std::optional<Choice> earning;
    bool has_cost = false;
    for (const State state : members) {
      for (const Choice choice : problem.model.choices(state)) {
        if (within.options[choice] && rewards[choice] > 0) earning = choice;
        if (within.options[choice] && rewards[choice] < 0) has_cost = true;
      }
    }
    if (earning && !has_cost) take(*earning);
    if (!earning || !has_cost) continue;
    const GainRange gain = solver.bound(members, has_sign);
    if (gain.low > 0) std::ranges::for_each(gain.choices, take);
    if (has_sign(gain)) continue;
    const int sign = direction(problem.model) * solver.solve_exactly(members, plan.policy).sign();
    for (const State state : members) {
      earns[state] = sign > 0;
      plan.cancels[state] = sign == 0;
    }
  }
  // The other states of such an end component walk to those that have their choice.
  return graph.can_reach(graph.can_reach(earns, plan.free_moves, &plan.policy), inner,
                         &plan.policy);
}

/// Decides the infinite values, and keeps only the options that risk no loss for ever.
bool decide_infinities(const Problem& problem, const StateSet& earning, GraphPlan& plan) {
  const ChoiceGraph& graph = problem.graph;
  const ChoiceSet all(plan.options.size(), true);
  const StateSet may_rest = graph.owners_of(plan.free_moves);
  const StateSet is_haven =
      graph.states_where([&](State s) { return may_rest[s] || earning[s] || plan.cancels[s]; });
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

std::optional<GraphPlan> plan_total(const Problem& problem, Offsets& potentials) {
  const ChoiceGraph& graph = problem.graph;
  const Doubles rewards = turned_rewards(problem.model);
  GraphPlan plan(problem.model);
  const StateSet may_earn = graph.can_reach(
      graph.owners_of(graph.choices_where([&](State, Choice c) { return rewards[c] > 0; })),
      plan.options);
  if (problem.model.discount() == 1) {
    plan.collapse(graph, graph.choices_where([&](State, Choice c) { return rewards[c] == 0; }));
    const StateSet earning =
        has_any(may_earn) ? earning_states(problem, rewards, plan, potentials) : may_earn;
    if (!decide_infinities(problem, earning, plan)) return std::nullopt;
  }
  // The value is 0 where nothing can be earned, and nothing ever need be paid.
  ChoiceSet idle = graph.choices_where(
      [&](State state, Choice c) { return rewards[c] == 0 && !may_earn[state]; });
  graph.avoid_dead_ends(idle);
  plan.decide(problem.model, graph.owners_of(idle, &plan.policy), 0);
  plan.allow_staying(graph);
  return plan;
}

}  // namespace exactmdp::oracle
