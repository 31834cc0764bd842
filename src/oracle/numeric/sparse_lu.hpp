/// \file
/// Eigen's sparse LU, behind a header that is quick to compile.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <vector>

#include "oracle/numeric/sparse_rows.hpp"

namespace exactmdp::oracle {

/// The factors of I - M in doubles.
class SparseLu {
 public:
  explicit SparseLu(const SparseRows<double>& m);
  ~SparseLu();

  /// Sets x to the solution of x = b + Mx. Returns false if doubles give no finite one.
  bool solve(const std::vector<double>& b, std::vector<double>& x) const;

 private:
  struct Factors;
  std::unique_ptr<Factors> factors_;
};

/// About how many cells the factors would have, found from the pattern alone.
/// Counting takes time for each cell, so it gives up past `most`.
std::optional<std::size_t> count_fill(const SparseRows<double>& m, std::size_t most);

}  // namespace exactmdp::oracle
