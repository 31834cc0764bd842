#include "oracle/intervals/gains.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "oracle/intervals/steps.hpp"
#include "oracle/numeric/krylov.hpp"
#include "oracle/numeric/part_iteration.hpp"

namespace exactmdp::oracle {

GainSolver::GainSolver(const Problem& problem, const Quotient& quotient, Doubles rewards,
                       Offsets& potentials)
    : problem_(problem),
      quotient_(quotient),
      rewards_(std::move(rewards)),
      potentials_(potentials),
      builder_(problem.model, problem.graph, quotient) {}

// Let d be the best values at the discount 1 - f, for the rewards A - g, where A are the advantages
// of the potentials h and g is any number. Then T(h + d) - (h + d) is about g + f d. So each round
// narrows the range by about f times the steps that the chain takes to mix. A poor policy can take
// very many, so f falls step by step.
GainRange GainSolver::bound(States members,
                            const std::function<bool(const GainRange&)>& is_enough) {
  constexpr double last_one_minus_discount = 0x1p-38;
  GainRange range{};
  std::optional<double> gain;
  std::vector<double>& h = potentials_.near;
  for (const double one_minus_discount : {0x1p-10, 0x1p-20, 0x1p-30, last_one_minus_discount}) {
    PartIteration iteration(
        builder_.build(members, one_minus_discount, [&](Choice c) { return rewards_[c]; }),
        problem_.monitor);
    const Part& part = iteration.part();
    Doubles advantages(part.choices.size());
    range = measure(part, advantages);
    if (gain) iteration.start_from(iteration.policy());
    gain = gain.value_or((range.low + range.high) / 2);
    const double least_progress = one_minus_discount == last_one_minus_discount ? 2 : 64;
    for (double before = HUGE_VAL; range.high - range.low < before / least_progress;) {
      if (is_enough(range) || part.size() == 1) return range;
      before = range.high - range.low;
      for (double& advantage : advantages) advantage -= *gain;
      const auto d = iteration.solve(advantages, Doubles(part.size(), before * 1e-6));
      if (!d) break;
      *gain += one_minus_discount * d->back();
      for (const std::uint32_t node : part.nodes()) h[part.states[node]] += (*d)[node] - d->back();
      for (const State state : members) h[state] = h[quotient_.representative[state]];
      range = measure(part, advantages);
    }
  }
  return range;
}

/// No option's advantage is above the range, and each node has one that is not below it.
GainRange GainSolver::measure(const Part& part, Doubles& advantages) const {
  const std::vector<double>& h = potentials_.near;
  GainRange range{HUGE_VAL, -HUGE_VAL, std::vector<Choice>(part.size())};
  for (const std::uint32_t node : part.nodes()) {
    double best = -HUGE_VAL;
    for (const std::uint32_t option : part.options(node)) {
      const Choice choice = part.choices[option];
      const Ball sum =
          problem_.advantage(quotient_, choice, rewards_[choice], h, h[part.states[node]]);
      if (!std::isfinite(sum.radius)) return {-HUGE_VAL, HUGE_VAL, {}};
      advantages[option] = sum.center;
      range.high = std::max(range.high, sum.center + 4 * sum.radius);
      if (sum.center - 4 * sum.radius <= best) continue;
      best = sum.center - 4 * sum.radius;
      range.choices[node] = choice;
    }
    range.low = std::min(range.low, best);
  }
  return range;
}

Rational GainSolver::solve_exactly(States members, Policy& policy) {
  problem_.monitor.announce_exact_work(members.size(),
                                       "floating point cannot tell what a loop earns per step");
  const Solution exact = solve_part_exactly(problem_, members, Criterion::average,
                                            [&](Choice c) { return quotient_.uses(c); }, {});
  for (std::size_t i = 0; i < members.size(); ++i) {
    potentials_.set(members[i], exact.laurent_terms()->bias[i], 1);
    policy[members[i]] = exact.policy[i];
  }
  return exact.laurent_terms()->gain.front();
}

void extend_potentials(const Problem& problem, const StateSet& settled, Solution& solution) {
  const Model& model = problem.model;
  const Policy& policy = solution.policy;
  const ChoiceSet taken = problem.graph.choices_where(
      [&](State state, Choice choice) { return !settled[state] && choice == policy[state]; });
  if (!has_any(taken)) return;
  PackedValues potentials = solution.relative_values().value();
  const std::vector<double> gain = solution.values.nearest_doubles();
  std::vector<double> h = potentials.nearest_doubles();
  const Quotient quotient = plain_quotient(model, taken);
  PartBuilder builder(model, problem.graph, quotient);
  const auto payoff = [&](Choice choice) {
    double sum = problem.rows.rewards[choice] - gain[problem.graph.owner(choice)];
    problem.rows.for_each(choice, [&](State next, double p) { sum += p * h[next]; });
    return sum;
  };
  const Components components = ComponentSearch(model).under(taken);
  for (const States members : components.each()) {
    if (settled[members.front()]) continue;
    for (const State state : members) h[state] = 0;
    const Part part = builder.build(members, 0, payoff);
    Doubles payoffs(part.size());
    for (const std::uint32_t node : part.nodes())
      payoffs[node] = part.scales[node] * payoff(part.choices[node]);
    const Doubles x =
        solve_chain(part, payoffs, Unknowns::values, problem.monitor).value_or(payoffs);
    for (const std::uint32_t node : part.nodes())
      h[part.states[node]] = std::isfinite(x[node]) ? x[node] : 0;
  }
  if (potentials.doubles() != nullptr) {
    potentials = PackedValues::of_doubles(std::move(h));
  } else {
    for (const State state : model.states()) {
      if (!settled[state]) potentials[state] = meaning_of(h[state]);
    }
  }
  std::get<Intervals>(solution.certificate).potentials = std::move(potentials);
}

}  // namespace exactmdp::oracle
