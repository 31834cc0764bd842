#include "oracle/numeric/float_system.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

// Threads gain nothing on factors this small, and would make the rounding depend on their number.
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/SparseLU>

namespace exactmdp::oracle {
namespace {

Eigen::SparseMatrix<double> identity_minus(const SparseRows<double>& m) {
  std::vector<Eigen::Triplet<double>> cells;
  cells.reserve(m.size() + m.cell_count());
  for (std::uint32_t row = 0; row < m.size(); ++row) {
    cells.emplace_back(row, row, 1);
    for (const auto& [column, weight] : m[row]) cells.emplace_back(row, column, -weight);
  }
  Eigen::SparseMatrix<double> matrix(m.size(), m.size());
  matrix.setFromTriplets(cells.begin(), cells.end());
  return matrix;
}

}  // namespace

struct FloatSystem::Factors : Eigen::SparseLU<Eigen::SparseMatrix<double>> {};

FloatSystem::FloatSystem(SparseRows<double> m, std::uint32_t width, const WorkMonitor& monitor)
    : m_(std::move(m)), fill_(static_cast<double>(width) * width), monitor_(monitor) {
  iterates_ = find_slow_mode();
}

FloatSystem::~FloatSystem() = default;

bool FloatSystem::solve(const std::vector<double>& b, std::vector<double>& x, double tolerance) {
  iterates_ = iterates_ && iterate(b, x, tolerance);
  if (iterates_) return true;
  if (!factors_) {
    constexpr double bytes_per_cell = 32;
    if (!monitor_.has_room(bytes_per_cell * fill_)) return false;
    monitor_.report("factoring");
    factors_ = std::make_unique<Factors>();
    // The matrix is diagonally dominant by rows, so pivots on the diagonal are stable.
    factors_->setPivotThreshold(0);
    factors_->compute(identity_minus(m_));
  }
  // When its memory runs out, Eigen leaves a message and may not set info().
  if (!factors_->lastErrorMessage().empty() || factors_->info() != Eigen::Success) return false;
  x.resize(b.size());
  Eigen::Map<Eigen::VectorXd> result(x.data(), std::ssize(x));
  result = factors_->solve(Eigen::Map<const Eigen::VectorXd>(b.data(), std::ssize(b)));
  return result.allFinite();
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

// Takes the moves as going both ways, and eliminates in order of minimum degree. A row of the lower
// factor then holds the paths from its own cells up the elimination tree.
std::optional<std::size_t> count_fill(const SparseRows<double>& m, std::size_t most) {
  using Pattern = Eigen::SparseMatrix<double>;
  const Pattern matrix = identity_minus(m);
  const Pattern pattern = matrix + Pattern(matrix.transpose());
  Eigen::AMDOrdering<int>::PermutationType order;
  Eigen::AMDOrdering<int>()(pattern, order);

  constexpr int none = -1;
  std::vector<int> parent(m.size(), none);
  std::vector<int> last_seen_by(m.size(), none);  // Also `none` until it is eliminated.
  std::size_t fill = 0;
  for (const int row : order.indices()) {
    last_seen_by[row] = row;
    for (Pattern::InnerIterator cell(pattern, row); cell; ++cell) {
      for (int at = cell.index(); last_seen_by[at] != none && last_seen_by[at] != row;
           at = parent[at]) {
        last_seen_by[at] = row;
        if (parent[at] == none) parent[at] = row;
        fill += 2;
      }
    }
    if (fill > most) return std::nullopt;
  }
  return fill;
}

}  // namespace exactmdp::oracle
