// Solves some states exactly, as a model of their own, where doubles cannot.
#include <string>
#include <utility>
#include <vector>

#include "exactmdp/model/row_builder.hpp"
#include "oracle/intervals/steps.hpp"
#include "oracle/solvers.hpp"

namespace exactmdp::oracle {

// The members come first. Each state that they lead to pays its value: at every step under the
// average, and otherwise once, on its way to a last state that is terminal.
Solution solve_part_exactly(const Problem& problem, States members, Criterion criterion,
                            const std::function<bool(Choice)>& is_usable,
                            const std::function<Rational(State)>& value_outside) {
  const Model& model = problem.model;
  problem.monitor.announce_exact_rows(model);
  Pool<State> states;
  const auto meet = [&](State state) { return states.intern(state); };
  for (const State state : members) meet(state);
  for (const State state : members) {
    for (const Choice choice : model.choices(state)) {
      if (is_usable(choice)) std::ranges::for_each(problem.rows.successors(choice), meet);
    }
  }

  const bool is_average = criterion == Criterion::average;
  const bool pays = is_average || problem.sums_rewards();
  const State last = states.size();
  RowBuilder rows(last + 1);
  std::vector<Choice> origin;
  for (const State state : members) {
    rows.add_state();
    for (const Choice choice : model.choices(state)) {
      if (!is_usable(choice)) continue;
      std::vector<Successor> successors;
      for (const auto& [next, p] : model.transitions(choice)) successors.push_back({meet(next), p});
      rows.add_choice(std::to_string(choice - model.choices(state).front()),
                      pays ? model.reward(choice) : Rational(), successors);
      origin.push_back(choice);
    }
  }
  for (auto exit = static_cast<State>(members.size()); exit < last; ++exit) {
    rows.add_state();
    rows.add_choice("pay", value_outside(states[exit]), {{is_average ? exit : last, 1}});
  }
  rows.add_terminal_state();

  Question question{.criterion = criterion};
  if (problem.question.target && pays) {
    question.target = {std::vector<bool>(last + 1), Measure::reward};
    question.target->states.back() = true;
  }
  Solution solution = solve_exactly(std::move(rows).build(model.discount(), model.objective()),
                                    question, problem.monitor);
  solution.policy.resize(members.size());
  for (Choice& choice : solution.policy) choice = origin[choice];
  return solution;
}

}  // namespace exactmdp::oracle
