#include "exactmdp/dp/average_run.hpp"

#include <algorithm>

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {

Guarantee gain_guarantee(const Model& model, const std::vector<Rational>& gains,
                         const std::vector<Rational>& relative_values, const Policy& policy) {
  const DefaultFloatEnvironment environment;
  const GainBounds proved = proved_gain_bounds(model, packed(relative_values), policy);
  return {.error_bound =
              std::max<Rational>(largest(gains) - proved.lower, proved.upper - smallest(gains)),
          .policy_loss_bound = proved.policy_loss_bound};
}

std::optional<Solution> exact_average_solution(const Model& model, const Policy& policy,
                                               const LaurentTerms& terms) {
  const DefaultFloatEnvironment environment;
  const auto& [g, h, w] = terms;
  Solution solution{
      .values = packed(g), .policy = policy, .certificate = terms, .criterion = Criterion::average};
  for (const State state : model.states()) {
    std::vector<Choice>& greedy = solution.greedy.emplace_back();
    for (const Choice choice : model.choices(state)) {
      if (expected_value(model, choice, g) == g[state] &&
          model.reward(choice) + expected_value(model, choice, h) == g[state] + h[state]) {
        greedy.push_back(choice);
      }
    }
  }
  if (!verify(model, {.criterion = Criterion::average}, solution).accepted()) return std::nullopt;
  return solution;
}

}  // namespace exactmdp
