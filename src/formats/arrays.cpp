#include "exactmdp/formats/arrays.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/written.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "exactmdp/support/detail/pool.hpp"

namespace exactmdp {
namespace {

void report_array_progress(const OracleOptions& options, std::size_t done, std::size_t total) {
  if (done % 1024 == 0 && options.on_progress) options.on_progress({"reading arrays", done, total});
}

template <class Float>
NumberColumn pooled_column(std::span<const Float> entries, const OracleOptions& options) {
  if (entries.size() > max_model_size) {
    throw LimitError(fmt::format("a model holds at most {} transitions", max_model_size));
  }
  NumberColumn column;
  column.positions.reserve(entries.size());
  std::unordered_map<Float, std::uint32_t> known;
  for (const Float entry : entries) {
    report_array_progress(options, column.positions.size(), entries.size());
    if (!std::isfinite(entry)) throw InputError(fmt::format("{} is not a finite number", entry));
    const auto [place, is_new] = known.try_emplace(entry, column.numbers.size());
    if (is_new) column.numbers.push_back(shortest_decimal(entry));
    column.positions.push_back(place->second);
  }
  return column;
}

void require_consistent_arrays(const ModelArrays& arrays) {
  const std::size_t rows = arrays.states.size();
  const std::size_t entries = arrays.successors.size();
  const auto& starts = arrays.row_starts;
  if (arrays.actions.size() != rows || starts.size() != rows + 1 || starts.front() != 0 ||
      !std::ranges::is_sorted(starts) || std::cmp_not_equal(starts.back(), entries) ||
      arrays.probabilities.positions.size() != entries ||
      arrays.rewards.positions.size() != (arrays.rewards_by_entry ? entries : rows)) {
    throw InputError("the lengths of the arrays do not fit each other");
  }
  if (arrays.state_count < 0 || std::cmp_greater(arrays.state_count, max_model_size)) {
    throw LimitError(fmt::format("a model holds at most {} states", max_model_size));
  }
  const auto require_states = [&](std::span<const std::int64_t> states, std::int64_t least) {
    for (const std::int64_t state : states) {
      if (state >= least && state < arrays.state_count) continue;
      throw InputError(
          fmt::format("there is no state {}: they are 0 to {}", state, arrays.state_count - 1));
    }
  };
  require_states(arrays.states, 0);
  require_states(arrays.successors, -1);
  if (std::ranges::any_of(arrays.actions, [](std::int64_t action) { return action < 0; })) {
    throw InputError("an action's number is negative");
  }
}

/// The rows' positions, by state and then by action, without those that are to be dropped.
std::vector<std::size_t> rows_in_order(const ModelArrays& arrays) {
  const auto pair_of = [&](std::size_t row) {
    return std::pair(arrays.states[row], arrays.actions[row]);
  };
  std::vector<std::size_t> order(arrays.states.size());
  std::iota(order.begin(), order.end(), 0);
  if (!std::ranges::is_sorted(order, {}, pair_of)) std::ranges::sort(order, {}, pair_of);
  if (const auto twice = std::ranges::adjacent_find(order, {}, pair_of); twice != order.end()) {
    throw InputError(fmt::format("state {}, action {}: the pair is listed twice",
                                 arrays.states[*twice], arrays.actions[*twice]));
  }
  const auto is_zero_row = [&](std::size_t row) {
    return std::ranges::all_of(
        std::views::iota(arrays.row_starts[row], arrays.row_starts[row + 1]),
        [&](std::int64_t entry) { return arrays.probabilities[entry].value.is_zero(); });
  };
  if (arrays.drop_zero_rows) std::erase_if(order, is_zero_row);
  return order;
}

WrittenModel written_model(const ModelArrays& arrays) {
  WrittenModel written{.probabilities = arrays.probabilities.numbers,
                       .rewards = arrays.rewards.numbers,
                       .discount_binary = arrays.discount_binary};
  const auto no_reward = static_cast<NumberId>(written.rewards.size());
  written.rewards.emplace_back();
  written.outcomes.reserve(arrays.successors.size());
  Pool<std::int64_t> actions;
  const std::vector<std::size_t> order = rows_in_order(arrays);
  auto row = order.begin();
  for (std::int64_t state = 0; state < arrays.state_count; ++state) {
    if (row == order.end() || arrays.states[*row] != state) {
      throw InputError(fmt::format("state {} has no action", state));
    }
    for (; row != order.end() && arrays.states[*row] == state; ++row) {
      for (auto entry = arrays.row_starts[*row]; entry < arrays.row_starts[*row + 1]; ++entry) {
        const std::int64_t next = arrays.successors[entry];
        written.outcomes.push_back(
            {.next = next < 0 ? end_of_episode : static_cast<State>(next),
             .probability = arrays.probabilities.positions[entry],
             .reward = arrays.rewards_by_entry ? arrays.rewards.positions[entry] : no_reward});
      }
      written.choices.push_back(
          {.action = actions.intern(arrays.actions[*row]),
           .reward = arrays.rewards_by_entry ? no_reward : arrays.rewards.positions[*row],
           .end = static_cast<std::uint32_t>(written.outcomes.size())});
    }
    written.first_choice.push_back(static_cast<std::uint32_t>(written.choices.size()));
  }
  for (const std::int64_t action : actions.values()) {
    written.action_names.push_back(std::to_string(action));
  }
  return written;
}

}  // namespace

NumberColumn column_of(std::span<const double> entries, const OracleOptions& options) {
  return pooled_column(entries, options);
}

NumberColumn column_of(std::span<const float> entries, const OracleOptions& options) {
  return pooled_column(entries, options);
}

Model model_from_arrays(const ModelArrays& arrays, const OracleOptions& options) {
  require_consistent_arrays(arrays);
  const auto refuse = [&](State state, std::uint32_t choice, const std::string& cause) {
    const std::int64_t action = arrays.actions[rows_in_order(arrays)[choice]];
    throw InputError(fmt::format("state {}, action {}: {}", state, action, cause));
  };
  const auto on_progress = [&](std::uint32_t done) {
    report_array_progress(options, done, arrays.states.size());
  };
  return exact_model(written_model(arrays), arrays.discount, arrays.objective, arrays.repair,
                     {refuse, on_progress});
}

}  // namespace exactmdp
