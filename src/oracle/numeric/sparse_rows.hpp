/// \file
/// Sparse matrices that are built row by row.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "exactmdp/support/detail/long_vector.hpp"

namespace exactmdp::oracle {

template <class Weight>
struct SparseCell {
  std::uint32_t column;
  Weight weight;
};

/// Padding would make this one a third longer.
template <>
struct [[gnu::packed]] SparseCell<double> {
  std::uint32_t column;
  double weight;
};

/// A square matrix in compressed rows, filled one row after the other.
template <class Weight>
class SparseRows {
 public:
  using Cell = SparseCell<Weight>;

  void reserve(std::size_t rows, std::size_t cells) {
    first_.reserve(rows + 1);
    cells_.reserve(cells);
  }
  /// Takes all rows away, and keeps their memory.
  void clear() {
    first_.resize(1);
    cells_.clear();
  }
  void add(std::uint32_t column, Weight weight) { cells_.push_back({column, std::move(weight)}); }
  void end_row() { first_.push_back(static_cast<std::uint32_t>(cells_.size())); }

  [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(first_.size() - 1); }
  [[nodiscard]] std::size_t cell_count() const { return cells_.size(); }
  std::span<const Cell> operator[](std::uint32_t row) const {
    return {cells_.data() + first_[row], cells_.data() + first_[row + 1]};
  }

  /// The matrix of `f(row, weight)`.
  [[nodiscard]] auto map(const auto& f) const {
    SparseRows<decltype(f(0U, std::declval<Weight>()))> result;
    result.first_ = first_;
    result.cells_.reserve(cells_.size());
    for (std::uint32_t row = 0; row < size(); ++row) {
      for (const auto& [column, weight] : (*this)[row]) result.add(column, f(row, weight));
    }
    return result;
  }

 private:
  template <class>
  friend class SparseRows;

  LongVector<std::uint32_t> first_{0};
  LongVector<Cell> cells_;
};

}  // namespace exactmdp::oracle
