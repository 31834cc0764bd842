/// \file
/// Solvers in double precision as people write them: correct, or with one realistic fault.
#pragma once

#include "exactmdp/audit/audit.hpp"

namespace exactmdp::test {

/// The algorithm of a solver.
enum class Method {
  value_iteration,
  gauss_seidel,
  span_stop,  // It also claims the bounds at which it aims.
  policy_iteration,
  relative_value_iteration,
  backward_induction,
};

/// What is wrong with it.
enum class Bug {
  none,
  // In reading the model.
  repeated_outcome_overwrites,
  last_reward_wins,
  prunes_rare_outcomes,
  skips_last_action,
  room_for_16_actions,
  ignores_discount,
  ignores_objective,
  ended_episode_stays,
  missing_action_pays_zero,
  // In the backup.
  max_starts_at_zero,
  discounts_the_reward,
  single_precision,
  // In stopping.
  cap_of_250_sweeps,
  cap_of_10000_sweeps,
  change_below_tolerance,
  relative_change,
  change_without_abs,
  change_of_last_state,
  stops_on_stable_policy,
  divides_by_discount,
  span_without_offset,
  span_in_place,
  span_in_place_policy_alone,  // It gives the search no values to steer by.
  cap_of_20_policies,
  evaluates_by_100_sweeps,
  // In the answer.
  close_counts_as_tie,
  policy_from_rewards,
  six_significant_digits,
  actions_sorted_as_text,
  claims_a_tiny_error,  // 1e-30, where its error is near 1e-7.
  // In Q-values.
  q_counts_reward_twice,
  q_is_advantage,
  q_of_best_action_alone,
  // In the average reward.
  no_aperiodicity_transform,
  transform_not_undone,
  cap_of_100_sweeps,
  one_gain_for_all_states,  // Relative value iteration as it should be, but on any model.
  // Over a horizon.
  one_step_short,
  policies_reversed,
  first_policy_throughout,
};

/// A solver that aims at a tolerance of 1e-6. It reads the outcomes as they are listed.
class ZooSolver : public Driver {
 public:
  ZooSolver(Method method, Bug bug) : method_(method), bug_(bug) {}

  Answer ask(const PosedModel& posed, Seconds timeout,
             const std::function<void()>& while_waiting) override;

 private:
  Method method_;
  Bug bug_;
};

}  // namespace exactmdp::test
