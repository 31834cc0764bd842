#include "oracle/exact/exact_system.hpp"

#include <map>
#include <random>

#include <gmock/gmock.h>

#include "exactmdp/dp/linear_solve.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/generators/models.hpp"
#include "oracle/numeric/float_system.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

using oracle::SparseRows;

const OracleOptions default_options;
const oracle::WorkMonitor default_meter(default_options);

/// A ring with random chords. Each row sums to `total`, in parts of up to `grain` units.
SparseRows<Rational> ring_with_chords(std::uint32_t size, int chords, const Rational& total,
                                      std::uint64_t grain, std::uint64_t seed = 1) {
  std::mt19937_64 random(seed);
  SparseRows<Rational> m;
  for (std::uint32_t row = 0; row < size; ++row) {
    std::map<std::uint32_t, Integer> parts{{(row + 1) % size, 1 + random() % grain}};
    for (int chord = 0; chord < chords; ++chord) parts[random() % size] += 1 + random() % grain;
    parts.erase(row);
    Integer sum;
    for (const auto& [column, part] : parts) sum += part;
    for (const auto& [column, part] : parts) m.add(column, total * fraction(part, sum));
    m.end_row();
  }
  return m;
}

std::vector<Rational> counting(std::uint32_t size) {
  std::vector<Rational> b(size, -7);
  for (std::uint32_t row = 0; row < size; ++row) b[row] += row;
  return b;
}

/// The answer of refinement alone, so that no fallback can hide its failure.
std::optional<std::vector<Rational>> refined(const SparseRows<Rational>& m,
                                             const std::vector<Rational>& b, std::uint32_t width,
                                             const oracle::WorkMonitor& monitor = default_meter) {
  const oracle::IntegerSystem system = oracle::clear_denominators(m, b, monitor);
  auto y = oracle::solve_by_refinement(system, width, monitor);
  if (!y) return std::nullopt;
  y->bottom *= system.scale;
  return oracle::lowest_terms(*y);
}

TEST(Refinement, AgreesWithEliminationByEitherInnerSolver) {
  check_property([] {
    const auto size = *rc::gen::inRange<std::uint32_t>(2, 16);
    const Rational total = *rc::gen::element(fraction(1, 2), fraction(99, 100), power(10, -400),
                                             1 - power(10, -9), 1 - power(3, -18));
    const auto grain = *rc::gen::element<std::uint64_t>(1, 1000, 1ULL << 54, 1ULL << 63);
    const auto m = ring_with_chords(size, *rc::gen::element(0, 1, 5), total, grain,
                                    *rc::gen::arbitrary<std::uint64_t>());
    const auto b = *rc::gen::container<std::vector<Rational>>(size, hostile_numbers(200));
    const auto expected = solve_fixed_point(m, b);
    // The width only steers the choice: 1 asks for factors, and 100 for sweeps.
    for (const std::uint32_t width : {1, 100}) RC_ASSERT((refined(m, b, width) == expected));
  });
}

TEST(Refinement, StopsEarlyWhenTheAnswerIsShort) {
  std::uint64_t steps = 0;
  std::uint64_t most_steps = 0;
  const OracleOptions options{.on_progress = [&](const OracleProgress& progress) {
    if (progress.stage != "refining the values") return;
    ++steps;
    most_steps = progress.total;
  }};
  const auto m = ring_with_chords(500, 4, fraction(7, 10), 1000);
  EXPECT_EQ(refined(m, std::vector<Rational>(500, 1), 250, oracle::WorkMonitor(options)),
            std::vector<Rational>(500, fraction(10, 3)));
  EXPECT_THAT(steps, ::testing::AllOf(::testing::Gt(0U), ::testing::Lt(10U)));
  EXPECT_GT(most_steps, 200U);
}

TEST(FloatSystem, FactorsOnlyAChainThatMixesSlowly) {
  const auto is_factored = [](int chords, std::uint32_t width) {
    bool factored = false;
    const OracleOptions options{.on_progress = [&](const OracleProgress& progress) {
      factored |= progress.stage == "factoring";
    }};
    const oracle::WorkMonitor monitor(options);
    const auto m = ring_with_chords(500, chords, fraction(999, 1000), 1000);
    oracle::FloatSystem system(
        m.map([](std::uint32_t, const Rational& x) { return nearest<double>(x); }), width, monitor);
    std::vector<double> x;
    EXPECT_TRUE(system.solve(std::vector<double>(500, 1), x));
    EXPECT_THAT(x, ::testing::Each(::testing::DoubleNear(1000, 1e-6)));
    return factored;
  };
  EXPECT_FALSE(is_factored(4, 250));
  EXPECT_TRUE(is_factored(0, 1));
}

TEST(FloatSystem, FactorsAWideTreeWithoutLongSweeping) {
  constexpr std::uint32_t size = 4095;
  SparseRows<double> walk;
  for (std::uint32_t row = 0; row < size; ++row) {
    const bool is_leaf = 2 * row + 1 >= size;
    if (row > 0) walk.add((row - 1) / 2, is_leaf ? 1 : 1.0 / 3);
    if (!is_leaf) walk.add(2 * row + 1, 1.0 / 3);
    if (!is_leaf) walk.add(2 * row + 2, 1.0 / 3);
    walk.end_row();
  }
  // A tree can be eliminated with no new cell, and the approximate order comes near that.
  EXPECT_THAT(oracle::count_fill(walk, 2 * walk.cell_count()),
              ::testing::Optional(::testing::Ge(walk.cell_count())));
  EXPECT_EQ(oracle::count_fill(walk, size), std::nullopt);

  int reports = 0;
  const OracleOptions options{.on_progress = [&](const OracleProgress&) { ++reports; }};
  const oracle::WorkMonitor monitor(options);
  std::vector<double> x;
  EXPECT_TRUE(oracle::FloatSystem(walk, 2048, monitor).solve(std::vector<double>(size, 1), x));
  EXPECT_LT(reports, 200);
}

TEST(ExactSystem, RefusesACommonDenominatorThatDoesNotFit) {
  const OracleOptions options{.memory_limit = 100'000};
  std::vector<Rational> b = counting(1000);
  for (Rational& entry : b) entry = 1 / (1'000'000 + entry);
  EXPECT_THROW(oracle::clear_denominators(ring_with_chords(1000, 0, fraction(1, 2), 1), b,
                                          oracle::WorkMonitor(options)),
               LimitError);
}

TEST(ExactSystem, SolvesWhatIsSingularInDoubles) {
  for (const int exponent : {-14, -16, -30}) {
    const auto m = ring_with_chords(20, 3, 1 - power(10, exponent), 1000);
    const auto b = counting(20);
    ASSERT_EQ(refined(m, b, 1), std::nullopt);
    for (const std::uint32_t width : {1, 100}) {
      EXPECT_EQ(oracle::solve_exactly(m, b, width, default_meter), solve_fixed_point(m, b));
    }
  }
}

TEST(ExactSystem, KeepsEveryMethodWithinTheMemoryLimit) {
  const OracleOptions options{.memory_limit = 20'000};
  for (const Rational& total : {fraction(1, 2), 1 - power(10, -30)}) {
    const auto m = ring_with_chords(100, 3, total, 1000);
    for (const std::uint32_t width : {1, 50}) {
      EXPECT_THROW(oracle::solve_exactly(m, counting(100), width, oracle::WorkMonitor(options)),
                   LimitError);
    }
  }
}

}  // namespace
}  // namespace exactmdp::test
