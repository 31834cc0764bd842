#include "oracle/q_values.hpp"

#include <utility>

#include "exactmdp/certificate/detail/action_values.hpp"
#include "oracle/digits.hpp"

namespace exactmdp::oracle {

bool set_q_values(Solution& solution, const Model& model, const Question& question,
                  const PackedValues& ahead, const Rational& error, Balls balls,
                  const WorkMonitor& monitor) {
  const Rational& discount = model.discount();
  // The bound has room to spare, since a checker's arithmetic has its own error.
  const auto bound_after = [&](const Rational& rounding) {
    return short_bound(error + 2 * rounding, *question.tolerance);
  };
  if (question.tolerance && !balls.empty()) {
    // Any other Q-value has the digits of the largest value, which is one of them.
    if (question.target && question.keeps_digits) {
      balls = enclosed_action_values(model, question, discount, std::move(balls));
      if (!KeptDigits(balls, question).are_kept(balls)) return false;
    }
    std::optional<Rounded> q = round_balls(
        enclosed_action_values(model, question, discount, ahead.enclosures()), question);
    if (q && bound_after(q->error) <= *question.tolerance) {
      solution.q_values = std::move(q->numbers);
      solution.q_error_bound = bound_after(q->error);
      return true;
    }
    monitor.announce_exact_rows(model);
  }
  std::vector<Extended> q =
      action_values(model, question, discount, ahead, solution.laurent_terms());
  if (question.tolerance) solution.q_error_bound = bound_after(round_within(q, question));
  solution.q_values = std::move(q);
  return true;
}

}  // namespace exactmdp::oracle
