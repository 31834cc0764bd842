#include "exactmdp/generators/book_cases.hpp"

#include <fmt/format.h>

#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {

ModelDraft loop_draft(const Rational& discount) {
  return draft_from("1>0", discount);
}

ModelDraft fork_draft(const Rational& a, const Rational& b, const Rational& discount) {
  return draft_from(fmt::format("{}>1, {}>2; 1>1; -1>2", to_fraction(a), to_fraction(b)), discount);
}

ModelDraft leave_draft(const Rational& a, const Rational& b, const Rational& discount) {
  return draft_from(fmt::format("{}>0, {}>1; 0>1", to_fraction(a), to_fraction(b)), discount);
}

namespace book_cases {

BookCase contraction_optimal(const Rational& discount) {
  return {.draft = loop_draft(discount), .values = {1}};
}

BookCase a_posteriori_bound(const Rational& discount) {
  return {.draft = loop_draft(discount), .harm = discount * horizon(discount)};
}

BookCase greedy_loss_value(const Rational& discount) {
  return {.draft = leave_draft(-2 * discount, 0, discount),
          .values = {1, -1},
          .policy = {0, 0},
          .harm = 2 * discount * horizon(discount)};
}

BookCase greedy_loss_residual(const Rational& discount) {
  return {.draft = fork_draft(0, 0, discount),
          .policy = {1, 0, 0},
          .harm = 2 * discount * horizon(discount)};
}

BookCase epsilon_optimal_stopping(const Rational& discount) {
  return {.draft = fork_draft(-discount, discount, discount),
          .policy = {1, 0, 0},
          .harm = 2 * discount * discount * horizon(discount)};
}

BookCase policy_improvement(const Rational& discount) {
  return {.draft = draft_from("0>end, 1>end, 2>end", discount), .policy = {1}, .harm = 1};
}

BookCase monotonicity() {
  return {.draft = draft_from("0>1; 0>1", fraction(1, 2)), .values = {0, 1}};
}

BookCase constant_shift() {
  return {.draft = draft_from("0>0; 0>0", fraction(1, 2))};
}

BookCase stopping_index() {
  return {.draft = loop_draft(fraction(1, 2)), .harm = 2};
}

BookCase error_below_threshold(const Rational& discount) {
  return a_posteriori_bound(discount);
}

BookCase async_skip() {
  return {.draft = draft_from("1>0; 1>1", fraction(1, 2)), .harm = 2};
}

BookCase in_place_bracket() {
  return {.draft = draft_from("1>0; 1/2>0", fraction(1, 2)), .harm = fraction(1, 2)};
}

BookCase span_stop_in_place() {
  return {.draft = draft_from("1>0; 1/2>0, 2/3>1; 1/2>0, 9/10>2", fraction(1, 2)),
          .policy = {0, 1, 1},
          .harm = fraction(1, 6)};
}

BookCase stable_policy_optimal() {
  return {.draft = fork_draft(0, fraction(3, 2), fraction(1, 2)),
          .policy = {1, 0, 0},
          .harm = fraction(1, 2)};
}

BookCase greedy_improves_with_k() {
  return {.draft = draft_from("-1>0, 0>1; -2>0", fraction(3, 4)),
          .policy = {0, 0},
          .harm = fraction(4, 7)};
}

BookCase same_policy() {
  return {.draft = draft_from("0>1, 1>0; 2>1", fraction(1, 2))};
}

BookCase pi_any_ties() {
  return {.draft = draft_from("0>0, 0>0", fraction(1, 2))};
}

BookCase pi_inexact_evaluation() {
  const Rational lead = power(10, -5);
  return {.draft = leave_draft(1, 20 - lead, fraction(19, 20)), .policy = {1, 0}, .harm = lead};
}

BookCase truncation_cold_start(unsigned sweeps) {
  const Rational lead = 1 / power(2, sweeps + 1);
  return {.draft = leave_draft(1, 2 - lead, fraction(1, 2)), .policy = {1, 0}, .harm = lead};
}

BookCase improvement_undiscounted(bool exit_pays) {
  return {.draft = draft_from(exit_pays ? "0>0, 1>end" : "0>0, -1>end", 1)};
}

BookCase relative_iteration_periodic() {
  return {.draft = draft_from("4>1; 0>0", 1)};
}

}  // namespace book_cases
}  // namespace exactmdp
