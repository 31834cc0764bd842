// Models that keep their floats, against the same numbers as decimals, and against repair_row().
#include <cmath>
#include <map>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/exactmdp.hpp"
#include "judge/second_reading/held_model.hpp"
#include "judge/second_reading/second_reading.hpp"
#include "tests/support/doubles.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/random_arrays.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

/// The model and its adjustments by the definition: each row through repair_row().
template <class Float>
std::pair<Model, RowAdjustments> by_definition(const Arrays<Float>& arrays) {
  std::map<std::pair<std::int64_t, std::int64_t>, std::size_t> order;
  for (std::size_t row = 0; row < arrays.states.size(); ++row)
    order[{arrays.states[row], arrays.actions[row]}] = row;
  RowBuilder rows(static_cast<State>(arrays.state_count));
  RowAdjustments adjustments;
  for (const auto& [pair, row] : order) {
    if (pair.second == 0) rows.add_state();
    const auto entries = std::views::iota(arrays.starts[row], arrays.starts[row + 1]);
    std::vector<WrittenNumber> written;
    for (const std::int64_t entry : entries)
      written.push_back(shortest_decimal(arrays.probabilities[entry]));
    const std::vector<Rational> meant = repair_row(written, arrays.repair);
    adjustments.record(written, meant);
    Rational reward = arrays.rewards_by_entry ? 0 : shortest_decimal(arrays.rewards[row]).value;
    std::vector<Successor> successors;
    for (const std::int64_t entry : entries) {
      const Rational& p = meant[successors.size()];
      successors.push_back({static_cast<State>(arrays.successors[entry]), p});
      if (arrays.rewards_by_entry) reward += p * shortest_decimal(arrays.rewards[entry]).value;
    }
    rows.add_choice(std::to_string(pair.second), reward, successors);
  }
  return {std::move(rows).build(arrays.discount, arrays.objective), adjustments};
}

