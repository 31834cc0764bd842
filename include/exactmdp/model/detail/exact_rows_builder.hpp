/// \file
/// Stores rows that are known to be distributions.
#pragma once

#include <span>
#include <utility>
#include <vector>

#include "exactmdp/model/table.hpp"
#include "exactmdp/support/detail/pool.hpp"

namespace exactmdp {

/// Takes the choices in order.
class ExactRowsBuilder {
 public:
  void reserve(std::size_t choices, std::size_t transitions);

  /// Puts a number in the pool.
  NumberId intern(Rational number) { return numbers_.intern(std::move(number)); }
  const Rational& operator[](NumberId id) const { return numbers_[id]; }

  /// Adds to the row at hand. Successors may come in any order, and repeated ones add up.
  void add(State next, NumberId probability) { row_.push_back({next, probability}); }
  void end_row(NumberId reward);
  /// Adds the row that stays in a state and pays 0.
  void add_loop(State state);

  [[nodiscard]] ExactRows build() &&;

 private:
  ExactRows rows_;
  Pool<Rational> numbers_;
  std::vector<Entry> row_;
};

}  // namespace exactmdp
