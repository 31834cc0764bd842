#include "oracle/numeric/float_system.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace exactmdp::oracle {

FloatSystem::FloatSystem(SparseRows<double> m, std::uint32_t width, const WorkMonitor& monitor)
    : m_(std::move(m)), fill_(static_cast<double>(width) * width), monitor_(monitor) {
  iterates_ = find_slow_mode();
}

bool FloatSystem::solve(const std::vector<double>& b, std::vector<double>& x, double tolerance) {
  iterates_ = iterates_ && iterate(b, x, tolerance);
  if (iterates_) return true;
  if (!factors_) {
    constexpr double bytes_per_cell = 32;
    if (!monitor_.has_room(bytes_per_cell * fill_)) return false;
    monitor_.report("factoring");
    factors_ = std::make_unique<SparseLu>(m_);
  }
  return factors_->solve(b, x);
}

FloatSystem::Change FloatSystem::sweep(const std::vector<double>& b, std::vector<double>& x) const {
  Change change;
  // Breadth-first order puts a state before its successors, so the sweep runs backwards.
  for (std::uint32_t row = m_.size(); row-- > 0;) {
    double value = b[row];
    for (const auto& [column, weight] : m_[row]) value += weight * x[column];
    change.sum += value - x[row];
    change.largest = std::max(change.largest, std::abs(value - x[row]));
    change.largest_unknown = std::max(change.largest_unknown, std::abs(value));
    x[row] = value;
  }
  return change;
}

/// Past this many sweeps, factors are cheaper.
std::size_t FloatSystem::sweep_budget() const {
  const auto cells = static_cast<double>(m_.cell_count() + m_.size());
  return static_cast<std::size_t>(std::min(8 * fill_ / cells, 1e5));
}

/// The power method on the sweep. It settles as fast as the other modes die out.
bool FloatSystem::find_slow_mode() {
  const std::vector<double> zeros(m_.size());
  std::vector<double> mode(m_.size(), 1);
  std::vector<double> before;
  for (std::size_t count = 0; count < sweep_budget(); ++count) {
    monitor_.report("measuring how fast the chain mixes", count, sweep_budget());
    // A tree is wide and still has little fill. Once sweeps prove slow, a true count pays.
    constexpr std::size_t patience = 100;
    constexpr std::size_t most_counted = 100'000'000;
    if (count == patience) {
      if (const auto fill = count_fill(m_, most_counted)) fill_ = static_cast<double>(*fill);
    }
    before = mode;
    const double sum_before = std::reduce(before.begin(), before.end());
    const double decay = -sweep(zeros, mode).sum / sum_before;  // 1 minus the eigenvalue.
    if (!(decay > 0)) return false;
    const auto settled = [&](double now, double earlier) {
      return std::abs(now - (1 - decay) * earlier) <= 0x1p-42;
    };
    if (std::ranges::equal(mode, before, settled)) {
      // A change along the mode is followed by (1 - decay) / decay times as much.
      for (double& entry : mode) entry /= decay * sum_before;
      slow_mode_ = std::move(mode);
      return true;
    }
  }
  return false;
}

bool FloatSystem::iterate(const std::vector<double>& b, std::vector<double>& x,
                          double tolerance) const {
  x.assign(b.size(), 0);
  for (std::size_t count = 0; count < 4 * sweep_budget(); ++count) {
    const Change change = sweep(b, x);
    if (!std::isfinite(change.sum)) return false;
    if (change.largest <= std::max(tolerance, 0x1p-49 * change.largest_unknown)) return true;
    for (std::size_t row = 0; row < x.size(); ++row) x[row] += change.sum * slow_mode_[row];
  }
  return false;
}

}  // namespace exactmdp::oracle
