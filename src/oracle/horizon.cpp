#include "oracle/horizon.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/certificate/detail/action_values.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp::oracle {
namespace {

/// About how many bits each step adds to the denominator of an exact value.
double bits_per_step(const Model& model) {
  std::size_t longest = 1;
  for (const Entry& entry : model.table().entries) {
    longest = std::max(longest, bit_count(raw_bottom(model.table().numbers[entry.probability])));
  }
  return static_cast<double>(longest + bit_count(raw_bottom(model.discount())) - 2);
}

void require_room_for(const Model& model, const Question& question, bool keeps_policies,
                      const WorkMonitor& monitor) {
  const auto steps = static_cast<double>(*question.horizon);
  const double states = model.state_count();
  // The checker takes a copy of the policies.
  const double policy_bytes = keeps_policies ? 2 * steps * (states * sizeof(Choice) + 64) : 0;
  if (!monitor.has_room(policy_bytes)) {
    throw LimitError(
        fmt::format("a policy for each of {} steps takes {:.0f} MiB, which passes the memory "
                    "limit; shorten the "
                    "horizon, or raise the limit",
                    *question.horizon, policy_bytes / (1 << 20)));
  }
  // Up to four vectors live at once, each of numerators and denominators.
  if (!question.tolerance)
    monitor.require_room(policy_bytes + states * steps * bits_per_step(model));
}

}  // namespace

Solution solve_horizon(const Model& model, const Question& question, const PolicySequence* played,
                       const WorkMonitor& monitor) {
  const std::uint64_t horizon = *question.horizon;
  require_room_for(model, question, played == nullptr, monitor);
  Solution solution{.policies = std::vector<Policy>(played == nullptr ? horizon : 0)};
  BackwardPass pass{model, question, model.discount(), {}, played == nullptr, played};
  pass.on_step = [&](std::uint64_t step, const Policy& best) {
    monitor.report("stepping back from the end", horizon - step, horizon);
    if (pass.optimises) solution.policies[step] = best;
  };
  std::optional<Stages> stages;
  if (question.tolerance) {
    pass.arithmetic.in_doubles = true;
    stages = run(pass);
    const Rational goal = *question.tolerance / 4;
    if (stages && stages->error > goal) stages.reset();
    pass.arithmetic = decimals_within(goal, horizon);
  }
  if (!stages) stages = run(pass);

  if (pass.optimises) solution.policy = solution.policies.front();
  if (pass.optimises && !question.tolerance)
    solution.greedy = first_greedy_choices(model, question, *stages);
  solution.values = std::move(stages->first);
  // The policies attain the computed values, so they lose at most twice the error. The bounds have
  // room to spare, since a checker's arithmetic has its own error.
  const Rational error = stages->error * fraction(9, 8);
  if (const auto& tolerance = question.tolerance) {
    solution.accuracy = Accuracy::bounded;
    const Rational rounding = round_within(solution.values.edit(), *tolerance);
    solution.error_bound = short_bound(error + 2 * rounding, *tolerance);
    solution.policy_loss_bound = short_bound(2 * error, *tolerance);
  }
  if (question.q_values) {
    set_q_values(solution, action_values(model, question, stages->second, std::nullopt), error,
                 question);
  }
  return solution;
}

void set_q_values(Solution& solution, std::vector<Extended> q_values, const Rational& error,
                  const Question& question) {
  if (const auto& tolerance = question.tolerance) {
    solution.q_error_bound =
        short_bound(error + 2 * round_within(q_values, *tolerance), *tolerance);
  }
  solution.q_values = std::move(q_values);
}

}  // namespace exactmdp::oracle
