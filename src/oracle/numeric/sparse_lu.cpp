#include "oracle/numeric/sparse_lu.hpp"

#include <cstdint>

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

struct SparseLu::Factors {
  Eigen::SparseLU<Eigen::SparseMatrix<double>> lu;
};

SparseLu::SparseLu(const SparseRows<double>& m) : factors_(std::make_unique<Factors>()) {
  // The matrix is diagonally dominant by rows, so pivots on the diagonal are stable.
  factors_->lu.setPivotThreshold(0);
  factors_->lu.compute(identity_minus(m));
}

SparseLu::~SparseLu() = default;

bool SparseLu::solve(const std::vector<double>& b, std::vector<double>& x) const {
  // When its memory runs out, Eigen leaves a message and may not set info().
  if (!factors_->lu.lastErrorMessage().empty() || factors_->lu.info() != Eigen::Success)
    return false;
  x.resize(b.size());
  Eigen::Map<Eigen::VectorXd> result(x.data(), std::ssize(x));
  result = factors_->lu.solve(Eigen::Map<const Eigen::VectorXd>(b.data(), std::ssize(b)));
  return result.allFinite();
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
