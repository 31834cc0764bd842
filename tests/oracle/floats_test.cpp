// Models that keep their floats, against the same numbers as decimals, and against repair_row().
#include <cmath>
#include <map>
#include <random>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/exactmdp.hpp"
#include "judge/second_reading/held_iteration.hpp"
#include "judge/second_reading/second_reading.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

/// Arrays in the pair form, which own their numbers.
template <class Float>
struct Arrays {
  std::int64_t state_count = 0;
  std::vector<std::int64_t> states, actions, starts{0}, successors;
  std::vector<Float> probabilities, rewards;
  bool rewards_by_entry = false;
  Rational discount = fraction(9, 10);
  Objective objective = Objective::max;
  RowRepair repair = std::same_as<Float, float> ? RowRepair::float32 : RowRepair::decimal;

  [[nodiscard]] Model quick() const {
    return model_from_floats({state_count, states, actions, starts, std::span(successors),
                              std::span(probabilities), std::span(rewards), rewards_by_entry,
                              discount, objective, repair});
  }
  [[nodiscard]] Model plain() const {
    return model_from_arrays({state_count, states, actions, starts, successors,
                              column_of(probabilities), column_of(rewards), rewards_by_entry,
                              discount, objective, repair});
  }
};

enum class RowKind { random, tiny_entries, simple_fractions, six_places, counts };

std::vector<double> random_row(RowKind kind, std::size_t length, std::mt19937_64& random) {
  std::uniform_real_distribution<double> uniform(0.1, 1);
  std::vector<double> row(length);
  double sum = 0;
  for (double& entry : row) {
    entry = kind == RowKind::simple_fractions || kind == RowKind::counts
                ? std::ceil(9 * uniform(random))
                : uniform(random);
    if (kind == RowKind::tiny_entries && sum > 0)
      entry *= std::pow(10, -330 * std::pow(uniform(random), 4));
    sum += entry;
  }
  for (double& entry : row) {
    if (kind != RowKind::counts) entry /= sum;
    if (kind == RowKind::six_places) entry = std::round(entry * 1e6) / 1e6;
    // As far from its fraction as it can be and still mean it.
    if (kind == RowKind::simple_fractions) entry += 8e-16;
  }
  return row;
}

template <class Float>
Arrays<Float> random_arrays(std::int64_t states, std::int64_t actions, std::size_t length,
                            RowKind kind, std::uint64_t seed,
                            std::uint64_t distinct_rows = UINT64_MAX) {
  std::mt19937_64 random(seed);
  Arrays<Float> arrays{.state_count = states,
                       .rewards_by_entry = distinct_rows == UINT64_MAX && seed % 3 == 0};
  if (kind == RowKind::counts) arrays.repair = RowRepair::normalize;
  if (seed % 2 == 0) arrays.objective = Objective::min;
  const auto draw_reward = [&] {
    return static_cast<Float>(std::normal_distribution<double>(1)(random));
  };
  for (std::int64_t pair = 0; pair < states * actions; ++pair) {
    const std::int64_t place = seed % 5 == 0 ? states * actions - 1 - pair : pair;
    arrays.states.push_back(place / actions);
    arrays.actions.push_back(place % actions);
    std::mt19937_64 of_row(seed + random() % distinct_rows);
    for (const double probability : random_row(kind, length, of_row)) {
      const bool ends = seed % 7 < 2 && probability > 0.01 && of_row() % 9 == 0;
      arrays.successors.push_back(ends ? -1 : static_cast<std::int64_t>(of_row() % states));
      arrays.probabilities.push_back(static_cast<Float>(probability));
      if (arrays.rewards_by_entry) arrays.rewards.push_back(draw_reward());
    }
    if (!arrays.rewards_by_entry) arrays.rewards.push_back(draw_reward());
    arrays.starts.push_back(std::ssize(arrays.successors));
  }
  return arrays;
}

bool holds(Ball ball, const Rational& x) {
  return abs(x - exact_value(ball.center)) <= exact_value(ball.radius);
}

/// The doubles must have the signs of the exact numbers, and lie within their radii of them.
void check_doubles(const Model& model) {
  const DoubleRows& rows = model.doubles();
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    RC_ASSERT(exact_value(rows.rewards[choice]).sign() == model.reward(choice).sign());
    RC_ASSERT(holds(rows.reward(choice), model.reward(choice)));
    std::map<State, std::pair<Rational, Rational>> seen;  // A sum and its radius.
    rows.for_each(choice, [&](State next, double p) {
      RC_ASSERT(p > 0);
      seen[next].first += exact_value(p);
      seen[next].second += exact_value(rows.radius.around(p).radius);
    });
    RC_ASSERT(seen.size() == model.exact_rows().row(choice).size());
    for (const auto& [next, p] : model.transitions(choice))
      RC_ASSERT(abs(seen[next].first - p) <= seen[next].second);
  }
}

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

