#include "exactmdp/certificate/detail/float_advantages.hpp"

#include "exactmdp/certificate/detail/advantages.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp::bounded {

FloatAdvantages::FloatAdvantages(const Model& model, const Decimals& values)
    : rows_(*model.floats()),
      counts_(values.counts),
      direction_(direction(model)),
      discount_(nearest<double>(model.discount())),
      fading_(nearest<double>(1 - model.discount())),
      scale_(nearest<double>(power(10, values.places))) {
  const auto [least, most] = std::ranges::minmax(counts_);
  const auto span = static_cast<double>(most - least);
  // All that an advantage has beside its reward is about this much in size at most.
  const double rest = span + fading_ * static_cast<double>(values.largest_count());
  reward_limit_ = 4 * rest + 0x1p30;
  const double error =
      rows_.row_radius() * span + 0x1p-49 * reward_limit_ + rows_.reward_radius() * scale_;
  // Cutting to a whole number loses less than 1. A slack beyond the range proves nothing.
  slack = static_cast<std::int64_t>(std::min(error, reward_limit_)) + 3;
  range = static_cast<std::int64_t>(reward_limit_ / 2) - 2 * slack;

  if (rows_.shared_row.empty()) return;
  means_.resize(rows_.row_count());
  Slices(means_.size(), rows_.next.size()).for_each([&](Slice slice) {
    for (const std::uint32_t row : slice.each()) {
      const std::int64_t base = counts_[rows_.next[rows_.first_entry[row]]];
      means_[row] = {base, mean_above(row, base)};
    }
  });
}

}  // namespace exactmdp::bounded
