#include "exactmdp/certificate/detail/residuals.hpp"

#include "exactmdp/certificate/detail/float_advantages.hpp"
#include "exactmdp/model/detail/model_slices.hpp"

namespace exactmdp::bounded {
namespace {

/// Whether two choices have the same reward and the same row, so that they tie for any values.
bool are_copies(const ModelTable& table, Choice a, Choice b) {
  return table.rewards[a] == table.rewards[b] &&
         std::ranges::equal(table.row(a), table.row(b), [](Entry x, Entry y) {
           return x.next == y.next && x.probability == y.probability;
         });
}

bool are_copies(const FloatRows& rows, Choice a, Choice b) {
  return rows.are_copies(a, b);
}

auto residuals_at(const Model& model, const auto& rows, const auto& advantage, State state,
                  Choice taken) {
  using Number = decltype(advantage(state, taken));
  const Number own = advantage(state, taken);
  std::optional<Number> rival;
  for (const Choice choice : model.choices(state)) {
    if (choice == taken || are_copies(rows, choice, taken)) continue;
    const Number other = advantage(state, choice);
    rival = rival ? std::max(*rival, other) : other;
  }
  const Number best = rival ? std::max(own, *rival) : own;
  return ResidualsIn<Number>{.lowest = best,
                             .highest = best,
                             .lowest_taken = own,
                             .shortfall = best - own,
                             .lead = rival ? std::optional<Number>(own - *rival) : std::nullopt,
                             .worst_state = state};
}

auto residuals_of(const Model& model, const auto& rows, const auto& advantage,
                  const Policy& policy) {
  return state_slices(model).fold([&](Slice slice) {
    auto total = residuals_at(model, rows, advantage, slice.begin, policy[slice.begin]);
    for (State state = slice.begin + 1; state < slice.end; ++state) {
      total.merge(residuals_at(model, rows, advantage, state, policy[state]));
    }
    return total;
  });
}

/// The residuals from advantages that are each within a slack of the truth.
std::optional<Residuals> widened_residuals(const Model& model, const auto& rows,
                                           const auto& advantage, const Policy& policy,
                                           std::int64_t places) {
  const auto seen = residuals_of(model, rows, advantage, policy);
  if (seen.size() > advantage.range) return std::nullopt;
  const Rational slack = advantage.slack;
  const Rational unit = power(10, -places);
  return Residuals{
      .lowest = (seen.lowest - slack) * unit,
      .highest = (seen.highest + slack) * unit,
      .lowest_taken = (seen.lowest_taken - slack) * unit,
      .shortfall = (seen.shortfall + 2 * slack) * unit,
      .lead = seen.lead ? std::optional<Rational>((*seen.lead - 2 * slack) * unit) : std::nullopt,
      .worst_state = seen.worst_state};
}

}  // namespace

Residuals exact_residuals(const Model& model, const PackedValues& values, const Policy& policy) {
  return residuals_of(model, model.table(), ExactAdvantages(model, values), policy);
}

std::optional<Residuals> quick_residuals(const Model& model, const PackedValues& values,
                                         const Policy& policy) {
  const Decimals* decimals = values.decimals();
  if (decimals == nullptr) return std::nullopt;
  if (model.floats() != nullptr) {
    if (!FloatAdvantages::suits(*decimals)) return std::nullopt;
    return widened_residuals(model, *model.floats(), FloatAdvantages(model, *decimals), policy,
                             decimals->places);
  }
  if (decimals->largest_count() > IntegerAdvantages::largest_count(model)) return std::nullopt;
  return widened_residuals(model, model.table(), IntegerAdvantages(model, *decimals), policy,
                           decimals->places);
}

std::optional<Rational> horizon_from(const PackedValues& stock, const Rational& cost) {
  if (cost <= 0) return std::nullopt;
  return std::max<Rational>(1, stock.largest_magnitude().finite() / cost);
}

Guarantee bounds_from(const Residuals& residuals, const Rational& discount,
                      const Rational& horizon) {
  const auto& [lowest, highest, lowest_taken, shortfall, lead, worst_state] = residuals;
  // V* - V lies between H lowest and H highest, which limits how far two advantages can cross.
  const bool optimal = !lead || *lead >= discount * horizon * (highest - lowest);
  return {.error_bound = horizon * std::max<Rational>(highest, -lowest),
          .policy_loss_bound =
              optimal ? Rational(0) : shortfall + (horizon - 1) * (highest - lowest_taken)};
}

}  // namespace exactmdp::bounded
