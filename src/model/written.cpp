#include "exactmdp/model/detail/written.hpp"

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "model/common_units.hpp"

namespace exactmdp {

/// Turns written rows into exact ones, one after the other.
class RowRepairer {
 public:
  RowRepairer(const WrittenModel& written, RowRepair repair, RowBuilder& rows)
      : written_(written),
        repair_(repair),
        rows_(rows),
        adjustments_(written.earlier_adjustments),
        units_(written.probabilities),
        probability_ids_(written.probabilities.size()),
        reward_ids_(written.rewards.size()) {}

  [[nodiscard]] const RowAdjustments& adjustments() const { return adjustments_; }

  void add(std::uint32_t choice) {
    const Row row = written_.row(choice);
    // Most rows need no repair, and then no probability is copied or looked up a second time.
    std::vector<Rational> meant =
        units_.surely_sums_to_one(row) ? std::vector<Rational>() : repaired(row);
    const WrittenChoice& written = written_.choices[choice];
    const NumberId reward = expected_reward(written.reward, row, meant);
    entries_.resize(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      entries_[i].next = row[i].next;
      entries_[i].probability =
          meant.empty() ? pooled(written_.probabilities, probability_ids_, row[i].probability)
                        : rows_.numbers_.intern(std::move(meant[i]));
    }
    rows_.add_distribution(written_.action_names[written.action], reward, entries_);
  }

 private:
  using Row = std::span<const WrittenOutcome>;
  using IdCache = std::vector<std::optional<NumberId>>;

  std::vector<Rational> repaired(Row row) {
    numbers_.resize(row.size());
    for (std::size_t i = 0; i < row.size(); ++i) {
      numbers_[i] = written_.probabilities[row[i].probability];
    }
    std::vector<Rational> meant = repair_row(numbers_, repair_);
    adjustments_.record(numbers_, meant);
    return meant;
  }

  NumberId pooled(const std::vector<WrittenNumber>& numbers, IdCache& ids, NumberId position) {
    if (!ids[position]) ids[position] = rows_.intern(numbers[position].value);
    return *ids[position];
  }

  NumberId expected_reward(NumberId of_choice, Row row, const std::vector<Rational>& meant) {
    const std::vector<WrittenNumber>& rewards = written_.rewards;
    const NumberId first = row.front().reward;
    if (std::ranges::all_of(row, [&](WrittenOutcome outcome) { return outcome.reward == first; })) {
      if (rewards[first].value.is_zero()) return pooled(rewards, reward_ids_, of_choice);
      if (rewards[of_choice].value.is_zero()) return pooled(rewards, reward_ids_, first);
    }
    Rational sum = rewards[of_choice].value;
    for (std::size_t i = 0; i < row.size(); ++i) {
      sum += (meant.empty() ? written_.probabilities[row[i].probability].value : meant[i]) *
             rewards[row[i].reward].value;
    }
    return rows_.intern(sum);
  }

