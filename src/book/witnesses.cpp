#include <ranges>
#include <set>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "book/evidence.hpp"
#include "exactmdp/book/checks.hpp"
#include "exactmdp/book/detail/trial.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp::book {
namespace {

/// The bounds that one witness, on its own, attains each time that the chain states them.
std::set<std::string> attained_every_time(const ChainOver<Rational>& chain,
                                          const std::vector<Example>& witnesses) {
  std::set<std::string> attained;
  for (const Example& witness : witnesses) {
    Tally alone;
    try_case(chain, witness, alone);
    for (const auto& [bound, approach] : alone.bounds) {
      if (approach.is_attained && !approach.ever_missed) attained.insert(bound);
    }
  }
  return attained;
}

/// The witnesses of one discount must attain each bound in `all`, the tally of every discount.
void expect_attained(const ChainOver<Rational>& chain, const std::vector<Example>& witnesses,
                     const std::string& discount, const Tally& all, bool every_time) {
  Tally tally;
  for (const Example& witness : witnesses) try_case(chain, witness, tally);
  const std::set<std::string> steady = attained_every_time(chain, witnesses);
  for (const std::string& bound : std::views::keys(all.bounds)) {
    const Approach& approach = tally.bounds[bound];
    const std::string which = fmt::format("{}, at discount {}", bound, discount);
    expect(approach.is_attained, "No witness attains the bound: " + which);
    expect(!every_time || steady.contains(bound),
           "No witness attains the bound every time: " + which);
    for (std::size_t term = 0; term < approach.term_matters.size(); ++term) {
      expect(approach.term_matters[term],
             fmt::format("Term {} is 0 wherever a witness attains the bound: {}", term + 1, which));
    }
  }
}

/// Checks the witnesses of each of the demands' discounts.
void check_groups(const ChainOver<Rational>& chain, const std::vector<std::vector<Example>>& groups,
                  const WitnessDemands& demands) {
  Tally all;
  for (const Example& witness : std::views::join(groups))
    expect_no_fault(try_case(chain, witness, all));
  expect(!all.bounds.empty(), "No witness reached a tight bound.");

  std::vector<std::string> discounts;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    discounts.push_back(to_fraction(demands.discounts[i]));
    expect_attained(chain, groups[i], discounts.back(), all, demands.every_time);
  }
  std::size_t terms = 0;
  for (const Approach& bound : std::views::values(all.bounds)) terms += bound.term_matters.size();
  record_counts("witness", all);
  record("closest", 1);  // Or else the test has failed.
  record("discounts", fmt::format("{}", fmt::join(discounts, ", ")));
  record("every_time", demands.every_time);
  record("terms", terms);
}

}  // namespace

void check_witness(const ChainOver<Rational>& chain, const std::vector<Witness>& witnesses,
                   const WitnessDemands& demands) {
  std::vector<std::vector<Example>> groups;
  for (const Rational& discount : demands.discounts) {
    std::vector<Example>& group = groups.emplace_back();
    for (const Witness& witness : witnesses) {
      const Rational& own = group.emplace_back(witness(discount)).model.discount();
      expect(own == discount || own == 1,
             "A witness ignores the discount " + to_fraction(discount));
    }
  }
  check_groups(chain, groups, demands);
}

void check_witness(const ChainOver<Rational>& chain, const std::vector<Example>& undiscounted,
                   const WitnessDemands& demands) {
  check_groups(
      chain, {undiscounted},
      {.every_time = demands.every_time, .discounts = {undiscounted.at(0).model.discount()}});
}

}  // namespace exactmdp::book
