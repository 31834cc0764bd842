// Bounds on the gain where it is the same in all states.
#include <cmath>
#include <utility>

#include "exactmdp/certificate/detail/residuals.hpp"
#include "oracle/intervals/steps.hpp"
#include "oracle/numeric/float_iteration.hpp"

namespace exactmdp::oracle {

std::optional<Solution> solve_constant_gain(const Model& model, const Question& question,
                                            const WorkMonitor& monitor) {
  if (has_any(model.shape().terminal)) return std::nullopt;
  const SharedArray<double> rewards = moderate_rewards(model);
  Policy policy = first_choices(model);
  FloatIteration iteration(model, policy, monitor);
  // A small gain needs all the digits that doubles have.
  for (const double goal : {nearest<double>(*question.tolerance) / 32, 0.0}) {
    const std::optional<Doubles> relative = iteration.solve(rewards, goal);
    if (!relative) return std::nullopt;
    const auto turned = [&](auto numbers) {
      for (double& x : numbers) x = direction(model) * x + 0;  // No zero has a sign.
      return PackedValues::of_doubles(std::move(numbers));
    };
    PackedValues potentials = turned(std::vector(relative->begin(), relative->end()));
    const std::optional<Residuals> residuals = enclosed_residuals(model, potentials, policy);
    if (!residuals) return std::nullopt;
    // The checker's own rounding needs some room.
    const Rational room = (residuals->highest - residuals->lowest_taken) / 4;
    const auto constant = [&](const Rational& gain, double outwards) {
      const double end = std::nextafter(nearest<double>(gain), outwards);
      return turned(std::vector(model.state_count(), end));
    };
    Intervals intervals{constant(residuals->lowest_taken - room, -HUGE_VAL),
                        constant(residuals->highest + room, HUGE_VAL), std::move(potentials)};
    if (direction(model) < 0) std::swap(intervals.lower, intervals.upper);
    std::optional<Solution> solution = solution_within(std::move(intervals), policy, question);
    if (solution && meets_tolerance(*solution, question)) return solution;
  }
  return std::nullopt;
}

}  // namespace exactmdp::oracle
