#include "tests/support/enumeration.hpp"

#include <utility>

#include "exactmdp/graph/termination.hpp"

namespace exactmdp::test {
namespace {

/// The rows of (I - γ P | r). A terminal state keeps the equation V = 0.
using Equations = std::vector<std::vector<Rational>>;

Equations identity_equations(const Model& model) {
  Equations rows(model.state_count(), std::vector<Rational>(model.state_count() + 1));
  for (const State state : model.states()) rows[state][state] = 1;
  return rows;
}

void add_choice(const Model& model, State state, Choice choice, const Rational& weight,
                Equations& rows) {
  if (model.is_terminal(state)) return;
  const Rational discounted_weight = model.discount() * weight;
  for (const auto& [next, probability] : model.transitions(choice)) {
    rows[state][next] -= discounted_weight * probability;
  }
  rows[state].back() += weight * model.reward(choice);
}

std::vector<Rational> solve(Equations rows) {
  const std::size_t size = rows.size();
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t i = 0; i < size; ++i) {
      if (i == pivot || rows[i][pivot].is_zero()) continue;
      const Rational factor = rows[i][pivot] / rows[pivot][pivot];
      for (std::size_t j = pivot + 1; j <= size; ++j) {
        if (!rows[pivot][j].is_zero()) rows[i][j] -= factor * rows[pivot][j];
      }
    }
  }
  std::vector<Rational> solution;
  solution.reserve(size);
  for (std::size_t i = 0; i < size; ++i) solution.push_back(rows[i].back() / rows[i][i]);
  return solution;
}

}  // namespace

std::vector<Policy> all_policies(const Model& model) {
  std::vector<Policy> policies{{}};
  for (const State state : model.states()) {
    std::vector<Policy> longer;
    for (const Policy& policy : policies) {
      for (const Choice choice : model.choices(state))
        longer.emplace_back(policy).push_back(choice);
    }
    policies = std::move(longer);
  }
  return policies;
}

std::vector<Rational> true_value(const Model& model, const StochasticPolicy<Rational>& policy) {
  Equations rows = identity_equations(model);
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      add_choice(model, state, choice, policy.probability[choice], rows);
    }
  }
  return solve(std::move(rows));
}

std::vector<Rational> true_value(const Model& model, const Policy& policy) {
  const Rational certain = 1;
  Equations rows = identity_equations(model);
  for (const State state : model.states()) add_choice(model, state, policy[state], certain, rows);
  return solve(std::move(rows));
}

std::vector<Rational> true_optimum(const Model& model) {
  std::vector<Rational> best;
  for (const Policy& policy : all_policies(model)) {
    if (model.discount() == 1 && trapped_state(model, policy)) continue;
    const std::vector<Rational> value = true_value(model, policy);
    if (best.empty()) best = value;
    for (const State state : model.states()) {
      const bool higher = value[state] > best[state];
      if (higher == (model.objective() == Objective::max)) best[state] = value[state];
    }
  }
  return best;
}

}  // namespace exactmdp::test
