#include "properties/support/checks.hpp"

#include <sstream>

#include <fmt/format.h>

#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/number/print.hpp"
#include "properties/support/evidence.hpp"
#include "properties/support/numeric_proof.hpp"
#include "properties/support/samples.hpp"
#include "properties/support/trial.hpp"

namespace exactmdp::book {
namespace {

/// δ = 2 (n + a + 6) u M, as docs/rounding.md derives it.
Rational backup_rounding(const Model& model, const Rational& largest_drawn) {
  Rational largest_reward;
  std::size_t most_actions = 0;
  for (const State state : model.states()) {
    most_actions = max<std::size_t>(most_actions, model.choices(state).size());
    for (const Choice choice : model.choices(state)) {
      largest_reward = max(largest_reward, abs(model.reward(choice)));
    }
  }
  const Rational magnitude = horizon(model.discount()) * largest_reward + largest_drawn;
  return 2 * (model.state_count() + most_actions + 6) * high_precision_roundoff() * magnitude;
}

std::string report_on(const Faults& faults, const Model& model, const std::string& draws) {
  std::ostringstream report;
  if (faults.step) report << "Failing step: " << *faults.step << '\n';
  if (faults.conclusion) report << "Failing conclusion: " << *faults.conclusion << '\n';
  report << "Model, as a file for `exactmdp solve`:\n";
  write_json_model(report, model);
  report << "\nVariables:\n" << draws;
  return report.str();
}

struct TrialOptions {
  bool is_twin = false;
  std::optional<Slack> slack;
};

template <class S>
Trial try_case(const ChainOver<S>& chain, const Example& example, Tally& tally,
               const TrialOptions& options = {}) {
  Given<S> given(example);
  const auto allowed = [&] {
    const Rational steps = horizon(example.model.discount());
    return options.slack->factor * power(steps, options.slack->horizon_power) *
           backup_rounding(example.model, given.largest_drawn());
  };
  NumericProof<S> proof(tally, options.is_twin,
                        options.slack ? std::function<Rational()>(allowed) : nullptr);
  ++tally.cases;
  Trial trial;
  try {
    chain(given, proof);
    trial.faults = proof.faults();
  } catch (const std::exception& error) {
    trial.faults.step = proof.faults().step.value_or(fmt::format("exception: {}", error.what()));
  }
  if (trial.faults.any()) trial.report = report_on(trial.faults, example.model, given.describe());
  return trial;
}

void expect_substance(const Tally& tally) {
  EXPECT_GT(tally.cases_concluding, 0) << "No case reached a conclusion.";
  std::pair<std::uint64_t, std::string_view> rarest{tally.cases_concluding, "a conclusion"};
  for (const auto& [hypothesis, cases] : tally.cases_meeting) {
    EXPECT_GT(cases, 0) << "No case met the hypothesis: " << hypothesis;
    if (cases < rarest.first) rarest = {cases, hypothesis};
  }
  record("rarest_demand", rarest.second);
  record("rarest_demand_cases", rarest.first);
}

/// Fails the test if it does not.
template <class S>
bool holds_on_random_cases(const ChainOver<S>& chain, const std::function<Example()>& draw,
                           int cases, Tally& tally, const TrialOptions& options = {}) {
  std::string report;
  const auto property = [&] {
    const Trial trial = try_case(chain, draw(), tally, options);
    if (!trial.faults.any()) return;
    report = trial.report;
    RC_FAIL("The proof fails.");
  };
  const std::optional<std::string> search = test::find_counterexample(property, cases);
  if (search) ADD_FAILURE() << (report.empty() ? *search : report);
  return !search;
}

void expect_rejection(const Trial& trial) {
  ASSERT_TRUE(trial.faults.conclusion) << "The false claim was not refuted.\n" << trial.report;
  record("violated", *trial.faults.conclusion);
  if (trial.faults.step) record("failing_step", *trial.faults.step);
}

/// A shrunk counterexample.
struct Find {
  std::uint64_t cases = 0;  // How many were drawn until it turned up; 0 if it never did.
  State states = 0;
  Trial trial;
};

Find find_after(std::uint64_t skipped, const ChainOver<Rational>& claim, const ModelFamily& family,
                int cases) {
  Tally tally;
  Find find;
  std::uint64_t drawn = 0;
  const auto property = [&] {
    if (++drawn <= skipped) return;
    const Example example = draw_example(family);
    Trial trial = try_case(claim, example, tally);
    if (!trial.faults.conclusion) return;
    find = {.cases = find.cases > 0 ? find.cases : drawn,
            .states = example.model.visible_state_count(),
            .trial = std::move(trial)};
    RC_FAIL("The claim is false.");
  };
  test::find_counterexample(property, cases);
  return find;
}

/// Draws cases until one refutes the twin, and records how many that took.
void search_against_twin(const ChainOver<Rational>& chain, const TwinSearch& search) {
  Tally tally;
  std::uint64_t drawn = 0;
  std::optional<Trial> theorem;  // On the case that refutes the twin.
  const auto property = [&] {
    if (theorem) return;  // Nobody reads this case, so it is not shrunk.
    const Example example = draw_example(search.family);
    ++drawn;
    if (!try_case(chain, example, tally, {.is_twin = true}).faults.conclusion) return;
    theorem = try_case(chain, example, tally);
    RC_FAIL("The twin is false.");
  };
  test::find_counterexample(property, search.most_cases);
  record("search_cases", theorem ? drawn : 0);
  record("search_tried", drawn);
  if (theorem) {
    EXPECT_FALSE(theorem->faults.any())
        << "The case that refutes the twin breaks the theorem too.\n"
        << theorem->report;
  } else {
    EXPECT_TRUE(search.may_miss) << "Random search did not refute the twin.";
  }
}

}  // namespace

Trial replay(const ChainOver<Rational>& chain, const Example& example, bool is_twin, Tally& tally) {
  return try_case(chain, example, tally, {.is_twin = is_twin});
}

void check_exactly(const ChainOver<Rational>& chain, const ModelFamily& family, int cases) {
  Tally tally;
  if (!holds_on_random_cases(chain, [&] { return draw_example(family); }, cases, tally)) return;
  expect_substance(tally);
  record_counts("exact", tally);
  record_closest(tally);
}

void check_on_larger_models(const ChainOver<Rational>& chain, const ModelFamily& family,
                            int cases) {
  check_on_larger_models_of(chain, {family}, cases);
}

void check_on_larger_models_of(const ChainOver<Rational>& chain,
                               const std::vector<ModelFamily>& families, int cases) {
  State states = 0;
  std::size_t actions = 0;
  std::size_t successors = 0;
  const auto draw = [&](const ModelFamily& family) {
    Example example = draw_larger_example(family);
    const Model& model = example.model;
    states = max(states, model.visible_state_count());
    for (const State state : model.states()) {
      actions = max<std::size_t>(actions, model.choices(state).size());
      for (const Choice choice : model.choices(state)) {
        successors = max<std::size_t>(successors, std::ranges::distance(model.transitions(choice)));
      }
    }
    return example;
  };
  Tally tally;
  for (const ModelFamily& family : families) {
    if (!holds_on_random_cases(chain, [&] { return draw(family); }, cases, tally)) return;
  }
  expect_substance(tally);
  record_counts("larger", tally);
  record("states", states);
  record("actions", actions);
  record("successors", successors);
}

void check_examples(const ChainOver<Rational>& chain, const std::vector<Example>& examples) {
  Tally tally;
  for (const Example& example : examples) {
    const Trial trial = try_case(chain, example, tally);
    EXPECT_FALSE(trial.faults.any()) << trial.report;
  }
  expect_substance(tally);
  record_counts("examples", tally);
}

void check_with_rounding(const ChainOver<HighPrecision>& chain, Slack slack,
                         const ModelFamily& family) {
  constexpr std::array precisions{30U, 100U};
  Tally tally;
  for (const unsigned digits : precisions) {
    const WorkingDigits working(digits);
    SCOPED_TRACE(fmt::format("at {} digits", digits));
    const auto draw = [&] { return draw_example(family); };
    if (holds_on_random_cases(chain, draw, test::usual_cases / 2, tally, {.slack = slack}))
      expect_substance(tally);
  }
  record_counts("high-precision", tally);
  record("digits", fmt::format("{} and {}", precisions[0], precisions[1]));
  record("slack_factor", slack.factor);
  record("slack_horizon_power", slack.horizon_power);
  record("slack_used", to_decimal(tally.slack_used, 2, Rounding::up));
}

void check_false_twin(const ChainOver<Rational>& chain, std::string_view twin,
                      const Example& example, const TwinSearch& search) {
  Tally tally;
  const Trial theorem = try_case(chain, example, tally);
  EXPECT_FALSE(theorem.faults.any()) << theorem.report;
  record("kind", "twin");
  record("twin", twin);
  expect_rejection(try_case(chain, example, tally, {.is_twin = true}));
  search_against_twin(search.searched ? search.searched : chain, search);
}

void check_counterexample(const ChainOver<Rational>& claim, const Example& example) {
  Tally tally;
  record("kind", "counterexample");
  expect_rejection(try_case(claim, example, tally));
}

void check_search_refutes(const ChainOver<Rational>& claim, State states, const ModelFamily& family,
                          int most_cases) {
  // For some claims shrinking gets stuck two times in three, so the search may go on to other finds.
  constexpr int most_finds = 200;
  Find find;
  int finds = 0;
  for (; finds < most_finds && (finds == 0 || find.states > states); ++finds) {
    find = find_after(find.cases, claim, family, most_cases);
    ASSERT_GT(find.cases, 0) << "No counterexample was found.";
  }
  EXPECT_LE(find.states, states) << find.trial.report;
  record("kind", "search");
  record("cases", find.cases);
  record("finds", finds);
  record("states", find.states);
  record("report", find.trial.report);
  expect_rejection(find.trial);
}

}  // namespace exactmdp::book
