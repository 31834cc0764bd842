/// \file
/// The two questions that go to Z3. Both are in linear real arithmetic.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/symbolic/detail/atoms.hpp"

namespace exactmdp::book::symbolic {

/// Z3 for the atoms of one proof. A question is limited by Z3's count of its own work, and never
/// by the clock. "Unknown" gives the same empty answer as "no".
class Solver {
 public:
  /// The atoms must outlive this object. `resource_limit` is Z3's `rlimit` for each question.
  Solver(const Atoms& atoms, unsigned resource_limit);
  ~Solver();

  /// Tries to show that the clauses and the facts cannot all hold, from their discount_multiples().
  /// Z3 takes each monomial for an unknown of its own, which can only add solutions.
  /// Returns the facts that the contradiction needs.
  std::optional<std::vector<Inequality>> contradiction(const std::vector<Clause>& clauses,
                                                       const std::vector<Inequality>& facts,
                                                       unsigned degree);

  /// Looks for a point at which the clauses hold. Discounts and probabilities come from a short
  /// list each, so that every product is exact and every number rational.
  std::optional<Point> find_point(const std::vector<Clause>& clauses);

  /// Such as `4.8.12`.
  static std::string version();

 private:
  struct Session;
  std::unique_ptr<Session> session_;
};

}  // namespace exactmdp::book::symbolic
