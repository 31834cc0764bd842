#include "exactmdp/certificate/detail/advantages.hpp"

#include <algorithm>

#include "exactmdp/model/detail/model_slices.hpp"
#include "exactmdp/number/detail/fraction_sum.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp::bounded {
namespace {

/// x * factor rounded down, or 2^bits with its sign if it is further from 0.
std::int64_t clamped_product(const Rational& x, const Rational& factor, unsigned bits) {
  Integer top;
  Integer bottom;
  mpz_mul(raw(top), raw_top(x), raw_top(factor));
  mpz_mul(raw(bottom), raw_bottom(x), raw_bottom(factor));
  mpz_fdiv_q(raw(top), raw(top), raw(bottom));
  if (bit_count(raw(top)) > bits) return top.sign() * (std::int64_t{1} << bits);
  return top.convert_to<std::int64_t>();
}

}  // namespace

Rational ExactAdvantages::operator()(State state, Choice choice) const {
  thread_local FractionSum sum;
  sum.clear();
  for (const auto& [next, probability] : model_.transitions(choice)) {
    sum.add(probability, values_[next].finite());
  }
  sum.multiply(model_.discount());
  sum.add(model_.reward(choice));
  sum.subtract(values_[state].finite());
  return direction(model_) > 0 ? sum.value() : -sum.value();
}

std::uint64_t IntegerAdvantages::largest_count(const Model& model) {
  // Each weight is short by less than 2^-62, so a whole row by less than one unit.
  std::uint64_t longest_row = 1;
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    longest_row = std::max<std::uint64_t>(longest_row, model.table().row(choice).size());
  }
  return std::min<std::uint64_t>(range, (std::uint64_t{1} << weight_bits) / longest_row);
}

IntegerAdvantages::IntegerAdvantages(const Model& model, const Decimals& values)
    : table_(model.table()), counts_(values.counts), direction_(direction(model)) {
  constexpr unsigned reward_bits = 61;
  const Rational weight_scale = model.discount() * power(2, weight_bits);
  const Rational scale = power(10, values.places);
  weights_ = convert_pool(
      model, [&](const Rational& x) { return clamped_product(x, weight_scale, weight_bits); });
  rewards_ = convert_pool(
      model, [&](const Rational& x) { return clamped_product(x, scale, reward_bits); });
}

}  // namespace exactmdp::bounded
