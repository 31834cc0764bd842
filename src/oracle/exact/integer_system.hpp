/// \file
/// A block's equations with their denominators cleared.
#pragma once

#include <vector>

#include "exactmdp/number/rational.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "oracle/numeric/sparse_rows.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// The equations `diagonal[i] * y[i] = constant[i] + sum of weight * y[column]` over row i.
/// No weight is negative, and those of a row sum to at most its diagonal.
struct IntegerSystem {
  std::vector<Integer> diagonal;
  SparseRows<Integer> weights;
  std::vector<Integer> constant;
  Integer scale = 1;  ///< y is this many times the solution of the original equations.
};

/// Fractions over one positive denominator, not in lowest terms.
struct CommonFractions {
  std::vector<Integer> tops;
  Integer bottom = 1;
};

/// Shares `count` numbers of about this one's length among threads, for a product or so of each.
Slices slices_of(std::size_t count, const Integer& sample);

/// The integer form of x = b + Mx. Throws LimitError if it would not fit in memory.
IntegerSystem clear_denominators(const SparseRows<Rational>& m, const std::vector<Rational>& b,
                                 const WorkMonitor& monitor);

/// An upper bound on the bits of the determinant, and so of the solution's denominator.
double determinant_bits(const IntegerSystem& system);

/// The bits of the longest constant.
double constant_bits(const IntegerSystem& system);

/// Whether y satisfies every equation exactly.
bool satisfies(const IntegerSystem& system, const CommonFractions& y);

/// Each fraction in lowest terms.
std::vector<Rational> lowest_terms(CommonFractions fractions);

}  // namespace exactmdp::oracle
