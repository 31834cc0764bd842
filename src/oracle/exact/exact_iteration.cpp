// Exact policy iteration, one component of the model after the other.
#include <ranges>
#include <utility>
#include <vector>

#include "oracle/exact/exact_evaluator.hpp"
#include "oracle/exact/steps.hpp"

namespace exactmdp::oracle {
namespace {

/// Replaces a state's choice by any better one, and lists its greedy choices. The list is right if
/// the whole pass replaces nothing. Returns whether this state's choice was replaced.
///
/// A new choice raises the state's terms at once, so one pass can turn a whole corridor round.
bool improve_state(const Model& model, State state, ExactEvaluator& evaluator, Solution& solution) {
  Choice& taken = solution.policy[state];
  const Choice before = taken;
  solution.greedy[state].clear();
  for (const Choice choice : model.choices(state)) {
    const Advantage advantage = choice == taken ? Advantage{} : evaluator.advantage(state, choice);
    if (advantage.greedy) solution.greedy[state].push_back(choice);
    if (advantage.sign <= 0) continue;
    // The current choice may have gained as much from what this pass has raised.
    evaluator.back_up(state, taken);
    if (evaluator.advantage(state, choice).sign <= 0) continue;
    taken = choice;
    evaluator.back_up(state, taken);
  }
  return taken != before;
}

}  // namespace

Solution iterate_exactly(const Model& model, Policy policy, WorkMonitor& monitor,
                         Criterion criterion) {
  Solution solution{.policy = std::move(policy),
                    .greedy = std::vector<std::vector<Choice>>(model.state_count())};
  ExactEvaluator evaluator(model, monitor);
  std::size_t settled = 0;
  const auto improve = [&](const auto& states) {
    bool changed = false;
    for (const State state : states) {
      monitor.report("testing the policy", settled, model.state_count());
      changed |= improve_state(model, state, evaluator, solution);
    }
    return changed;
  };

  // At discount 0 no state depends on another.
  const Components components =
      ComponentSearch(model).under(ChoiceSet(model.choice_count(), !model.discount().is_zero()));
  for (const States component : components.each()) {
    evaluator.evaluate(component, solution.policy);
    while (improve(component)) {
      improve(std::views::reverse(component));
      evaluator.evaluate(component, solution.policy);
    }
    settled += component.size();
  }

  std::move(evaluator).move_into(solution);
  solution.criterion = criterion;
  if (criterion == Criterion::average) solution.values = packed(solution.laurent_terms()->gain);
  for (const State state : model.states()) {
    if (!std::as_const(solution).values[state].is_finite()) solution.greedy[state].clear();
  }
  return solution;
}

}  // namespace exactmdp::oracle
