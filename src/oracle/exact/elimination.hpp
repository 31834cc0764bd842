/// \file
/// Plain elimination, for systems too small to repay anything cleverer.
#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "exactmdp/dp/linear_solve.hpp"
#include "oracle/numeric/sparse_rows.hpp"

namespace exactmdp::oracle {

/// The most unknowns of a system that counts as small.
inline constexpr std::uint32_t small_system = 8;

/// The x with x = b + Mx.
template <class Scalar>
std::vector<Scalar> eliminate(const SparseRows<Scalar>& m, std::vector<Scalar> b) {
  SparseMatrix<Scalar> matrix(m.size());
  for (std::uint32_t row = 0; row < m.size(); ++row) {
    for (const auto& [column, weight] : m[row]) matrix[row].emplace(column, weight);
  }
  return solve_fixed_point(std::move(matrix), std::move(b));
}

}  // namespace exactmdp::oracle
