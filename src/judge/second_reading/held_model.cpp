#include "judge/second_reading/held_model.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exactmdp/model/detail/exact_rows_builder.hpp"

namespace exactmdp {

HeldModel::HeldModel(Model model, StateSet relevant)
    : model_(std::move(model)), relevant_(std::move(relevant)) {}

Rational HeldModel::discount() const {
  return binary_value(model_.discount(), model_.discount_binary());
}

bool HeldModel::is_finite() const {
  const auto are_finite = [](std::span<const double> numbers) {
    return std::ranges::all_of(numbers, exactmdp::is_finite<double>);
  };
  const WrittenRows* rows = model_.written();
  return are_finite(model_.doubles().rewards) &&
         (rows == nullptr || rows->outcome_rewards.empty() ||
          are_finite(rows->outcome_rewards.numbers->doubles));
}

/// Otherwise a solver holds the doubles of the exact row.
bool HeldModel::is_as_written(Choice choice) const {
  const WrittenRows* rows = model_.written();
  if (rows == nullptr || rows->repair != RowRepair::normalize) return rows != nullptr;
  static const double largest_miss = nearest<double>(coarsest_rounding()) - 1e-9;
  double total = 0;
  for (const std::uint32_t entry : rows->entries(rows->row_of(choice)))
    total += rows->probabilities[entry];
  return std::abs(total - 1) <= largest_miss;
}

/// Calls `visit(next, probability, reward)` for each possible outcome.
void HeldModel::for_each(State state, Choice choice, const auto& visit) const {
  if (!relevant_[state]) return visit(state, 1.0, 0.0);
  if (!is_as_written(choice))
    return model_.doubles().for_each(choice, [&](State next, double p) { visit(next, p, 0.0); });
  const WrittenRows& rows = *model_.written();
  for (const std::uint32_t entry : rows.entries(rows.row_of(choice))) {
    const double p = rows.probabilities.held(entry);
    if (p > 0)
      visit(rows.next[entry], p,
            rows.outcome_rewards.empty() ? 0 : rows.outcome_rewards.held(entry));
  }
}

double HeldModel::sum(State state, Choice choice) const {
  double total = 0;
  for_each(state, choice, [&](State, double p, double) { total += p; });
  return total;
}

/// As a Rational or in a Ball. A double stands for itself here.
template <class Number>
Number HeldModel::reward(State state, Choice choice) const {
  if (!relevant_[state]) return {};
  if (!is_as_written(choice)) return Number{model_.doubles().rewards[choice]};
  const WrittenRows& rows = *model_.written();
  Number total{rows.rewards.empty() ? 0 : rows.rewards.held(choice)};
  for_each(state, choice, [&](State, double p, double paid) {
    if (paid != 0) total = total + Number{p} * Number{paid};
  });
  const auto excess = rows.unrepaired_excess.find(choice);
  if (excess == rows.unrepaired_excess.end()) return total;
  if constexpr (std::same_as<Number, Ball>) {
    return total + Ball::around(excess->second);
  } else {
    return total + excess->second;
  }
}

Action HeldModel::action(State state, Choice choice) const {
  Action held{.name = model_.action_name(choice), .reward = reward<Rational>(state, choice)};
  for_each(state, choice, [&](State next, double p, double) {
    held.successors.push_back({next, exact_value(p)});
  });
  return held;
}

double HeldModel::drift(State state, Choice choice) const {
  if (!relevant_[state]) return 0;
  const WrittenRows* rows = model_.written();
  bool has_single = model_.discount_binary() == Binary::float32;
  double earlier = 0;
  if (rows != nullptr) {
    has_single = has_single || (!rows->rewards.empty() && rows->rewards.is_single(choice));
    for (const std::uint32_t entry : rows->entries(rows->row_of(choice))) {
      has_single = has_single || rows->probabilities.is_single(entry) ||
                   (!rows->outcome_rewards.empty() && rows->outcome_rewards.is_single(entry));
    }
    if (rows->unrepaired_excess.contains(choice))
      earlier = nearest<double>(rows->earlier_adjustments.largest_change);
  }
  return std::abs(sum(state, choice) - 1) + earlier + 2 * (has_single ? 0x1p-24 : unit_roundoff);
}

double HeldModel::outcome_reward_size(Choice choice) const {
  const WrittenRows* rows = model_.written();
  double size = 0;
  if (rows == nullptr || rows->outcome_rewards.empty()) return size;
  for (const std::uint32_t entry : rows->entries(choice))
    size = std::max(size, std::abs(rows->probabilities[entry] * rows->outcome_rewards[entry]));
  return size;
}

double HeldModel::sum_above_all() const {
  double largest = 1;
  for (const State state : model_.states()) {
    for (const Choice choice : model_.choices(state)) {
      const auto length = static_cast<double>(model_.doubles().successors(choice).size());
      largest = std::max(largest, sum(state, choice) * (1 + 8 * (length + 2) * unit_roundoff));
    }
  }
  return largest;
}

DoubleRows HeldModel::divided_doubles(std::optional<double> divisor, bool adds_end) const {
  UnfilledVector<std::uint32_t> first_entry{0};
  UnfilledVector<State> next;
  UnfilledVector<double> probabilities;
  UnfilledVector<double> rewards;
  UnfilledVector<double> radii;
  double longest = 1;
  const auto add = [&](State successor, double p) {
    next.push_back(successor);
    probabilities.push_back(std::max(p, std::numeric_limits<double>::min()));
  };
  const auto end_row = [&](Ball paid) {
    longest = std::max(longest, static_cast<double>(next.size() - first_entry.back()));
    first_entry.push_back(checked_model_size(next.size()));
    rewards.push_back(paid.center);
    radii.push_back(paid.radius);
  };
  const State end = model_.visible_state_count();
  for (const State state : model_.states()) {
    for (const Choice choice : model_.choices(state)) {
      const double total = sum(state, choice);
      const bool leaks = divisor && !model_.is_terminal(state);
      for_each(state, choice,
               [&](State to, double p, double) { add(to, p / (leaks ? *divisor : total)); });
      if (leaks) add(end, 1 - total / *divisor);
      const Ball paid = reward<Ball>(state, choice);
      const bool shows_sign = paid.is_zero() || magnitude(paid).is_surely_positive();
      end_row(shows_sign ? paid : Ball::around(action(state, choice).reward));
    }
  }
  if (adds_end) {
    add(end, 1);
    end_row({});
  }
  // The leak is off by the rounding of its row's sum, which sum_above_all() keeps below its own size.
  const double of_sum = 1.01 * (longest + 2) * unit_roundoff;
  return {std::move(first_entry),
          std::move(next),
          std::move(probabilities),
          {},
          std::move(rewards),
          std::move(radii),
          divisor ? ProbabilityRadius{1.01 * unit_roundoff, 1, of_sum} : ProbabilityRadius{of_sum}};
}

ExactRows HeldModel::divided_exactly(std::optional<double> divisor, bool adds_end) const {
  ExactRowsBuilder rows;
  const State end = model_.visible_state_count();
  for (const State state : model_.states()) {
    for (const Choice choice : model_.choices(state)) {
      const Action held = action(state, choice);
      Rational total;
      for (const Successor& successor : held.successors) total += successor.probability;
      const Rational bottom = divisor && !model_.is_terminal(state) ? exact_value(*divisor) : total;
      for (const auto& [next, p] : held.successors) rows.add(next, rows.intern(p / bottom));
      rows.add(end, rows.intern(1 - total / bottom));
      rows.end_row(rows.intern(held.reward));
    }
  }
  if (adds_end) rows.add_loop(end);
  return std::move(rows).build();
}

Model HeldModel::divided(std::optional<double> divisor) const {
  ModelShape shape = model_.shape();
  const bool adds_end = divisor && !shape.has_end_state;
  if (adds_end) shape.add_end_state();
  return {std::make_shared<const ModelShape>(std::move(shape)),
          derived_rows(
              model_.rows(), [=, held = *this] { return held.divided_doubles(divisor, adds_end); },
              [=, held = *this] { return held.divided_exactly(divisor, adds_end); }),
          1, model_.objective()};
}

}  // namespace exactmdp
