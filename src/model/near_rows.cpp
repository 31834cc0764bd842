#include "exactmdp/model/detail/near_rows.hpp"

#include <cmath>
#include <limits>

#include "exactmdp/model/detail/model_slices.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp {
namespace {

/// A row of floats may mean simple fractions, and then its tiniest entries mean 0. An entry that is
/// too small for such a fraction, and too large for 0, rules that out.
bool shows_its_moves(const FloatRows& rows, std::uint32_t row) {
  bool has_tiny = false;
  for (const std::uint32_t entry : rows.entries(row)) {
    const double probability = rows.probabilities[entry];
    if (probability > 2e-15 && probability < 9e-7) return true;
    has_tiny = has_tiny || (probability > 0 && probability <= 2e-15);
  }
  return !has_tiny;
}

/// Rewards by outcome may cancel.
bool shows_its_reward(const FloatRows& rows, std::uint32_t row) {
  return rows.outcome_rewards.empty() ||
         std::abs(rows.rewards[row]) > 2 * rows.reward_radius() + 0x1p-900 ||
         std::ranges::all_of(rows.entries(row), [&](std::uint32_t entry) {
           return rows.outcome_rewards[entry] == 0 || rows.probabilities[entry] == 0;
         });
}

bool shows_its_signs(const FloatRows& rows) {
  return std::ranges::all_of(std::views::iota(0U, rows.row_count()), [&](std::uint32_t row) {
    return shows_its_moves(rows, row) && shows_its_reward(rows, row);
  });
}

}  // namespace

Moves::Moves(const Model& model) : shape_(&model.shape()) {
  if (model.floats() != nullptr && shows_its_signs(*model.floats())) {
    floats_ = model.floats();
  } else {
    table_ = &model.table();
  }
}

double near_with_sign(const Rational& x) {
  return x.sign() * std::max(std::abs(nearest<double>(x)), std::numeric_limits<double>::min());
}

NearRows::NearRows(const Model& model)
    : Moves(model),
      discount_(near_with_sign(model.discount())),
      fading_(near_with_sign(1 - model.discount())) {
  if (floats_ == nullptr) {
    numbers_ = convert_pool(model, near_with_sign);
    return;
  }
  // Rows without scales are not divided by their sums.
  radius_ = floats_->row_radius() + (floats_->scales.empty() ? floats_->largest_miss : 0);
  reward_doubt_ = floats_->reward_radius();
}

}  // namespace exactmdp
