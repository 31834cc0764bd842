#include "exactmdp/model/detail/float_rows.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <stdexcept>

#include "exactmdp/model/detail/written.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/pool.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp {
namespace {

WrittenNumber written_as(double x, Binary binary) {
  WrittenNumber number = shortest_decimal(x);
  number.binary = binary;
  return number;
}

std::vector<WrittenNumber> written_as(const Pool<double>& pool, Binary binary) {
  std::vector<WrittenNumber> numbers(pool.size());
  Slices(numbers.size(), 256 * numbers.size()).for_each([&](Slice slice) {
    for (const NumberId id : slice.each()) numbers[id] = written_as(pool[id], binary);
  });
  return numbers;
}

WrittenModel written_model_of(const FloatRows& rows) {
  const auto visible = static_cast<State>(rows.terminal.size() - (rows.has_end_state ? 1 : 0));
  WrittenModel written{
      .action_names = rows.action_names,
      .first_choice = {rows.first_choice.begin(), rows.first_choice.begin() + visible + 1},
      .discount_binary = rows.discount_binary};
  Pool<double> probabilities;
  Pool<double> rewards;
  const NumberId no_reward = rewards.intern(0);
  const bool by_outcome = !rows.outcome_rewards.empty();
  std::vector<WrittenOutcome> stored;
  stored.reserve(rows.next.size());
  for (std::size_t entry = 0; entry < rows.next.size(); ++entry) {
    stored.push_back({rows.next[entry] == visible ? end_of_episode : rows.next[entry],
                      probabilities.intern(rows.probabilities[entry]),
                      by_outcome ? rewards.intern(rows.outcome_rewards[entry]) : no_reward});
  }
  for (Choice choice = 0; choice < written.first_choice.back(); ++choice) {
    for (const std::uint32_t entry : rows.entries(rows.row_of(choice)))
      written.outcomes.push_back(stored[entry]);
    written.choices.push_back({rows.actions[choice],
                               by_outcome ? no_reward : rewards.intern(rows.rewards[choice]),
                               static_cast<std::uint32_t>(written.outcomes.size())});
  }
  written.probabilities = written_as(probabilities, rows.probability_binary);
  written.rewards = written_as(rewards, rows.reward_binary);
  return written;
}

/// Whether the shortest decimals of a row sum to exactly 1.
bool sums_to_one(const FloatRows& rows, std::uint32_t row) {
  // A decimal of 15 digits that gives a double back is its shortest one.
  constexpr double whole = 1e15;
  double units = 0;
  const auto is_short = [&](std::uint32_t entry) {
    const double count = std::floor(rows.probabilities[entry] * whole + 0.5);
    units += count;
    return units <= whole && count / whole == rows.probabilities[entry];
  };
  if (std::ranges::all_of(rows.entries(row), is_short)) return units == whole;
  Rational sum;
  for (const std::uint32_t entry : rows.entries(row))
    sum += shortest_decimal(rows.probabilities[entry]).value;
  return sum == 1;
}

bool has_repaired_row(const FloatRows& rows) {
  std::atomic<bool> found = false;
  Slices(rows.row_count(), rows.next.size()).for_each([&](Slice slice) {
    for (std::uint32_t row = slice.begin; row < slice.end && !found; ++row) {
      if (!sums_to_one(rows, row)) found = true;
    }
  });
  return found;
}

/// Whether some float32 differs from the decimal that it means.
bool has_inexact_single(std::span<const double> numbers, Binary binary) {
  return binary == Binary::float32 &&
         std::ranges::any_of(numbers, [](double x) { return static_cast<float>(x) != x; });
}

}  // namespace

void FloatRows::add_end_state() {
  if (!shared_row.empty()) shared_row.push_back(row_count());
  if (!outcome_rewards.empty()) outcome_rewards.push_back(0);
  next.push_back(static_cast<State>(terminal.size()));
  probabilities.push_back(1);
  first_entry.push_back(static_cast<std::uint32_t>(next.size()));
  rewards.push_back(0);
  actions.push_back(static_cast<std::uint32_t>(action_names.size()));
  action_names.emplace_back();
  first_choice.push_back(first_choice.back() + 1);
  terminal.push_back(true);
  has_end_state = true;
}

bool FloatRows::are_copies(Choice a, Choice b) const {
  if (a == b) return true;
  if (rewards[a] != rewards[b]) return false;
  return row_of(a) == row_of(b) ||
         std::ranges::equal(
             entries(row_of(a)), entries(row_of(b)), [this](std::uint32_t x, std::uint32_t y) {
               return next[x] == next[y] && probabilities[x] == probabilities[y] &&
                      (outcome_rewards.empty() || outcome_rewards[x] == outcome_rewards[y]);
             });
}

const Model& FloatRows::exact() const {
  std::call_once(made_exact_, [this] {
    const auto refuse = [](State, std::uint32_t, const std::string& cause) {
      throw std::logic_error("a row of floats was accepted, but " + cause);
    };
    WrittenModel written = written_model_of(*this);
    written.keeps_end_state = has_end_state;
    exact_ = exact_model(std::move(written), discount, Objective::max, repair, {refuse});
  });
  return *exact_;
}

bool has_many_floats(const Model& model) {
  const FloatRows* rows = model.floats();
  // Rows that are stored once are made exact for each of their choices.
  return rows != nullptr &&
         rows->next.size() * model.choice_count() > std::size_t{10'000} * rows->row_count();
}

bool has_second_reading(const Model& model) {
  const FloatRows* rows = model.floats();
  if (rows == nullptr) return model.table().written != nullptr;
  return has_inexact_single(rows->probabilities, rows->probability_binary) ||
         has_inexact_single(rows->outcome_rewards.empty() ? rows->rewards : rows->outcome_rewards,
                            rows->reward_binary) ||
         has_inexact_single(std::array{nearest<double>(rows->discount)}, rows->discount_binary) ||
         has_repaired_row(*rows);
}

Model induced_chain_of_floats(const Model& model, const Policy& policy) {
  const FloatRows& all = *model.floats();
  const auto chain = std::make_shared<FloatRows>();
  static_cast<FloatFacts&>(*chain) = all;
  chain->discount = model.discount();
  chain->terminal = all.terminal;
  chain->action_names = all.action_names;
  chain->has_end_state = all.has_end_state;
  chain->first_entry.push_back(0);
  for (const State state : model.states()) {
    const std::uint32_t row = all.row_of(policy[state]);
    for (const std::uint32_t entry : all.entries(row)) {
      chain->next.push_back(all.next[entry]);
      chain->probabilities.push_back(all.probabilities[entry]);
      if (!all.outcome_rewards.empty())
        chain->outcome_rewards.push_back(all.outcome_rewards[entry]);
    }
    if (!all.scales.empty()) chain->scales.push_back(all.scales[row]);
    chain->first_entry.push_back(static_cast<std::uint32_t>(chain->next.size()));
    chain->first_choice.push_back(state + 1);
    chain->actions.push_back(all.actions[policy[state]]);
    chain->rewards.push_back(all.rewards[policy[state]]);
  }
  return model_of(chain, model.objective());
}

}  // namespace exactmdp
