#include <algorithm>
#include <cmath>
#include <vector>

#include <gtest/gtest.h>
#include <exactmdp/exactmdp.hpp>
#include <exactmdp/testing/matchers.hpp>

namespace {

// Your steps, which know nothing of exactmdp.

using Values = std::vector<double>;
using Policy = std::vector<std::size_t>;
struct Action {
  double reward;
  Values next;  // The probability of each state.
};
struct Mdp {
  double discount;
  std::vector<std::vector<Action>> actions;  // By state.
};

double q_value(const Mdp& mdp, const Action& action, const Values& v) {
  double future = 0;
  for (std::size_t t = 0; t < v.size(); ++t) future += action.next[t] * v[t];
  return action.reward + mdp.discount * future;
}

Policy greedy(const Mdp& mdp, const Values& v) {
  const auto worth = [&](const Action& action) { return q_value(mdp, action, v); };
  Policy policy;
  for (const auto& actions : mdp.actions)
    policy.push_back(std::ranges::max_element(actions, {}, worth) - actions.begin());
  return policy;
}

Values backup(const Mdp& mdp, const Policy& policy, const Values& v) {
  Values next(v.size());
  for (std::size_t s = 0; s < v.size(); ++s) next[s] = q_value(mdp, mdp.actions[s][policy[s]], v);
  return next;
}

bool may_stop(const Mdp& mdp, const Values& v, const Values& next, double epsilon) {
  double change = 0;
  for (std::size_t s = 0; s < v.size(); ++s) change = std::max(change, std::abs(next[s] - v[s]));
  return 2 * mdp.discount * change < epsilon * (1 - mdp.discount);
}

Values evaluate(const Mdp& mdp, const Policy& policy) {
  for (Values v(policy.size());;) {
    Values next = backup(mdp, policy, v);
    if (may_stop(mdp, v, next, 1e-6 * (1 - mdp.discount))) return next;
    v = next;
  }
}

// The adapter.

using exactmdp::Model;

Mdp mdp_of(const Model& model) {
  using exactmdp::nearest;
  Mdp mdp{nearest<double>(model.discount()), {}};
  for (const exactmdp::State state : model.states()) {
    std::vector<Action>& actions = mdp.actions.emplace_back();
    for (const exactmdp::Choice choice : model.choices(state)) {
      actions.push_back({nearest<double>(model.reward(choice)), Values(model.state_count())});
      for (const auto& [next, probability] : model.transitions(choice))
        actions.back().next[next] = nearest<double>(probability);
    }
  }
  return mdp;
}

// The tests.

TEST(FiveTheorems, ContractionAndMonotonicity) {
  const auto step = [](const Model& model, const Values& v) {
    const Mdp mdp = mdp_of(model);
    return backup(mdp, greedy(mdp, v), v);
  };
  EXPECT_THAT(step, exactmdp::Obeys(exactmdp::Law::contraction));
  EXPECT_THAT(step, exactmdp::Obeys(exactmdp::Law::monotonicity));
  EXPECT_THAT(step, exactmdp::PassesBackupAudit());
}

TEST(FiveTheorems, GreedyBound) {
  const auto step = [](const Model& model, const Values& v) { return greedy(mdp_of(model), v); };
  EXPECT_THAT(step, exactmdp::PassesGreedyAudit());
}

TEST(FiveTheorems, StoppingCertificate) {
  const auto step = [](const Model& model, const Values& v, const Values& next, double epsilon) {
    return may_stop(mdp_of(model), v, next, epsilon);
  };
  EXPECT_THAT(step, exactmdp::PassesStoppingAudit());
}

TEST(FiveTheorems, PolicyImprovement) {
  const auto step = [](const Model& model, const Policy& policy) {
    const Mdp mdp = mdp_of(model);
    return greedy(mdp, evaluate(mdp, policy));
  };
  EXPECT_THAT(step, exactmdp::PassesImprovementAudit());
}

}  // namespace
