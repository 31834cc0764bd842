/// \file
/// A model's rows in doubles, times the discount, however the model stores them.
#pragma once

#include <vector>

#include "exactmdp/model/detail/model_slices.hpp"
#include "exactmdp/model/detail/prefetch.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp::bounded {

/// The model must outlive this object.
class WeightedRows {
 public:
  explicit WeightedRows(const Model& model)
      : floats_(model.floats()),
        table_(floats_ != nullptr ? nullptr : &model.table()),
        discount_(nearest<double>(model.discount())) {
    if (table_ != nullptr)
      weights_ =
          convert_pool(model, [this](const Rational& x) { return discount_ * nearest<double>(x); });
  }

  /// How many rows the choices share, or 0 if each has its own.
  [[nodiscard]] std::uint32_t shared_count() const {
    return floats_ != nullptr && !floats_->shared_row.empty() ? floats_->row_count() : 0;
  }
  [[nodiscard]] std::uint32_t row_of(Choice choice) const {
    return floats_ != nullptr ? floats_->row_of(choice) : choice;
  }
  [[nodiscard]] std::size_t length(std::uint32_t row) const {
    return floats_ != nullptr ? floats_->entries(row).size() : table_->row(row).size();
  }

  /// Calls `visit(next, weight)` for each entry. A successor may come more than once.
  void for_each(std::uint32_t row, const auto& visit) const {
    if (floats_ == nullptr) {
      for (const auto [next, probability] : table_->row(row)) visit(next, weights_[probability]);
      return;
    }
    const double factor = discount_ * floats_->scale(row);
    for (const std::uint32_t entry : floats_->entries(row))
      visit(floats_->next[entry], factor * floats_->probabilities[entry]);
  }

  /// Calls `use(ahead)`, where `ahead(row, start)` is `start` plus the sum of `weight * values[next]`,
  /// in a sweep over rising rows. So the storage is chosen once for many rows.
  [[gnu::always_inline]] auto with_sums(const double* values, const auto& use) const {
    if (floats_ == nullptr) {
      return use(
          [values, &table = *table_, weights = weights_.data()](std::uint32_t row, double start) {
            visit_row(table, row, values, [&](const Entry& entry) {
              start += weights[entry.probability] * values[entry.next];
            });
            return start;
          });
    }
    return use([this, values, &floats = *floats_](std::uint32_t row, double start) {
      double sum = 0;
      visit_row(floats, row, values,
                [&](State next, double probability) { sum += probability * values[next]; });
      return start + discount_ * floats.scale(row) * sum;
    });
  }

 private:
  const FloatRows* floats_;
  const ModelTable* table_;
  double discount_;
  std::vector<double> weights_;  // By number of the table.
};

}  // namespace exactmdp::bounded
