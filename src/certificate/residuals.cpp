#include "exactmdp/certificate/detail/residuals.hpp"

#include <cmath>
#include <functional>

#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/certificate/detail/soft_backup.hpp"
#include "exactmdp/model/detail/model_slices.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp {
namespace {

// One pass serves exact advantages and balls around them.
const Rational& lower_end(const Rational& x) {
  return x;  // NOLINT(bugprone-return-const-ref-from-parameter): like std::max, it saves a copy.
}
const Rational& upper_end(const Rational& x) {
  return lower_end(x);
}
Rational larger_of(const Rational& a, const Rational& b) {
  return std::max(a, b);
}
double lower_end(Ball x) {
  return x.lower();
}
double upper_end(Ball x) {
  return x.upper();
}

/// Whether two choices have the same reward and the same row, so that they tie for any values.
bool are_copies(const ExactRows& rows, Choice a, Choice b) {
  return rows.rewards[a] == rows.rewards[b] &&
         std::ranges::equal(rows.row(a), rows.row(b), [](Entry x, Entry y) {
           return x.next == y.next && x.probability == y.probability;
         });
}

/// The same as far as it shows without making the model exact.
[[gnu::noinline]] bool came_as_copies(const Model& model, Choice a, Choice b) {
  const WrittenRows* rows = model.written();
  if (rows == nullptr) return model.rows()->came_exact && are_copies(model.exact_rows(), a, b);
  const auto are_alike = [rows](std::uint32_t x, std::uint32_t y) {
    return rows->next[x] == rows->next[y] && rows->probabilities.are_alike(x, y) &&
           (rows->outcome_rewards.empty() || rows->outcome_rewards.are_alike(x, y));
  };
  return (rows->rewards.empty() || rows->rewards.are_alike(a, b)) &&
         std::ranges::equal(rows->entries(rows->row_of(a)), rows->entries(rows->row_of(b)),
                            are_alike);
}

auto over_all_states(const Model& model, const auto& residuals_at) {
  return state_slices(model).fold([&](Slice slice) {
    auto total = residuals_at(slice.begin);
    for (State state = slice.begin + 1; state < slice.end; ++state)
      total.merge(residuals_at(state));
    return total;
  });
}

/// `advantage(state, choice)` is turned so that more is better.
auto residuals_of(const Model& model, const Policy& policy, const auto& advantage,
                  const auto& are_tied) {
  using Number = decltype(advantage(0, 0));
  using End = std::decay_t<decltype(lower_end(Number()))>;
  const auto residuals_at = [&](State state) {
    Number own{};
    std::optional<Number> rival;
    for (const Choice choice : model.choices(state)) {
      Number found = advantage(state, choice);
      if (choice == policy[state]) {
        own = std::move(found);
      } else if (!are_tied(choice, policy[state])) {
        rival = rival ? larger_of(*rival, found) : std::move(found);
      }
    }
    const Number best = rival ? larger_of(own, *rival) : own;
    const auto lead = rival ? std::optional<End>(lower_end(own - *rival)) : std::nullopt;
    return ResidualsIn<End>{.lowest = lower_end(best),
                            .highest = upper_end(best),
                            .lowest_taken = lower_end(own),
                            .shortfall = lead && *lead < 0 ? End(-*lead) : End(0),
                            .lead = lead,
                            .worst_state = state};
  };
  return over_all_states(model, residuals_at);
}

auto residuals_of(const Model& model, const SoftPlay& play, const auto& advantage,
                  const auto& /*are_tied*/) {
  using Number = decltype(advantage(0, 0));
  using End = std::decay_t<decltype(lower_end(Number()))>;
  const SoftBackup soft(model, play.temperature, play.error);
  End error{};  // A ball has its own.
  if constexpr (std::same_as<Number, Rational>) error = play.error;
  return over_all_states(model, [&](State state) {
    const auto q = q_values_at<Number>(model, state, std::bind_front(advantage, state));
    const auto of_policy = [&, first = model.choices(state).front()]() -> Number {
      return mean_under<Number>(*play.policy, state, [&](Choice c) { return q[c - first]; }) +
             soft.bonus<Number>(*play.policy, state);
    };
    const Number best = play.optimises ? soft.maximum(q) : of_policy();
    const Number own = play.optimises && play.policy ? of_policy() : best;
    // No lead proves that stated probabilities are those of the softmax.
    return ResidualsIn<End>{.lowest = std::max<End>(lower_end(best), lower_end(own)) - error,
                            .highest = upper_end(best) + error,
                            .lowest_taken = lower_end(own) - error,
                            .shortfall = upper_end(best - own) + 2 * error,
                            .lead = End(-1),
                            .worst_state = state};
  });
}

Residuals residuals_in_fractions(const Model& model, const Multiples& values, const auto& policy) {
  const ExactBackup backup(model, model.discount(), values.per_one);
  Residuals found = residuals_of(
      model, policy,
      [&](State state, Choice choice) -> Rational {
        Rational advantage = backup.advantage(state, choice, entries_of(values.counts)).value();
        return direction(model) > 0 ? std::move(advantage) : -advantage;
      },
      [&rows = model.exact_rows()](Choice a, Choice b) { return are_copies(rows, a, b); });
  for (Rational* bound : {&found.lowest, &found.highest, &found.lowest_taken, &found.shortfall})
    *bound /= values.per_one;
  if (found.lead) *found.lead /= values.per_one;
  return found;
}

std::optional<Residuals> residuals_in_balls(const Model& model, const PackedValues& values,
                                            const auto& policy) {
  const EnclosedValues x = enclose(values);
  const EnclosedBackup backup(model, Discounting(model.discount()), true, x);
  const ResidualsIn<double> seen = residuals_of(
      model, policy,
      [&, maximises = direction(model) > 0](State state, Choice choice)
          __attribute__((always_inline)) {
            const Ball advantage = backup.advantage(state, choice);
            return maximises ? advantage : -advantage;
          },
      [&, rewards = model.doubles().rewards.data()](Choice a, Choice b) {
        return rewards[a] == rewards[b] && came_as_copies(model, a, b);
      });
  for (const double end :
       {seen.lowest, seen.highest, seen.lowest_taken, seen.shortfall, seen.lead.value_or(0)}) {
    if (!std::isfinite(end)) return std::nullopt;
  }
  return Residuals{exact_value(seen.lowest),
                   exact_value(seen.highest),
                   exact_value(seen.lowest_taken),
                   exact_value(seen.shortfall),
                   seen.lead ? std::optional(exact_value(*seen.lead)) : std::nullopt,
                   seen.worst_state};
}

}  // namespace

