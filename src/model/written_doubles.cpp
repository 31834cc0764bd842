#include "model/written_doubles.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include "exactmdp/errors.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "model/repair_rules.hpp"
#include "model/written_row.hpp"

namespace exactmdp {
namespace {

/// A row of simple fractions misses 1 by less than this, so a row that misses by more is divided.
bool is_to_be_scaled(const WrittenRow& row, double sum) {
  return !(std::abs(sum - 1) <= static_cast<double>(row.entries().size()) * 0x1p-49);
}

/// WrittenRow::sum(), and the least entry. Inlined, its loop would keep both on the stack.
[[gnu::noinline]] std::pair<double, double> sum_and_least(const WrittenRow& row) {
  double sum = 0;
  double least = 1;
  for (const std::uint32_t entry : row.entries()) {
    sum += row.rows.probabilities[entry];
    least = std::min(least, row.rows.probabilities[entry]);
  }
  return {least < 0 ? row.sum() : sum, least};
}

/// Whether its doubles show that repair_row() accepts a row. No entry is below `least`.
bool is_surely_accepted(const WrittenRow& row, double sum, double least) {
  constexpr std::size_t longest_row = 1 << 24;  // A sum of so many is right to 2^-28.
  const RowRepair repair = row.rows.repair;
  if (repair == RowRepair::strict || row.entries().size() > longest_row) return false;
  if (least < -largest_noise / 2) return false;
  if (row.rows.probabilities.numbers->has_fractions && row.has_fraction()) return false;
  if (repair == RowRepair::normalize) return sum > 0;
  const double miss = std::abs(sum - 1);
  return miss <= error_of_long_sums / 2 || row.is_surely_rounded(miss);
}

bool is_accepted(const WrittenRow& row) {
  if (row.short_miss() == 0) return true;
  try {
    std::ignore = row.meant();
    return true;
  } catch (const InputError&) {
    return false;
  }
}

ProbabilityRadius radius_of(const RowSurvey& survey) {
  if (!survey.has_repairs) return {};
  return {.share = 1.01 * ((survey.longest_row + 2.0) * unit_roundoff + survey.largest_miss),
          .capped_share = 1.01e-9,
          .cap = 1.01e-15};
}

/// By entry, with 0 for each that means 0.
UnfilledVector<double> scaled_probabilities(const WrittenRows& rows) {
  UnfilledVector<double> scaled(rows.next.size());
  Slices(rows.row_count(), rows.next.size()).for_each([&](Slice slice) {
    for (const std::uint32_t index : slice.each()) {
      const WrittenRow row{rows, index};
      const double sum = row.sum();
      const double divisor = is_to_be_scaled(row, sum) ? sum : 1;
      // Dividing by a sum far from 1 would magnify an underflow.
      const bool is_moderate = sum > 0x1p-20 && sum < 0x1p1000;
      const std::vector<Rational> exact = is_moderate ? std::vector<Rational>() : row.meant();
      for (const std::uint32_t entry : row.entries()) {
        const double written = rows.probabilities[entry];
        const double p = is_moderate ? written / divisor
                                     : nearest<double>(exact[entry - rows.first_entry[index]]);
        scaled[entry] = written > 0 ? std::max(p, std::numeric_limits<double>::min()) : 0;
      }
    }
  });
  return scaled;
}

/// The expected reward of a choice with its exact sign. The view must still have every entry.
Ball reward_of(const WrittenRows& rows, const DoubleRows& view, Choice choice) {
  const WrittenColumn& outcomes = rows.outcome_rewards;
  Ball reward = Ball::around(rows.rewards.empty() ? 0 : rows.rewards[choice]);
  if (outcomes.empty()) return reward;
  if (pays_alike(rows, choice)) {
    const Ball paid = Ball::around(outcomes[rows.first_entry[choice]]);
    if (reward.is_zero()) return paid;
    reward = reward + paid;
  } else {
    for (const std::uint32_t entry : rows.entries(choice)) {
      const double p = view.probabilities[entry];
      if (p > 0) reward = reward + view.radius.around(p) * Ball::around(outcomes[entry]);
    }
  }
  if (reward.is_zero() || magnitude(reward).is_surely_positive()) return reward;
  return Ball::around(expected_reward(rows, choice, WrittenRow{rows, choice}.meant()));
}

void set_rewards(const std::shared_ptr<const WrittenRows>& rows, DoubleRows& view) {
  if (rows->outcome_rewards.empty() && rows->rewards.ids.empty() && !rows->rewards.empty()) {
    view.rewards = {rows, rows->rewards.numbers->doubles};
    return;
  }
  UnfilledVector<double> rewards(rows->choice_count());
  UnfilledVector<double> radii(rewards.size());
  Slices(rewards.size(), rows->next.size()).for_each([&](Slice slice) {
    for (const Choice choice : slice.each()) {
      const Ball reward = reward_of(*rows, view, choice);
      rewards[choice] = reward.center;
      radii[choice] = reward.radius;
    }
  });
  view.rewards = std::move(rewards);
  if (!rows->outcome_rewards.empty()) view.reward_radii = std::move(radii);
}

void drop_zeros(DoubleRows& view) {
  UnfilledVector<std::uint32_t> first_entry{0};
  UnfilledVector<State> next;
  UnfilledVector<double> probabilities;
  for (std::uint32_t row = 0; row < view.row_count(); ++row) {
    for (const std::uint32_t entry : view.entries(row)) {
      if (view.probabilities[entry] == 0) continue;
      next.push_back(view.next[entry]);
      probabilities.push_back(view.probabilities[entry]);
    }
    first_entry.push_back(static_cast<std::uint32_t>(next.size()));
  }
  view.first_entry = std::move(first_entry);
  view.next = std::move(next);
  view.probabilities = std::move(probabilities);
}

}  // namespace

void RowSurvey::merge(const RowSurvey& later) {
  if (!refused_row) refused_row = later.refused_row;
  has_repairs = has_repairs || later.has_repairs;
  has_zeros = has_zeros || later.has_zeros;
  needs_scaling = needs_scaling || later.needs_scaling;
  largest_miss = std::max(largest_miss, later.largest_miss);
  longest_row = std::max(longest_row, later.longest_row);
}

RowSurvey survey_rows(const WrittenRows& rows) {
  return Slices(rows.row_count(), rows.next.size()).fold([&](Slice slice) {
    RowSurvey survey;
    for (const std::uint32_t index : slice.each()) {
      const WrittenRow row{rows, index};
      const auto [sum, least] = sum_and_least(row);
      // Once one row needs repair, it no longer matters which others sum to exactly 1.
      if (survey.has_repairs || !row.sums_to_one()) {
        survey.has_repairs = true;
        if (!is_surely_accepted(row, sum, least) && !is_accepted(row))
          return RowSurvey{.refused_row = index};
      }
      survey.has_zeros = survey.has_zeros || least <= 0;
      survey.longest_row = std::max<std::uint32_t>(survey.longest_row, row.entries().size());
      if (is_to_be_scaled(row, sum)) {
        survey.needs_scaling = true;
      } else {
        survey.largest_miss = std::max(survey.largest_miss, std::abs(sum - 1));
      }
    }
    return survey;
  });
}

DoubleRows doubles_of(const std::shared_ptr<const WrittenRows>& rows, const RowSurvey& survey) {
  DoubleRows view{.first_entry = {rows, rows->first_entry},
                  .next = {rows, rows->next},
                  .probabilities = {rows, rows->probabilities.numbers->doubles},
                  .shared_row = {rows, rows->shared_row},
                  .radius = radius_of(survey)};
  if (survey.needs_scaling || survey.has_zeros || !rows->probabilities.ids.empty())
    view.probabilities = scaled_probabilities(*rows);
  set_rewards(rows, view);
  if (survey.has_zeros) drop_zeros(view);
  return view;
}

}  // namespace exactmdp
