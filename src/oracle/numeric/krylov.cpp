#include "oracle/numeric/krylov.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>

#include "oracle/numeric/doubles.hpp"

namespace exactmdp::oracle {
namespace {

constexpr std::array grades{DropTolerance{HUGE_VAL, 0}, DropTolerance{1e-2, 8},
                            DropTolerance{1e-3, 16},    DropTolerance{1e-5, 48},
                            DropTolerance{1e-8, 192},   DropTolerance{0, SIZE_MAX}};

/// Whether the part is deep, as a chain or a grid is, and a random graph is not.
/// The levels of a random graph at least double, from the roots on.
bool is_deep(const Part& part) {
  const double roots = part.size() - part.first_node[part.depth() - 1];
  return static_cast<double>(part.depth()) > std::max(16.0, 3 * std::log2(part.size() / roots));
}

std::size_t first_grade(const Part& part) {
  constexpr std::uint32_t most_nodes_in_full = 64;
  if (part.size() <= most_nodes_in_full) return grades.size() - 1;
  return is_deep(part) ? 1 : 0;
}

std::uint32_t count_changes(const PartPolicy& a, const PartPolicy& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), 0U, std::plus{}, std::not_equal_to{});
}

}  // namespace

struct KrylovSolver::Sums {
  double with_shadow = 0;
  double with_residual = 0;
  double square = 0;
  double largest = 0;

  void merge(const Sums& other) {
    with_shadow += other.with_shadow;
    with_residual += other.with_residual;
    square += other.square;
    largest = std::max(largest, other.largest);
  }
};

KrylovSolver::KrylovSolver(const Part& part, const WorkMonitor& monitor, Unknowns unknowns)
    : part_(part),
      monitor_(monitor),
      unknowns_(unknowns),
      grade_(first_grade(part)),
      elimination_(part) {}

bool KrylovSolver::correct(Doubles& values, const PartPolicy& policy, const Doubles& b,
                           double share, double limit) {
  constexpr double bytes_per_cell = 32;
  constexpr int most_steps = 150;  // About what the next grade of elimination costs.
  constexpr int most_stale_steps = 20;
  if (std::ranges::all_of(b, [](double entry) { return entry == 0; })) return true;
  if (!eliminated_.empty()) {
    const std::uint32_t changes = count_changes(policy, eliminated_);
    if (changes > part_.size() / 4) grade_ = first_grade(part_);
    // A few changed rows cost a few more steps, which is less than an elimination.
    if (changes > part_.size() / 1000) eliminated_.clear();
  }
  for (;;) {
    if (eliminated_.empty()) {
      monitor_.report("eliminating states");
      if (!elimination_.factor(policy, grades[grade_], monitor_.room() / bytes_per_cell))
        return false;
      eliminated_ = policy;
    }
    const bool is_fresh = eliminated_ == policy;
    if (iterate(policy, b, share, limit, is_fresh ? most_steps : most_stale_steps)) break;
    eliminated_.clear();
    if (is_fresh && grade_ + 1 == grades.size()) return false;
    if (is_fresh) ++grade_;
  }
  std::ranges::transform(values, x_, values.begin(), std::plus());
  return true;
}

/// Sets `preconditioned_` to the elimination's solution for a right side, and `image` to (I - M) times that.
KrylovSolver::Sums KrylovSolver::apply(const PartPolicy& policy, const Doubles& right_side,
                                       Doubles& image) {
  Doubles& y = preconditioned_;
  if (unknowns_ == Unknowns::visits) {
    elimination_.solve_transposed(y = right_side);
    image = y;
    for (const std::uint32_t node : part_.nodes()) {
      for (const auto& [next, weight] : part_.moves[policy[node]]) image[next] -= weight * y[node];
    }
  } else {
    elimination_.solve(right_side, y);
  }
  return part_.slices(1).fold([&](Slice nodes) {
    Sums sums;
    for (const std::uint32_t node : nodes.each()) {
      if (unknowns_ == Unknowns::values) image[node] = part_.fall(node, policy[node], y);
      sums.merge(
          {image[node] * shadow_[node], image[node] * residual_[node], image[node] * image[node]});
    }
    return sums;
  });
}

KrylovSolver::Sums KrylovSolver::advance(double step, const Doubles& image) {
  return Slices(part_.size(), part_.size()).fold([&](Slice nodes) {
    Sums sums;
    for (const std::uint32_t node : nodes.each()) {
      x_[node] += step * preconditioned_[node];
      const double rest = residual_[node] -= step * image[node];
      sums.merge({.with_shadow = rest * shadow_[node], .largest = std::abs(rest)});
    }
    return sums;
  });
}

bool KrylovSolver::iterate(const PartPolicy& policy, const Doubles& b, double share, double limit,
                           int most_steps) {
  for (Doubles* vector : {&x_, &residual_, &shadow_, &direction_, &preconditioned_,
                          &direction_image_, &residual_image_})
    vector->resize(part_.size());
  const double size =
      std::abs(std::ranges::max(b, {}, [](double entry) { return std::abs(entry); }));
  double rho = 0;
  for (const std::uint32_t node : part_.nodes()) {
    x_[node] = 0;
    direction_[node] = residual_[node] =
        b[node] / size;  // So that no square overflows or vanishes.
    // A few entries of b may be all that is not 0, and later residuals would be orthogonal to them.
    shadow_[node] = residual_[node] + 1e-3 * (node * 2654435761U) * 0x1p-32;
    rho += shadow_[node] * residual_[node];
  }
  for (int steps = 0; steps < most_steps && std::isfinite(rho); ++steps) {
    monitor_.report("evaluating the policy", steps);
    const double alpha = rho / apply(policy, direction_, direction_image_).with_shadow;
    Sums rest = advance(alpha, direction_image_);
    if (rest.largest > share) {
      const Sums image = apply(policy, residual_, residual_image_);
      const double omega = image.with_residual / image.square;
      rest = advance(omega, residual_image_);
      const double beta = rest.with_shadow / rho * alpha / omega;
      for (const std::uint32_t node : part_.nodes())
        direction_[node] =
            residual_[node] + beta * (direction_[node] - omega * direction_image_[node]);
    }
    rho = rest.with_shadow;
    // A step may overshoot, but seldom by this much.
    const bool is_past_limit = std::isfinite(limit) && size * std::ranges::max(x_) > 100 * limit;
    if ((rest.largest > share && !is_past_limit) || !std::isfinite(rho)) continue;
    for (double& entry : x_) entry *= size;
    return true;
  }
  return false;
}

std::optional<Doubles> solve_chain(const Part& part, const Doubles& b, Unknowns unknowns,
                                   const WorkMonitor& monitor) {
  if (part.size() == 1) return b;
  const PartPolicy only(part.first_option.begin(), part.first_option.end() - 1);
  Doubles x(part.size());
  if (!KrylovSolver(part, monitor, unknowns).correct(x, only, b, 1e-13)) return std::nullopt;
  return x;
}

}  // namespace exactmdp::oracle
