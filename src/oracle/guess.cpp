#include "guess.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>
#include <vector>

#include "approximate.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/number/scalar.hpp"
#include "float_system.hpp"

namespace exactmdp::oracle {
namespace {

/// Near enough to 1 to rank policies as discount 1 does, and far enough for doubles to see it.
constexpr double highest_guessed_discount = 1 - 0x1p-26;
/// A relative difference that rounding can explain.
constexpr double rounding_noise = 0x1p-46;

/// Policy iteration in doubles, with Gauss-Seidel sweeps as its improvement step.
class Guesser {
 public:
  Guesser(const Model& model, BlockFinder& graph, const WorkMonitor& monitor)
      : model_(model),
        graph_(graph),
        monitor_(monitor),
        discount_(std::min(nearest<double>(model.discount()), highest_guessed_discount)),
        sign_(model.objective() == Objective::max ? 1 : -1),
        numbers_(nearest_values<double>(model.exact_rows().numbers)),
        values_(model.state_count()),
        policy_(first_choices(model)) {}

  /// Guesses for a component whose successors are done.
  void settle(States component) {
    if (component.size() == 1) {
      back_up(component.front());
      return;
    }
    // Rounding can make ties take turns for ever, so rounds that gain nothing are counted.
    constexpr int most_rounds = 1000;
    constexpr int most_idle_rounds = 8;
    improve(component);
    for (int round = 0, idle = 0; round < most_rounds && idle < most_idle_rounds; ++round) {
      monitor_.report("guessing the policy", round);
      const Components chain = graph_.components(component, policy_);
      for (const States part : chain.each()) evaluate(part);
      const double before = total(component);
      if (!improve(component)) return;
      if (!is_clearly_better(total(component), before)) ++idle;
    }
  }

  [[nodiscard]] Policy policy() && { return std::move(policy_); }

 private:
  [[nodiscard]] bool is_clearly_better(double a, double b) const {
    return sign_ * (a - b) > rounding_noise * std::abs(b);
  }

  [[nodiscard]] double total(States states) const {
    double sum = 0;
    for (const State state : states) sum += values_[state];
    return sum;
  }

  /// The value of repeating a choice until it leaves its state.
  [[nodiscard]] double worth(State state, Choice choice) const {
    double ahead = 0;
    double stay = 0;
    for (const auto [next, probability] : model_.exact_rows().row(choice)) {
      if (next == state) {
        stay = numbers_[probability];
      } else {
        ahead += numbers_[probability] * values_[next];
      }
    }
    return (numbers_[model_.exact_rows().rewards[choice]] + discount_ * ahead) /
           (1 - discount_ * stay);
  }

  /// Gives a state its best choice and that choice's worth. Returns whether the choice changed.
  bool back_up(State state) {
    const Choice current = policy_[state];
    values_[state] = worth(state, current);
    for (const Choice choice : model_.choices(state)) {
      if (choice == current) continue;
      const double candidate = worth(state, choice);
      if (!is_clearly_better(candidate, values_[state])) continue;
      values_[state] = candidate;
      policy_[state] = choice;
    }
    return policy_[state] != current;
  }

  /// Sweeps in both directions, so that news runs along a whole corridor at once.
  /// Returns whether any choice changed.
  bool improve(States component) {
    constexpr int most_passes = 16;
    for (int pass = 0; pass < most_passes; ++pass) {
      bool changed = false;
      for (const State state : component) changed |= back_up(state);
      for (const State state : std::views::reverse(component)) changed |= back_up(state);
      if (!changed) return pass > 0;
    }
    return true;
  }

  /// Evaluates one component of the policy's chain. If doubles cannot, its values stay.
  void evaluate(States part) {
    if (part.size() == 1) {
      values_[part.front()] = worth(part.front(), policy_[part.front()]);
      return;
    }
    const Block block = graph_.block(part, policy_);
    std::vector<double> before;
    before.reserve(block.states.size());
    for (const State state : block.states) before.push_back(std::exchange(values_[state], 0));
    std::vector<double> b;
    std::vector<double> scale;
    for (const State state : block.states) {
      const double* stay = staying(model_.exact_rows(), state, policy_[state], numbers_);
      scale.push_back(stay != nullptr ? discount_ / (1 - discount_ * *stay) : discount_);
      b.push_back(worth(state, policy_[state]));
    }
    SparseRows<double> m = block.moves.map([&](std::uint32_t row, NumberId probability) {
      return scale[row] * numbers_[probability];
    });

    const auto x = solve_once(std::move(m), std::move(b), block.width, monitor_).value_or(before);
    for (std::size_t row = 0; row < x.size(); ++row) values_[block.states[row]] = x[row];
  }

  const Model& model_;
  BlockFinder& graph_;
  const WorkMonitor& monitor_;
  double discount_;
  double sign_;
  std::vector<double> numbers_;
  std::vector<double> values_;
  Policy policy_;
};

}  // namespace

Policy guess_policy(const Model& model, BlockFinder& graph, const Components& components,
                    const WorkMonitor& monitor) {
  if (model.choice_count() == model.state_count()) return first_choices(model);
  Guesser guesser(model, graph, monitor);
  for (const States component : components.each()) guesser.settle(component);
  return std::move(guesser).policy();
}

State guess_busiest_state(const Model& model, const Block& block) {
  const SparseRows<double> moves = block.moves.map([&](std::uint32_t, NumberId probability) {
    return approximate(model.exact_rows().numbers[probability]);
  });
  // Lets an even mass flow along the moves, half at a time so that it cannot circle for ever.
  constexpr int passes = 200;
  std::vector<double> mass(moves.size(), 1);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::uint32_t row = 0; row < moves.size(); ++row) {
      const double moving = mass[row] / 2;
      for (const auto& [column, probability] : moves[row]) {
        mass[column] += moving * probability;
        mass[row] -= moving * probability;
      }
    }
  }
  return block.states[std::ranges::max_element(mass) - mass.begin()];
}

}  // namespace exactmdp::oracle
