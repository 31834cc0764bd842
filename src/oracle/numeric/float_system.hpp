/// \file
/// Solves a block's equations in doubles. Nothing here is trusted: exact arithmetic checks it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "oracle/numeric/sparse_rows.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// The equations x = b + Mx for many b. M is not negative, has no diagonal, and its powers vanish.
///
/// A chain that mixes fast has one slow mode, and factors that are nearly dense. It gets
/// Gauss-Seidel sweeps with deflation, which removes that mode. Any other chain gets a sparse LU.
class FloatSystem {
 public:
  /// `width` is Block::width.
  FloatSystem(SparseRows<double> m, std::uint32_t width, const WorkMonitor& monitor);
  ~FloatSystem();

  /// Sets x so that each equation holds to about `tolerance`, or as well as doubles allow.
  /// Returns false if the system is singular in doubles or its factors would not fit in memory.
  bool solve(const std::vector<double>& b, std::vector<double>& x, double tolerance = 0);

 private:
  struct Factors;  // Of I - M. They keep Eigen out of this header.

  /// How a sweep changed the unknowns.
  struct Change {
    double sum = 0;
    double largest = 0;
    double largest_unknown = 0;
  };

  Change sweep(const std::vector<double>& b, std::vector<double>& x) const;
  [[nodiscard]] std::size_t sweep_budget() const;
  bool find_slow_mode();
  bool iterate(const std::vector<double>& b, std::vector<double>& x, double tolerance) const;

  SparseRows<double> m_;
  double fill_;  // An estimate of the cells in the factors.
  const WorkMonitor& monitor_;
  bool iterates_ = false;
  std::vector<double> slow_mode_;  // What later sweeps would add, for each unit of Change::sum.
  std::unique_ptr<Factors> factors_;
};

/// About how many cells the factors would have, found from the pattern alone.
/// Counting takes time for each cell, so it gives up past `most`.
std::optional<std::size_t> count_fill(const SparseRows<double>& m, std::size_t most);

}  // namespace exactmdp::oracle
