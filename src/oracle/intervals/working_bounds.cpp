#include "oracle/intervals/working_bounds.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <optional>
#include <utility>

#include "oracle/digits.hpp"

namespace exactmdp::oracle {
namespace {

bool add_correction(const EndSolver& solver, States members, const Part& part,
                    const std::optional<Doubles>& correction) {
  if (!correction) return false;
  std::vector<double>& x = solver.end.values.near;
  for (const std::uint32_t node : part.nodes()) x[part.states[node]] += (*correction)[node];
  for (const State state : members) x[state] = x[solver.quotient.representative[state]];
  return true;
}

}  // namespace

Ball EndSolver::advantage(Choice choice, double own) const {
  if (!quotient.free_moves[choice])
    return problem.advantage(quotient, choice, bounds.rewards[choice], end.values.near, own);
  return Ball::around(end.staying[problem.graph.owner(choice)]) - Ball::around(own);
}

bool EndSolver::guess(States members, PartIteration& iteration) const {
  const Part& part = iteration.part();
  Doubles rewards = part.by_option([&](Choice choice) { return advantage(choice, 0).center; });
  return add_correction(
      *this, members, part,
      iteration.solve(std::move(rewards), Doubles(part.size(), bounds.least_margin)));
}

// The correction is the solution for the advantages, each moved towards the end's side by a margin
// that covers its rounding and what the iteration may leave.
bool EndSolver::make_inductive(States members, PartIteration& iteration, double limit) const {
  constexpr int most_rounds = 12;
  const Part& part = iteration.part();
  std::optional<Doubles> correction;
  for (int round = 0; round < most_rounds; ++round) {
    Doubles rewards(part.choices.size(), -HUGE_VAL);
    Doubles goals(part.size());
    std::atomic<bool> holds = true;
    std::atomic<bool> is_tight = true;
    const auto examine = [&](std::uint32_t node) {
      const double own = end.values.near[part.states[node]];
      const std::uint32_t taken = iteration.policy()[node];
      const Ball of_taken = advantage(part.choices[taken], own);
      const double goal = goals[node] =
          of_taken.radius * part.scales[taken] / 2 + 0x1p-53 * std::abs(own) + bounds.least_margin;
      for (const std::uint32_t option : part.options(node)) {
        if (end.side < 0 && option != taken) continue;
        const Ball sum = option == taken ? of_taken : advantage(part.choices[option], own);
        if (holds && !(end.side * sum.center + sum.radius <= 0)) holds = false;
        rewards[option] =
            sum.center + end.side * (1.25 * sum.radius + 2 * goal / part.scales[option]);
      }
      // After a small correction, only ties and rounding can leave more than the margin.
      const bool is_close = std::abs(rewards[taken]) * part.scales[taken] <= 8 * goal ||
                            (correction && 0x1p-40 * std::abs((*correction)[node]) <= goal);
      if (is_tight && !is_close) is_tight = false;
    };
    part.slices(8).for_each([&](Slice nodes) { std::ranges::for_each(nodes.each(), examine); });
    if (holds && (is_tight || round >= most_rounds / 2)) return true;
    correction = iteration.solve(std::move(rewards), std::move(goals), limit);
    if (!add_correction(*this, members, part, correction)) return false;
  }
  return false;
}

bool EndSolver::holds_when_rounded(States members, const End& attained) const {
  std::vector<double>& x = end.values.near;
  Extent extent;
  for (const State state : members) extent.add(attained.values.near[state]);
  const double room = 0x1p-32 * extent.size();
  for (const State state : members)
    x[state] =
        short_between(attained.values.near[state] - room, attained.values.near[state] + room);

  std::vector<Choice> undecided;
  for (const State state : members) {
    for (const Choice choice : problem.model.choices(state)) {
      if (!quotient.options[choice]) continue;
      const Ball sum = advantage(choice, x[state]);
      if (!(sum.lower() <= 0) || (quotient.free_moves[choice] && sum.center > 0)) return false;
      if (sum.upper() > 0 && !quotient.free_moves[choice]) undecided.push_back(choice);
    }
  }
  problem.monitor.announce_exact_rows(problem.model);
  const ExactBackup backup(problem.model, problem.model.discount(), problem.sums_rewards());
  const auto exact = [&](State state) { return end.values.as_rounded(state); };
  constexpr std::size_t work_per_choice = 256;
  std::atomic<bool> holds = true;
  Slices(undecided.size(), work_per_choice * undecided.size()).for_each([&](Slice slice) {
    for (const Choice choice : std::span(undecided).subspan(slice.begin, slice.end - slice.begin)) {
      const State state = problem.graph.owner(choice);
      if (holds && backup.advantage(state, choice, exact).sign() == direction(problem.model))
        holds = false;
    }
  });
  return holds;
}

}  // namespace exactmdp::oracle