template <class Float>
void check_against_the_plain_route() {
  const RowKind kind =
      *rc::gen::element(RowKind::random, RowKind::tiny_entries, RowKind::simple_fractions,
                        RowKind::six_places, RowKind::counts);
  const std::size_t length = kind == RowKind::six_places ? 5 : *rc::gen::element(1, 2, 3, 7, 400);
  auto arrays = random_arrays<Float>(*rc::gen::element(1, 2, 6), 4, length, kind,
                                     *rc::gen::resize(100, rc::gen::arbitrary<std::uint32_t>()),
                                     *rc::gen::element<std::uint64_t>(2, UINT64_MAX));
  arrays.discount = *rc::gen::element(fraction(1, 3), fraction(9999, 10'000), Rational(1));
  const Model quick = arrays.quick();
  const Model plain = arrays.plain();
  RC_ASSERT(has_noticeable_rounding(quick) == has_noticeable_rounding(plain));

  Decimals values{.places = *rc::gen::element(0, 9, 15, 25)};
  const std::int64_t size = std::int64_t{1} << *rc::gen::element(4, 40, 56);
  const std::int64_t offset = *rc::gen::element<std::int64_t>(0, std::int64_t{1} << 55);
  for ([[maybe_unused]] const State state : plain.states()) {
    values.counts.push_back(offset + *rc::gen::resize(100, rc::gen::inRange(-size, size)));
  }
  const PackedValues packed_values(values);
  const auto [defined, adjustments] = by_definition(arrays);
  const EnclosedValues x = enclose(packed_values);
  const EnclosedBackup seen(quick, Discounting(quick.discount()), true, x);
  const ExactBackup exact(defined, defined.discount());
  for (const State state : plain.states()) {
    for (const Choice choice : plain.choices(state)) {
      RC_ASSERT(holds(seen(choice), exact(choice, entries_of(packed_values.unpacked())).value()));
      RC_ASSERT(
          holds(seen.advantage(state, choice),
                exact.advantage(state, choice, entries_of(packed_values.unpacked())).value()));
    }
  }
  for (const Model& model : {quick, plain}) {
    check_doubles(model);
    RC_ASSERT(model == defined);
    RC_ASSERT(model.adjustments().rows == adjustments.rows);
    RC_ASSERT(model.adjustments().largest_change == adjustments.largest_change);
  }
  // So it is with the models that follow from it.
  std::mt19937_64 random(values.counts[0]);
  StochasticPolicy<double> mixed;
  for (const State state : plain.states())
    std::ranges::copy(random_row(kind == RowKind::counts ? RowKind::random : kind,
                                 plain.choices(state).size(), random),
                      std::back_inserter(mixed.probability));
  check_doubles(induced_chain(quick, mixed));
  StateSet stops(quick.state_count());
  stops[0] = true;
  check_doubles(quick.stopped_at(stops));
  const HeldModel held(quick, StateSet(quick.state_count(), true));
  check_doubles(held.divided(held.sum_above_all()));
  check_doubles(held.divided(std::nullopt));
  const Policy first = first_choices(plain);
  RC_ASSERT(induced_chain(quick, first) == induced_chain(plain, first));
}

TEST(Floats, MeanTheSameModelAndStayWithinTheirRadius) {
  check_property(check_against_the_plain_route<double>, 300);
  check_property(check_against_the_plain_route<float>);
}

TEST(Floats, ATinyEntryIsAMove) {
  const Arrays<double> arrays{2, {0, 1}, {0, 0}, {0, 2, 3}, {0, 1, 1}, {1, 1e-17, 1}, {0, 0}};
  check_property([&] { check_doubles(arrays.quick()); }, 1);
  const Question reach{Target{{false, true}}, fraction(1, 1000)};
  EXPECT_EQ(solve(arrays.quick(), reach).values.at(0), Extended(1));
}

TEST(Floats, GetTheErrorsOfThePlainRoute) {
  const auto good = random_arrays<double>(3, 2, 3, RowKind::random, 1);
  const std::vector<std::function<void(Arrays<double>&)>> faults{
      [](auto& a) { a.probabilities[0] += 1e-7; },
      [](auto& a) { a.probabilities[1] = NAN; },
      [](auto& a) { a.probabilities[1] -= 1, a.probabilities[2] += 1; },
      [](auto& a) { a.rewards[2] = INFINITY; },
      [](auto& a) { a.successors[4] = 3; },
      [](auto& a) { a.successors[4] = -2; },
      [](auto& a) { a.actions[1] = 0; },
      [](auto& a) { a.actions[0] = -1; },
      [](auto& a) { a.states[2] = a.states[3] = 2; },
      [](auto& a) { a.states[0] = -1; },
      [](auto& a) { a.state_count = 4; },
      [](auto& a) { a.state_count = 2; },
      [](auto& a) { a.starts[1] = 9; },
      [](auto& a) { a.rewards.pop_back(); },
      [](auto& a) { a.discount = 2; },
      [](auto& a) { a.repair = RowRepair::strict; }};
  for (const auto& spoil : faults) {
    Arrays<double> bad = good;
    spoil(bad);
    EXPECT_THAT(refusal([&] { static_cast<void>(bad.quick()); }),
                ::testing::EndsWith(refusal([&] { static_cast<void>(bad.plain()); })));
    EXPECT_THROW(static_cast<void>(bad.quick()), InputError);
  }
}

TEST(Floats, AcceptJustThePrintedRowsThatThePlainRouteAccepts) {
  std::mt19937_64 random(1);
  std::array<int, 2> outcomes{};
  for (int trial = 0; trial < 4000; ++trial) {
    auto arrays = random_arrays<double>(1, 1, 2 + random() % 8,
                                        trial % 2 == 0 ? RowKind::random : RowKind::tiny_entries,
                                        2 + 210 * random() % 2'100'000);
    const int digits = 4 + static_cast<int>(random() % 5);
    const bool by_places = random() % 2 == 0;
    arrays.probabilities[0] += static_cast<double>(random() % 4) * std::pow(10, -digits);
    for (double& x : arrays.probabilities)
      x = std::strtod(
          (by_places ? fmt::format("{:.{}f}", x, digits) : fmt::format("{:.{}g}", x, digits))
              .c_str(),
          nullptr);
    const auto accepts = [](const auto& build) {
      try {
        return build().state_count() > 0;
      } catch (const InputError&) {
        return false;
      }
    };
    const bool is_accepted = accepts([&] { return by_definition(arrays).first; });
    ASSERT_EQ(accepts([&] { return arrays.plain(); }), is_accepted) << trial;
    ASSERT_EQ(accepts([&] { return arrays.quick(); }), is_accepted) << trial;
    ++outcomes[is_accepted ? 1 : 0];
  }
  EXPECT_THAT(outcomes, ::testing::Each(::testing::Gt(500)));
}

TEST(Floats, BoundsOnLargeModelsHoldForThePlainRoute) {
  const std::vector<Arrays<double>> models{
      random_arrays<double>(900, 3, 5, RowKind::random, 1),
      random_arrays<double>(900, 3, 5, RowKind::six_places, 21),
      random_arrays<double>(900, 3, 5, RowKind::counts, 10),
      random_arrays<double>(40, 30, 30, RowKind::tiny_entries, 7, 20)};
  for (const Arrays<double>& arrays : models) {
    for (const int digits : {6, 20}) {  // The second is beyond what the floats prove.
      const Solution solution = solve_bounded(arrays.quick(), power(10, -digits));
      EXPECT_FALSE(solution.proved_by<ExactValues>());
      EXPECT_LE(std::max(solution.error_bound, solution.policy_loss_bound), power(10, -digits));
      EXPECT_TRUE(verify(arrays.quick(), solution).accepted());
      EXPECT_TRUE(verify(arrays.plain(), solution).accepted());
    }
  }
}

}  // namespace
}  // namespace exactmdp::test