  const WrittenModel& written_;
  RowRepair repair_;
  RowBuilder& rows_;
  RowAdjustments adjustments_;
  CommonUnits units_;
  IdCache probability_ids_;  // By written number, its position in the model's pool.
  IdCache reward_ids_;
  std::vector<Entry> entries_;  // These two are kept between rows to save allocations.
  std::vector<WrittenNumber> numbers_;
};

namespace {

/// The option that would have a refused row read, if one would.
std::string advice_on(const WrittenModel& written, std::uint32_t choice, RowRepair repair) {
  int least_sign = 0;
  int greatest_sign = 0;
  for (const WrittenOutcome& outcome : written.row(choice)) {
    const int sign = written.probabilities[outcome.probability].value.sign();
    least_sign = std::min(least_sign, sign);
    greatest_sign = std::max(greatest_sign, sign);
  }
  if (least_sign < 0) return "";
  if (greatest_sign == 0) {
    return "; such a row often means that the action is not available, and --drop-zero-rows "
           "reads it so (--normalize needs a positive sum)";
  }
  return repair == RowRepair::strict ? "" : "; --normalize divides each row by its sum";
}

/// A name spelt in two ways splits a row into two that sum to 1 only together.
std::string remark_on_split(const WrittenModel& written, State state, std::uint32_t choice) {
  const auto sum_of = [&](std::uint32_t row) {
    Rational sum;
    for (const WrittenOutcome& outcome : written.row(row)) {
      sum += written.probabilities[outcome.probability].value;
    }
    return sum;
  };
  const Rational missing = 1 - sum_of(choice);
  for (auto other = written.first_choice[state]; other < written.first_choice[state + 1]; ++other) {
    if (other == choice || missing == 1 || abs(sum_of(other) - missing) > power(10, -5)) continue;
    return fmt::format("; action {} has the rest, so perhaps one name is spelt in two ways",
                       quote(written.action_names[written.choices[other].action]));
  }
  return "";
}

bool has_inexact_float32(const WrittenModel& written, const Rational& discount) {
  const auto is_inexact = [](const WrittenNumber& x) {
    return x.binary == Binary::float32 && binary_value(x.value, x.binary) != x.value;
  };
  return is_inexact({.value = discount, .binary = written.discount_binary}) ||
         std::ranges::any_of(written.probabilities, is_inexact) ||
         std::ranges::any_of(written.rewards, is_inexact);
}

std::vector<Rational> binary_values(const std::vector<WrittenNumber>& numbers) {
  std::vector<Rational> values;
  values.reserve(numbers.size());
  for (const WrittenNumber& x : numbers) values.push_back(binary_value(x.value, x.binary));
  return values;
}

}  // namespace

Model exact_model(WrittenModel written, const Rational& discount, Objective objective,
                  RowRepair repair, const RowReporting& reporting) {
  const auto state_count = static_cast<State>(written.first_choice.size() - 1);
  RowBuilder rows = written.state_names.empty() ? RowBuilder(state_count)
                                                : RowBuilder(std::move(written.state_names));
  // Room for the loop of each state, should it be terminal.
  rows.reserve(std::min(written.choices.size() + state_count, max_model_size),
               std::min(written.outcomes.size() + state_count, max_model_size));
  if (written.keeps_end_state) rows.keep_end_state();
  RowRepairer repairer(written, repair, rows);
  for (State state = 0; state < state_count; ++state) {
    const auto choices =
        std::views::iota(written.first_choice[state], written.first_choice[state + 1]);
    choices.empty() ? rows.add_terminal_state() : rows.add_state();
    for (const std::uint32_t choice : choices) {
      if (choice % 1024 == 0 && reporting.on_progress) reporting.on_progress(choice);
      try {
        repairer.add(choice);
      } catch (const InputError& error) {
        std::string cause = error.what() + advice_on(written, choice, repair);
        if (reporting.suspects_spelling) cause += remark_on_split(written, state, choice);
        reporting.refuse(state, choice, cause);
        throw;
      }
    }
  }
  const bool differs = repairer.adjustments().rows > 0 || has_inexact_float32(written, discount);
  const Binary kind = written.discount_binary;
  rows.set_adjustments(repairer.adjustments(),
                       differs ? std::make_shared<WrittenModel>(std::move(written)) : nullptr);
  return std::move(rows).build(discount, objective).with_discount(discount, kind);
}

HeldModel::HeldModel(const Model& model)
    : model_(model),
      written_(*model.table().written),
      probabilities_(binary_values(written_.probabilities)),
      rewards_(binary_values(written_.rewards)) {}

Action HeldModel::action(State state, Choice choice) const {
  if (model_.is_terminal(state)) return action_of(model_, choice);
  const std::uint32_t index = written_.first_choice[state] + choice - model_.choices(state).front();
  Action held{.name = model_.action_name(choice),
              .reward = rewards_[written_.choices[index].reward]};
  for (const auto [next, probability, reward] : written_.row(index)) {
    if (probabilities_[probability].is_zero()) continue;
    held.successors.push_back(
        {std::min(next, model_.visible_state_count()), probabilities_[probability]});
    if (!rewards_[reward].is_zero()) held.reward += probabilities_[probability] * rewards_[reward];
  }
  const auto excess = written_.unrepaired_excess.find(index);
  if (excess != written_.unrepaired_excess.end()) held.reward += excess->second;
  return held;
}

Rational HeldModel::discount() const {
  return binary_value(model_.discount(), model_.discount_binary());
}

}  // namespace exactmdp
