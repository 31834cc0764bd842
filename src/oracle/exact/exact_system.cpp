#include "oracle/exact/exact_system.hpp"

#include <optional>
#include <utility>

#include "exactmdp/dp/linear_solve.hpp"
#include "oracle/exact/flint_calls.hpp"

namespace exactmdp::oracle {

std::vector<Rational> solve_exactly(const SparseRows<Rational>& m, std::vector<Rational> b,
                                    std::uint32_t width, const WorkMonitor& monitor) {
  if (m.size() <= small_system) return solve_fixed_point(m, std::move(b));

  const IntegerSystem system = clear_denominators(m, b, monitor);
  std::optional<CommonFractions> y = solve_by_refinement(system, width, monitor);
  if (!y) {
    // Neither of these methods can be stopped on the way, so each needs room for the worst case.
    const double size = m.size();
    const double answer_bytes = size * (determinant_bits(system) + constant_bits(system)) / 4;
    monitor.report("solving ill-conditioned equations");
    constexpr std::uint32_t narrow = 4;
    if (width <= narrow) {
      monitor.require_room(answer_bytes * (1 + width));
      return solve_fixed_point(m, std::move(b));
    }
    constexpr double bytes_per_cell = 64;  // FLINT keeps the matrix modulo several primes.
    monitor.require_room(4 * answer_bytes + bytes_per_cell * size * size);
    y = solve_dense(system);
  }
  monitor.report("reducing the fractions");
  y->bottom *= system.scale;
  return lowest_terms(std::move(*y));
}

}  // namespace exactmdp::oracle