TEST(Floats, ALargeModelPassesAsHeldWithoutBeingMadeExact) {
  const auto compare = [&]<class Float>(const Arrays<Float>& arrays) {
    // Value iteration on the arrays as they are.
    std::vector<double> values(arrays.state_count);
    const double sign = arrays.objective == Objective::max ? 1 : -1;
    for (int sweep = 0; sweep < 400; ++sweep) {
      std::vector<double> best(values.size(), -sign * HUGE_VAL);
      for (std::size_t row = 0; row < arrays.states.size(); ++row) {
        double q = arrays.rewards_by_entry ? 0 : arrays.rewards[row];
        for (auto entry = arrays.starts[row]; entry < arrays.starts[row + 1]; ++entry) {
          const std::int64_t next = arrays.successors[entry];
          q += double{arrays.probabilities[entry]} *
               ((arrays.rewards_by_entry ? arrays.rewards[entry] : 0) +
                (next < 0 ? 0 : 0.9 * values[next]));
        }
        best[arrays.states[row]] = sign * std::max(sign * best[arrays.states[row]], sign * q);
      }
      values = best;
    }
    const Model model = arrays.quick();
    const JudgeOptions options{.tolerance = power(10, -9)};
    const std::uint64_t before = exact_conversions();
    const Verdict verdict = judge(model, {values}, options);
    EXPECT_TRUE(verdict.passed());
    EXPECT_EQ(verdict.reading, Reading::as_held);
    values[1] += 2e-9;
    EXPECT_FALSE(judge(model, {values}, options).passed());
    EXPECT_EQ(exact_conversions(), before);
  };
  compare(random_arrays<double>(700, 3, 5, RowKind::six_places, 21));
  auto penalised = random_arrays<double>(700, 3, 5, RowKind::six_places, 1);
  penalised.rewards[1] = -1e12;
  compare(penalised);
  compare(random_arrays<float>(700, 3, 5, RowKind::random, 3));
  compare(random_arrays<float>(40, 30, 10, RowKind::random, 5, 20));
}

TEST(Floats, TheSecondReadingIsSkippedOnlyWhereItWouldFailToo) {
  int failed = 0;
  int saved = 0;
  check_property(
      [&] {
        auto arrays = random_arrays<double>(
            5, 2, 3, RowKind::six_places, 7 * *rc::gen::resize(100, rc::gen::inRange(0UL, 9999UL)));
        arrays.discount = 1;
        for (double& reward : arrays.rewards) reward = std::abs(reward);
        const Model model = arrays.plain();
        Question question;
        if (*rc::gen::arbitrary<bool>()) {
          question.target = {std::vector<bool>(model.state_count()),
                             *rc::gen::element(Measure::probability, Measure::reward)};
          question.target->states[0] = true;
        }
        const JudgeOptions options{.tolerance = power(10, -9),
                                   .relative = *rc::gen::arbitrary<bool>()};
        const StateSet all(model.state_count(), true);
        const auto held = iterated_held_reference(HeldModel(model, all), question,
                                                  solve(model, question).policy, options.oracle);
        if (!held) return;
        const Rational error = *rc::gen::element<Rational>(0, 0, power(10, -5), -power(10, -4),
                                                           fraction(1, 10), fraction(-1, 10));
        Answer answer{std::vector<GivenValue>(),
                      as_stochastic(model, *rc::gen::element(held->policy, held->policy,
                                                             first_choices(model)))};
        for (const State state : model.visible_states()) {
          const Extended value = held->values.at(state).value;
          answer.values->emplace_back(value.is_finite() ? Extended(value.finite() * (1 + error))
                                                        : value);
        }
        const auto as_held = find({model, question, answer, options, all}, question, *held);
        const Verdict verdict = judge(model, question, answer, options);
        RC_ASSERT(verdict.passed() || !as_held || !as_held->verdict.passed());
        failed += verdict.passed() ? 0 : 1;
        saved += verdict.reading == Reading::as_held ? 1 : 0;
      },
      600);
  EXPECT_GT(failed, 50);
  EXPECT_GT(saved, 20);
}

TEST(Floats, AWrongAnswerForALargeModelFailsWithoutExactValuesOnEachQuestion) {
  auto arrays = random_arrays<double>(2000, 2, 3, RowKind::random, 14);
  arrays.discount = 1;
  for (double& reward : arrays.rewards) reward = 0.1 + std::abs(reward);
  const Model model = arrays.quick();
  Target first{std::vector<bool>(model.state_count())};
  std::fill_n(first.states.begin(), 50, true);
  const auto fail = [](std::string_view note) { ADD_FAILURE() << note; };
  for (Question question :
       {Question{}, Question{first}, Question{.criterion = Criterion::average}}) {
    question.tolerance = power(10, -9);
    const std::vector<double> right = solve(model, question).values.nearest_doubles();
    for (const double error : {-0.01, 0.01}) {
      std::vector values(right.begin(), right.begin() + model.visible_state_count());
      values[99] += error;
      const Answer answer{values};
      EXPECT_FALSE(judge(model, question, answer, {.oracle = {.on_note = fail}}).passed());
    }
  }
}

TEST(Floats, TheResidualOfAnAnswerPassesNothingThatFails) {
  const Model model = random_arrays<double>(200, 100, 3, RowKind::random, 1, 50).quick();
  const Solution right = solve_bounded(model, power(10, -11));
  const auto passes = [&](double shift, double spike, const Policy& policy) {
    std::vector<double> values = right.values.nearest_doubles();
    values.resize(model.visible_state_count());
    for (double& value : values) value += shift;
    values.back() += spike;
    return judge(model, {.values = values, .policies = {policy}}).passed();
  };
  for (const double sign : {1, -1}) {
    EXPECT_TRUE(passes(sign * 0.999e-6, 0, right.policy));
    EXPECT_FALSE(passes(sign * 1.001e-6, 0, right.policy));
    EXPECT_TRUE(passes(0, sign * 0.999e-6, right.policy));
    EXPECT_FALSE(passes(0, sign * 1.001e-6, right.policy));
  }
  EXPECT_FALSE(passes(0, NAN, right.policy));
  Policy wrong = right.policy;
  wrong.front() = wrong.front() == 0 ? 1 : 0;
  EXPECT_FALSE(passes(0, 0, wrong));
  EXPECT_FALSE(judge(model, {.policies = {wrong}}).passed());
  EXPECT_TRUE(judge(model, {.policies = {right.policy}}).passed());
}

}  // namespace
}  // namespace exactmdp::test
