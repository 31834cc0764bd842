#include "oracle/exact/target_reduction.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "exactmdp/model/row_builder.hpp"

namespace exactmdp {
namespace {

Rational probability_of_success(const Model& model, const oracle::GraphPlan& plan, Choice choice) {
  Rational sum;
  for (const auto& [next, probability] : model.transitions(choice)) {
    if (plan.decided[next] == 1) sum += probability;
  }
  return sum;
}

}  // namespace

TargetReduction::TargetReduction(const TargetEquations& question)
    : question_(question),
      plan_(oracle::plan_target(question.model, question.target, question.graph)),
      reduced_(build()) {}

Model TargetReduction::build() {
  const Model& model = question_.model;
  std::vector<std::pair<State, Choice>> choices;  // Each under its state's representative.
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      if (plan_.options[choice]) choices.emplace_back(plan_.representative[state], choice);
    }
  }
  std::ranges::sort(choices);

  RowBuilder rows(model.state_count());
  std::vector<NumberId> number_id;
  for (const Rational& number : model.exact_rows().numbers)
    number_id.push_back(rows.intern(number));
  std::vector<Entry> row;
  auto next_choice = choices.begin();
  for (const State state : model.states()) {
    if (next_choice == choices.end() || next_choice->first != state) {
      rows.add_terminal_state();
      origin_.push_back(0);  // Never used, since a terminal state has no action to lift.
      continue;
    }
    rows.add_state();
    for (std::size_t position = 0; next_choice != choices.end() && next_choice->first == state;
         ++position) {
      const Choice choice = next_choice++->second;
      row.clear();
      for (const auto [next, probability] : model.exact_rows().row(choice)) {
        row.push_back({plan_.representative[next], number_id[probability]});
      }
      const NumberId reward = question_.wants_reward()
                                  ? number_id[model.exact_rows().rewards[choice]]
                                  : rows.intern(probability_of_success(model, plan_, choice));
      rows.add_interned_choice(std::to_string(position), reward, row);
      origin_.push_back(choice);
    }
  }
  return std::move(rows).build(1, model.objective());
}

Solution TargetReduction::lift(const Solution& reduced) const {
  const Model& model = question_.model;
  Solution solution{.policy = plan_.policy};
  std::vector<Extended>& values = solution.values.edit();
  StateSet has_its_choice(model.state_count());
  for (const State state : model.states()) {
    values.push_back(plan_.is_open(state) ? reduced.values[plan_.representative[state]]
                                          : meaning_of(plan_.decided[state]));
    if (reduced_.is_terminal(state)) continue;
    const Choice choice = origin_[reduced.policy[state]];
    solution.policy[model.state_of(choice)] = choice;
    has_its_choice[model.state_of(choice)] = true;
  }
  // The other states of a collapsed component walk, for free, to the one that leaves it.
  static_cast<void>(question_.graph.can_reach(has_its_choice, plan_.free_moves, &solution.policy));

  solution.greedy.resize(model.state_count());
  for (const State state : model.states()) {
    if (!values[state].is_finite()) continue;
    if (auto greedy = attaining_choices(question_, state, values)) {
      solution.greedy[state] = *std::move(greedy);
    }
  }
  return solution;
}

}  // namespace exactmdp