Multiples multiples_of(const PackedValues& values) {
  if (const Decimals* decimals = values.decimals())
    return {{decimals->counts.begin(), decimals->counts.end()}, power(10, decimals->places)};
  Integer common = 1;
  std::size_t longest = 0;
  for (const Extended& x : values) {
    longest = std::max(longest, bit_count(raw_bottom(x.finite())));
    if (mpz_divisible_p(raw(common), raw_bottom(x.finite())) == 0)
      mpz_lcm(raw(common), raw(common), raw_bottom(x.finite()));
    if (bit_count(raw(common)) <= 2 * longest) continue;
    common = 1;
    break;
  }
  Multiples multiples{.per_one = common};
  for (const Extended& x : values) multiples.counts.push_back(x.finite() * multiples.per_one);
  return multiples;
}

Residuals residuals_of_multiples(const Model& model, const Multiples& values,
                                 const Policy& policy) {
  return residuals_in_fractions(model, values, policy);
}

Residuals residuals_of_multiples(const Model& model, const Multiples& values,
                                 const SoftPlay& play) {
  const auto& [temperature, error, policy, optimises] = play;
  return residuals_in_fractions(
      model, values,
      SoftPlay{temperature * values.per_one, error * values.per_one, policy, optimises});
}

std::optional<Residuals> enclosed_residuals(const Model& model, const PackedValues& values,
                                            const Policy& policy) {
  return residuals_in_balls(model, values, policy);
}

std::optional<Residuals> enclosed_residuals(const Model& model, const PackedValues& values,
                                            const SoftPlay& play) {
  return residuals_in_balls(model, values, play);
}

std::optional<Rational> steps_from_ranking(const PackedValues& ranking, const Rational& fall) {
  if (fall <= 0) return std::nullopt;
  return std::max<Rational>(1, ranking.largest_magnitude().finite() / fall);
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

}  // namespace exactmdp
