// Turns a question about a target into one about total reward at discount 1.
#include <string>
#include <utility>
#include <vector>

#include "exactmdp/certificate/detail/target_equations.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "oracle/exact/steps.hpp"
#include "oracle/plan.hpp"

namespace exactmdp::oracle {
namespace {

/// By representative: the options of its node.
using NodeOptions = std::vector<std::vector<Choice>>;

Rational probability_of_success(const Model& model, const GraphPlan& plan, Choice choice) {
  Rational sum;
  for (const auto& [next, probability] : model.transitions(choice)) {
    if (plan.decided[next] == 1) sum += probability;
  }
  return sum;
}

/// The model of the same states with these options, in which the decided ones are terminal.
/// A probability becomes a reward of 1 for entering a state of value 1.
Model reduced_model(const TargetEquations& question, const GraphPlan& plan,
                    const NodeOptions& options) {
  const Model& model = question.model;
  RowBuilder rows(model.state_count());
  std::vector<NumberId> number_id;
  for (const Rational& number : model.exact_rows().numbers)
    number_id.push_back(rows.intern(number));
  std::vector<Entry> row;
  for (const std::vector<Choice>& choices : options) {
    choices.empty() ? rows.add_terminal_state() : rows.add_state();
    for (std::size_t position = 0; position < choices.size(); ++position) {
      const Choice choice = choices[position];
      row.clear();
      for (const auto [next, probability] : model.exact_rows().row(choice))
        row.push_back({plan.representative[next], number_id[probability]});
      const NumberId reward = question.wants_reward()
                                  ? number_id[model.exact_rows().rewards[choice]]
                                  : rows.intern(probability_of_success(model, plan, choice));
      rows.add_interned_choice(std::to_string(position), reward, row);
    }
  }
  return std::move(rows).build(1, model.objective());
}

}  // namespace

Solution solve_by_reduction(const Model& model, const Target& target, WorkMonitor& monitor) {
  const TargetEquations question(model, target);
  const GraphPlan plan = plan_target(model, target, question.graph);
  NodeOptions options(model.state_count());
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    if (plan.options[choice])
      options[plan.representative[question.graph.owner(choice)]].push_back(choice);
  }
  const Model reduced = reduced_model(question, plan, options);
  const Solution of_nodes = iterate_exactly(reduced, guess_policy(reduced, monitor), monitor);

  Solution solution{.policy = plan.policy};
  std::vector<Extended>& values = solution.values.edit();
  StateSet has_its_choice(model.state_count());
  for (const State state : model.states()) {
    values.push_back(plan.is_open(state) ? of_nodes.values[plan.representative[state]]
                                         : meaning_of(plan.decided[state]));
    if (options[state].empty()) continue;
    const Choice choice = options[state][of_nodes.policy[state] - reduced.choices(state).front()];
    solution.policy[question.graph.owner(choice)] = choice;
    has_its_choice[question.graph.owner(choice)] = true;
  }
  // The other states of a collapsed component walk, for free, to the one that leaves it.
  static_cast<void>(question.graph.can_reach(has_its_choice, plan.free_moves, &solution.policy));

  solution.greedy.resize(model.state_count());
  for (const State state : model.states()) {
    if (!values[state].is_finite()) continue;
    if (auto greedy = attaining_choices(question, state, values))
      solution.greedy[state] = *std::move(greedy);
  }
  return solution;
}

}  // namespace exactmdp::oracle
