#include "exactmdp/generators/book_cases.hpp"

#include <gtest/gtest.h>

#include "exactmdp/dp/bellman.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "tests/support/notation.hpp"

namespace exactmdp::test {
namespace {

/// The audit scales a case by its harm, so a wrong one would leave the trap within the tolerance.
TEST(BookCases, WithAPolicyHaveItsLossAsTheirHarm) {
  using namespace book_cases;
  const Rational discount = fraction(9, 10);
  for (const BookCase& shared :
       {greedy_loss_value(discount), greedy_loss_residual(discount),
        epsilon_optimal_stopping(discount), policy_improvement(discount), span_stop_in_place(),
        stable_policy_optimal(), greedy_improves_with_k(), pi_inexact_evaluation(),
        truncation_cold_start(10)}) {
    const Model model = to_model(shared.draft);
    const std::vector<Extended> value = evaluate(model, policy_from(model, shared.policy));
    const Solution best = solve(model);
    Rational loss;
    for (const State s : model.states())
      loss = max(loss, best.values[s].finite() - value[s].finite());
    EXPECT_EQ(loss, shared.harm);
  }
}

TEST(BookCases, OfTheStoppingCertificateHaveTheErrorAfterOneSweepAsTheirHarm) {
  const BookCase shared = book_cases::a_posteriori_bound(fraction(9, 10));
  const Model model = to_model(shared.draft);
  const std::vector<Rational> swept = optimal_operator(model, std::vector<Rational>(1));
  EXPECT_EQ(solve(model).values[0].finite() - swept[0], shared.harm);
}

}  // namespace
}  // namespace exactmdp::test
