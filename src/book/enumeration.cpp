#include "exactmdp/book/enumeration.hpp"

#include <utility>

namespace exactmdp::book {
namespace {

/// The rows of (I - γ P | r). A terminal state keeps the equation V = 0.
using Equations = std::vector<std::vector<Rational>>;

/// For the policy whose probabilities are `weight(state, choice)`.
Equations equations_of(const Model& model, const auto& weight) {
  Equations rows(model.state_count(), std::vector<Rational>(model.state_count() + 1));
  for (const State state : model.states()) {
    rows[state][state] = 1;
    for (const Choice choice : model.choices(state)) {
      const auto& share = weight(state, choice);
      if (share == 0 || model.is_terminal(state)) continue;
      const Rational discounted_share = model.discount() * share;
      for (const auto& [next, probability] : model.transitions(choice))
        rows[state][next] -= discounted_share * probability;
      rows[state].back() += share * model.reward(choice);
    }
  }
  return rows;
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

/// A proper policy of `allowed(state, choice)` choices, if there is one. Each state takes a choice
/// that may lead to a state which is already known to end.
std::optional<Policy> ending_policy(const Model& model, const auto& allowed) {
  Policy policy = first_choices(model);
  std::vector<bool> ends(model.state_count());
  for (const State state : model.states()) ends[state] = model.is_terminal(state);
  for (bool grew = true; std::exchange(grew, false);) {
    for (const State state : model.states()) {
      for (const Choice choice : model.choices(state)) {
        for (const auto& [next, probability] : model.transitions(choice)) {
          if (ends[state] || !ends[next] || !allowed(state, choice)) continue;
          ends[state] = grew = true;
          policy[state] = choice;
        }
      }
    }
  }
  return ends == std::vector<bool>(ends.size(), true) ? std::optional(policy) : std::nullopt;
}

bool is_better(const Model& model, const Rational& a, const Rational& b) {
  return model.objective() == Objective::max ? a > b : a < b;
}

Rational look_ahead(const Model& model, Choice choice, const std::vector<Rational>& value) {
  Rational mean;
  for (const auto& [next, probability] : model.transitions(choice))
    mean += probability * value[next];
  return model.reward(choice) + model.discount() * mean;
}

bool has_few_policies(const Model& model) {
  std::size_t count = 1;
  for (const State state : model.states()) {
    count *= model.choices(state).size();
    if (count > 256) return false;
  }
  return true;
}

}  // namespace

bool always_ends(const Model& model, const Policy& policy) {
  return ending_policy(model, [&](State s, Choice a) { return a == policy[s]; }).has_value();
}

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
  return solve(equations_of(model, [&](State, Choice a) { return policy.probability[a]; }));
}

std::vector<Rational> true_value(const Model& model, const Policy& policy) {
  return solve(equations_of(model, [&](State s, Choice a) { return a == policy[s] ? 1 : 0; }));
}

std::vector<Rational> enumerated_optimum(const Model& model) {
  std::vector<Rational> best;
  for (const Policy& policy : all_policies(model)) {
    if (model.discount() == 1 && !always_ends(model, policy)) continue;
    const std::vector<Rational> value = true_value(model, policy);
    if (best.empty()) best = value;
    for (const State state : model.states()) {
      if (is_better(model, value[state], best[state])) best[state] = value[state];
    }
  }
  return best;
}

// How the policy is found does not matter. If V = TV, then T_π V is no better than V for any π, and
// so neither is the limit of T_π^k V, which is V^π.
std::optional<std::vector<Rational>> certified_optimum(const Model& model) {
  const bool undiscounted = model.discount() == 1;
  std::optional<Policy> policy = first_choices(model);
  if (undiscounted) policy = ending_policy(model, [](State, Choice) { return true; });
  while (policy && (!undiscounted || always_ends(model, *policy))) {
    std::vector<Rational> value = true_value(model, *policy);
    std::vector<Rational> best;
    for (const State state : model.states()) {
      best.push_back(look_ahead(model, (*policy)[state], value));
      for (const Choice choice : model.choices(state)) {
        const Rational q = look_ahead(model, choice, value);
        if (!is_better(model, q, best.back())) continue;
        best.back() = q;
        (*policy)[state] = choice;
      }
    }
    if (best == value) return value;
  }
  return std::nullopt;
}

std::vector<Rational> true_optimum(const Model& model) {
  auto certified = has_few_policies(model) ? std::nullopt : certified_optimum(model);
  return certified ? *std::move(certified) : enumerated_optimum(model);
}

}  // namespace exactmdp::book
