// The algorithms for the average reward, against every stationary policy.
#include <gmock/gmock.h>

#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/dp/average_policy_iteration.hpp"
#include "exactmdp/dp/relative_value_iteration.hpp"
#include "exactmdp/dp/round_iterate.hpp"
#include "exactmdp/generators/models.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "tests/support/laurent.hpp"
#include "tests/support/notation.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

template <class Scalar>
class average : public ::testing::Test {
  WorkingDigits digits_{30};
};
using AverageArithmetics = ::testing::Types<Rational, HighPrecision, double>;
TYPED_TEST_SUITE(average, AverageArithmetics, );

Model draw_average_model() {
  return to_model(*model_drafts({.discounts = {1, fraction(1, 2)}, .largest_exponent = 3}));
}

template <class Scalar>
std::vector<AverageRun<Scalar>> run_both(const Model& exact, const RunOptions<Scalar>& options) {
  const auto model = ModelOver<Scalar>(exact);
  return {relative_value_iteration(model, options), average_policy_iteration(model, options)};
}

/// Whether verify() accepts the run in decimals.
template <class Scalar>
bool is_accepted(const Model& model, const AverageRun<Scalar>& result, const Rational& tolerance) {
  const AverageRun<Rational> exact{{.values = exact_values(result.run.values),
                                    .policy = result.run.policy,
                                    .guarantee = result.run.guarantee},
                                   exact_values(result.relative_values),
                                   result.exact};
  return verify(model, {.criterion = Criterion::average}, round_iterate(model, exact, tolerance))
      .accepted();
}

TEST(gain_terms, are_the_laurent_terms_of_the_policy) {
  check_property([] {
    const Model model = draw_average_model();
    const Policy policy = first_choices(model);
    const auto [gain, bias, next_term] = gain_terms(model, policy);
    RC_ASSERT((LaurentTerms{gain, bias, next_term} == true_terms(model, policy)));
  });
}

TEST(average_policy_iteration, is_exact_in_rationals_on_any_model) {
  check_property([] {
    const Model model = draw_average_model();
    const LaurentTerms optimum = true_optimal_terms(model);
    const auto [run, bias, exact] = average_policy_iteration(model, {.tolerance = 0});
    RC_ASSERT(run.succeeded() && exact.has_value());
    RC_ASSERT(run.values == optimum.gain && bias == optimum.bias);
    RC_ASSERT(true_terms(model, run.policy).gain == optimum.gain);
  });
}

TYPED_TEST(average, guarantees_hold_whatever_the_stop) {
  check_property([] {
    const Model model = draw_average_model();
    const RunOptions<TypeParam> options{.max_iterations = *rc::gen::element(0U, 1U, 2U, 60U)};
    const std::vector<Rational> optimum = true_optimal_terms(model).gain;
    for (const auto& result : run_both(model, options)) {
      const auto& run = result.run;
      const Rational error = sup_distance(exact_values(run.values), optimum);
      const Rational loss = sup_distance(true_terms(model, run.policy).gain, optimum);
      RC_ASSERT(error <= run.guarantee->error_bound && loss <= run.guarantee->policy_loss_bound);
      RC_ASSERT(!run.succeeded() || max(error, loss) <= options.tolerance);
      RC_ASSERT(is_accepted(model, result, options.tolerance));
    }
  });
}

TYPED_TEST(average, both_converge_where_a_state_keeps_being_visited) {
  // Every action leads to state 0 half of the time, so all states have one gain.
  check_property([] {
    const auto size = *rc::gen::inRange<State>(1, 5);
    RowBuilder rows(size);
    for (State state = 0; state < size; ++state) {
      rows.add_state();
      for (const char* action : {"a", "b"}) {
        rows.add_choice(action, *rc::gen::inRange(-9, 10),
                        {{0, fraction(1, 2)}, {*rc::gen::inRange<State>(0, size), fraction(1, 2)}});
      }
    }
    const Model model = std::move(rows).build(1, *rc::gen::element(Objective::max, Objective::min));
    const RunOptions<TypeParam> options;
    for (const auto& result : run_both(model, options)) {
      RC_ASSERT(result.run.succeeded());
      RC_ASSERT(sup_distance(exact_values(result.run.values), true_optimal_terms(model).gain) <=
                options.tolerance);
    }
  });
}

TYPED_TEST(average, periodic_chains_converge_to_the_unscaled_gain) {
  // The second has two recurrent classes with one gain, and the third minimises.
  for (const Model& model :
       {model_from("0>1, 1>0; 6>2; 0>0", fraction(1, 2)), model_from("0>1; 4>0; 2>2, 1>0", 1),
        model_from("3>0, 0>1; 4>0", 1, Objective::min)}) {
    for (const auto& result : run_both<TypeParam>(model, {})) {
      ASSERT_TRUE(result.run.succeeded());
      EXPECT_LE(abs(exact_value(result.run.values[0]) - 2), fraction(1, 1'000'000));
    }
  }
}

TYPED_TEST(average, several_gains_are_proved_only_by_policy_iteration_in_rationals) {
  const Model model = model_from("9>1, 0>1:1/2 + 2:1/2; 1>1; 0>3; 6>2", 1);
  const auto results = run_both<TypeParam>(model, {.max_iterations = 50});
  EXPECT_EQ(results[0].run.stop, Stop::iteration_cap);
  constexpr bool is_exact = std::same_as<TypeParam, Rational>;
  EXPECT_EQ(results[1].run.stop, is_exact ? Stop::converged : Stop::gain_not_bounded);
  EXPECT_EQ(exact_values(results[1].run.values), numbers_from("2 1 3 3"));
}

TYPED_TEST(average, the_cap_is_never_success) {
  for (const auto& result : run_both<TypeParam>(model_from("0>0", 1), {.max_iterations = 0})) {
    EXPECT_EQ(result.run.stop, Stop::iteration_cap);
  }
}

TEST(average_in_doubles, overflow_proves_nothing) {
  for (const auto& result : run_both<double>(model_from("1e400>1; 0>0", 1), {})) {
    EXPECT_EQ(result.run.stop, Stop::precision_exhausted);
    EXPECT_FALSE(result.run.guarantee);
  }
}

TEST(exact_average_solution, refuses_a_policy_that_is_not_optimal) {
  const Model model = model_from("1>0, 2>0", 1);
  const Policy worse = first_choices(model);
  EXPECT_FALSE(exact_average_solution(model, worse, true_terms(model, worse)));
}

}  // namespace
}  // namespace exactmdp::test
