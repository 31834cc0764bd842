#include "oracle/target_reduction.hpp"

#include <algorithm>
#include <numeric>
#include <string>
#include <utility>

#include "exactmdp/model/row_builder.hpp"

namespace exactmdp {
namespace {

Rational probability_of_entering(const TargetEquations& question, Choice choice) {
  Rational sum;
  for (const auto& [next, probability] : question.model.transitions(choice)) {
    if (question.target.states[next]) sum += probability;
  }
  return sum;
}

}  // namespace

TargetReduction::TargetReduction(const TargetEquations& question)
    : question_(question), plan_(make_plan(question)), reduced_(build()) {}

TargetReduction::Plan TargetReduction::make_plan(const TargetEquations& question) {
  const Model& model = question.model;
  const ChoiceGraph& graph = question.graph;
  Plan plan{.policy = first_choices(model),
            .kept = question.outside,
            .free_moves = ChoiceSet(model.choice_count()),
            .representative = std::vector<State>(model.state_count())};
  std::iota(plan.representative.begin(), plan.representative.end(), State{0});

  if (question.wants_reward() == question.maximises()) {
    // The most reward and the least probability: a policy gains by missing the target.
    const Region avoiding = graph.avoiding_region(question.target.states);
    for (Choice choice = model.choice_count(); choice-- > 0;) {
      if (avoiding.choices[choice]) plan.policy[model.state_of(choice)] = choice;
    }
    plan.missed = question.wants_reward()
                      ? graph.can_reach(avoiding.states, question.outside, &plan.policy)
                      : avoiding.states;
  } else if (question.wants_reward()) {
    Region sure = graph.almost_sure_region(question.target.states);
    plan.missed = std::move(sure.states);
    plan.missed.flip();
    plan.kept = std::move(sure.choices);
    plan.free_moves = graph.choices_where(
        [&](State, Choice choice) { return plan.kept[choice] && model.reward(choice).is_zero(); });
    plan.representative = graph.end_components(plan.free_moves);
  } else {
    plan.missed = graph.can_reach(question.target.states, question.outside);
    plan.missed.flip();
  }
  plan.kept = graph.choices_where([&](State state, Choice choice) {
    return plan.kept[choice] && !plan.missed[state] && !plan.free_moves[choice];
  });
  return plan;
}

Model TargetReduction::build() {
  const Model& model = question_.model;
  std::vector<std::pair<State, Choice>> choices;  // Each under its state's representative.
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      if (plan_.kept[choice]) choices.emplace_back(plan_.representative[state], choice);
    }
  }
  std::ranges::sort(choices);

  RowBuilder rows(model.state_count());
  std::vector<NumberId> number_id;
  for (const Rational& number : model.table().numbers) number_id.push_back(rows.intern(number));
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
      for (const auto [next, probability] : model.table().row(choice)) {
        row.push_back({plan_.representative[next], number_id[probability]});
      }
      const NumberId reward = question_.wants_reward()
                                  ? number_id[model.table().rewards[choice]]
                                  : rows.intern(probability_of_entering(question_, choice));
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
    if (question_.target.states[state]) {
      values.push_back(question_.value_in_target());
    } else if (plan_.missed[state]) {
      values.push_back(question_.value_if_never_reached());
    } else {
      values.push_back(reduced.values[plan_.representative[state]]);
    }
    if (reduced_.is_terminal(state)) continue;
    const Choice choice = origin_[reduced.policy[state]];
    solution.policy[model.state_of(choice)] = choice;
    has_its_choice[model.state_of(choice)] = true;
  }
  // The other states of a collapsed component walk, for free, to the one that leaves it.
  static_cast<void>(question_.graph.can_reach(has_its_choice, plan_.free_moves, &solution.policy));

  FractionSum scratch;
  solution.greedy.resize(model.state_count());
  for (const State state : model.states()) {
    if (!values[state].is_finite()) continue;
    if (auto greedy = attaining_choices(question_, state, values, scratch)) {
      solution.greedy[state] = *std::move(greedy);
    }
  }
  return solution;
}

}  // namespace exactmdp
