#include "exactmdp/certificate/detail/residuals.hpp"

#include "exactmdp/model/detail/slices.hpp"

namespace exactmdp::bounded {
namespace {

/// Whether two choices have the same reward and the same row, so that they tie for any values.
bool are_copies(const ModelTable& table, Choice a, Choice b) {
  return table.rewards[a] == table.rewards[b] &&
         std::ranges::equal(table.row(a), table.row(b), [](Entry x, Entry y) {
           return x.next == y.next && x.probability == y.probability;
         });
}

template <class Advantages>
auto residuals_at(const Model& model, const Advantages& advantage, State state, Choice taken) {
  using Number = decltype(advantage(state, taken));
  const Number own = advantage(state, taken);
  std::optional<Number> rival;
  for (const Choice choice : model.choices(state)) {
    if (are_copies(model.table(), choice, taken)) continue;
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

auto residuals_of(const Model& model, const auto& advantage, const Policy& policy) {
  return Slices(model).fold([&](Slice slice) {
    auto total = residuals_at(model, advantage, slice.begin, policy[slice.begin]);
    for (State state = slice.begin + 1; state < slice.end; ++state) {
      total.merge(residuals_at(model, advantage, state, policy[state]));
    }
    return total;
  });
}

}  // namespace

Residuals exact_residuals(const Model& model, const PackedValues& values,
                          const Policy& policy) {
  return residuals_of(model, ExactAdvantages(model, values), policy);
}

std::optional<Residuals> quick_residuals(const Model& model, const PackedValues& values, const Policy& policy) {
  const Decimals* decimals = values.decimals();
  if (!decimals || decimals->largest_count() > IntegerAdvantages::largest_count(model)) {
    return std::nullopt;
  }
  const auto seen = residuals_of(model, IntegerAdvantages(model, *decimals), policy);
  if (seen.size() > IntegerAdvantages::range) return std::nullopt;

  constexpr std::int64_t slack = IntegerAdvantages::slack;
  const Rational unit = power(10, -decimals->places);
  return Residuals{
      .lowest = (seen.lowest - slack) * unit,
      .highest = (seen.highest + slack) * unit,
      .lowest_taken = (seen.lowest_taken - slack) * unit,
      .shortfall = (seen.shortfall + 2 * slack) * unit,
      .lead = seen.lead ? std::optional<Rational>((*seen.lead - 2 * slack) * unit) : std::nullopt,
      .worst_state = seen.worst_state};
}

std::optional<Rational> horizon_from(const PackedValues& stock, const Rational& cost) {
  if (cost <= 0) return std::nullopt;
  return std::max<Rational>(1, stock.largest_magnitude().finite() / cost);
}

Guarantee bounds_from(const Residuals& residuals, const Rational& discount, const Rational& horizon) {
  const auto& [lowest, highest, lowest_taken, shortfall, lead, worst_state] = residuals;
  // V* - V lies between H lowest and H highest, which limits how far two advantages can cross.
  const bool optimal = !lead || *lead >= discount * horizon * (highest - lowest);
  return {
      .error_bound = horizon * std::max<Rational>(highest, -lowest),
      .policy_loss_bound = optimal ? Rational(0) : shortfall + (horizon - 1) * (highest - lowest_taken)};
}

}  // namespace exactmdp::bounded
