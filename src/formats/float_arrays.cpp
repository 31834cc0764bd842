// The quick way from arrays of floats to a model. It takes only what is plainly valid, and leaves
// anything else to model_from_arrays(), which alone words the errors.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <optional>
#include <thread>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/arrays.hpp"
#include "exactmdp/model/detail/float_rows.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "formats/equal_rows.hpp"

namespace exactmdp {
namespace {

/// The double with the same shortest decimal.
double as_double(double x) {
  return x;
}

double as_double(float x) {
  std::array<char, 32> text{};
  double wide = 0;
  std::from_chars(
      text.data(),
      std::to_chars(text.data(), text.data() + text.size(), x, std::chars_format::scientific).ptr,
      wide);
  return wide;
}

Binary binary_of(const FloatArray& numbers) {
  return numbers.index() == 0 ? Binary::float64 : Binary::float32;
}

std::size_t size_of(const auto& array) {
  return std::visit([](auto entries) { return entries.size(); }, array);
}

/// Whether a row of short decimals surely misses 1 by less than 1e-5 and than its printing explains.
/// This is repair_row()'s rule in machine integers, which count units of 1e-15.
bool misses_by_printing(std::span<const double> row) {
  constexpr std::int64_t whole = 1'000'000'000'000'000;
  const auto first_digit = [](std::int64_t count) {
    std::int64_t unit = 1;
    while (unit <= count / 10) unit *= 10;
    return unit;
  };
  std::int64_t sum = 0;
  std::int64_t last_place = whole;  // The smallest unit of an entry's last digit.
  std::int64_t reach = 1;  // The largest ratio of the units of an entry's first and last digits.
  for (const double x : row) {
    // A decimal of 15 digits that gives a double back is its shortest one.
    const std::int64_t count = x >= 0 && x <= 1 ? std::llround(x * 1e15) : -1;
    sum += count;
    if (count < 0 || static_cast<double>(count) / 1e15 != x || sum > 2 * whole) return false;
    if (count == 0) continue;
    std::int64_t last = 1;
    while (count % (10 * last) == 0) last *= 10;
    last_place = std::min(last_place, last);
    reach = std::max(reach, first_digit(count) / last);
  }
  const std::int64_t miss = std::abs(sum - whole);
  std::int64_t units = 0;
  for (std::size_t i = 0; i < row.size() && units <= 2 * miss; ++i) {
    if (row[i] > 0) units += std::max(last_place, first_digit(std::llround(row[i] * 1e15)) / reach);
  }
  return miss < whole / 100'000 && 2 * miss < units;
}

/// What some rows showed.
struct Survey {
  bool is_valid = true;
  std::uint32_t longest_row = 1;
  double largest_miss = 0;
  double largest_reward = 0;
  double largest_ending = 0;  // Of the probabilities that end the episode.

  void merge(const Survey& other) {
    is_valid = is_valid && other.is_valid;
    longest_row = std::max(longest_row, other.longest_row);
    largest_miss = std::max(largest_miss, other.largest_miss);
    largest_reward = std::max(largest_reward, other.largest_reward);
    largest_ending = std::max(largest_ending, other.largest_ending);
  }
};

/// Copies the arrays into FloatRows. A method returns false if they are not plainly valid.
class FloatCopy {
 public:
  FloatCopy(const FloatArrays& arrays, RowRepair repair, const OracleOptions& options)
      : arrays_(arrays), options_(options), rows_(*shared_) {
    rows_.discount = arrays.discount;
    rows_.repair = repair;
    rows_.probability_binary = binary_of(arrays.probabilities);
    rows_.reward_binary = binary_of(arrays.rewards);
    rows_.discount_binary = arrays.discount_binary;
  }

  std::optional<Model> run() {
    if (!lengths_fit() || !order_choices()) return std::nullopt;
    find_stored_rows();
    Survey survey = std::visit([this](auto... arrays) { return copy_rows(arrays...); },
                               arrays_.successors, arrays_.probabilities);
    if (survey.is_valid)
      survey.merge(
          std::visit([this](auto rewards) { return copy_rewards(rewards); }, arrays_.rewards));
    // Repair can take a tiny probability for 0, and then the model would have no hidden end.
    if (!survey.is_valid || (survey.largest_ending > 0 && survey.largest_ending < 1e-14))
      return std::nullopt;
    rows_.longest_row = survey.longest_row;
    rows_.largest_miss = survey.largest_miss;
    rows_.largest_reward = survey.largest_reward;
    if (survey.largest_ending > 0) rows_.add_end_state();
    for (std::uint32_t row = 0; survey.largest_miss > 0x1p-40 && row < rows_.row_count(); ++row) {
      rows_.scales.push_back(1 / sum_of(row));
    }
    return model_of(shared_, arrays_.objective);
  }

 private:
  [[nodiscard]] bool lengths_fit() const {
    const std::size_t count = arrays_.states.size();
    const std::size_t entries = size_of(arrays_.successors);
    const auto& starts = arrays_.row_starts;
    return arrays_.state_count > 0 && std::cmp_less_equal(arrays_.state_count, count) &&
           count <= entries && entries < max_model_size && arrays_.actions.size() == count &&
           starts.size() == count + 1 && starts.front() == 0 &&
           std::cmp_equal(starts.back(), entries) && size_of(arrays_.probabilities) == entries &&
           size_of(arrays_.rewards) == (arrays_.rewards_by_entry ? entries : count) &&
           std::ranges::is_sorted(starts);
  }

  /// The arrays' row of a choice.
  [[nodiscard]] std::uint32_t source_of(Choice choice) const {
    return order_.empty() ? choice : order_[choice];
  }

  /// Fills the model's shape, and order_ unless the rows stand by state and then by action.
  bool order_choices() {
    const auto count = static_cast<Choice>(arrays_.states.size());
    const auto pair_of = [&](std::uint32_t row) {
      return std::pair(arrays_.states[row], arrays_.actions[row]);
    };
    if (!std::ranges::is_sorted(std::views::iota(Choice{0}, count), {}, pair_of)) {
      order_.resize(count);
      std::iota(order_.begin(), order_.end(), 0);
      std::ranges::sort(order_, {}, pair_of);
    }
    constexpr std::uint32_t unnamed = UINT32_MAX;
    std::vector<std::uint32_t> name_of;  // By action number.
    rows_.first_choice.clear();
    rows_.first_choice.reserve(static_cast<std::size_t>(arrays_.state_count) + 2);
    rows_.actions.reserve(std::size_t{count} + 1);
    std::pair<std::int64_t, std::int64_t> previous(-1, 0);
    for (Choice choice = 0; choice < count; ++choice) {
      const auto [state, action] = pair_of(source_of(choice));
      if (action < 0 || action >= std::int64_t{count} + 1000) return false;
      if (state == previous.first + 1) {
        rows_.first_choice.push_back(choice);
      } else if (state < 0 || state != previous.first || action == previous.second) {
        return false;
      }
      previous = {state, action};
      if (std::cmp_greater_equal(action, name_of.size())) name_of.resize(action + 1, unnamed);
      if (name_of[action] == unnamed) {
        name_of[action] = static_cast<std::uint32_t>(rows_.action_names.size());
        rows_.action_names.push_back(std::to_string(action));
      }
      rows_.actions.push_back(name_of[action]);
    }
    rows_.first_choice.push_back(count);
    rows_.terminal.resize(rows_.first_choice.size() - 1);
    return previous.first + 1 == arrays_.state_count;
  }

  /// Chooses the rows to store, and where their entries go.
  void find_stored_rows() {
    const Choice count = rows_.first_choice.back();
    if (auto equal = arrays_.rewards_by_entry ? std::nullopt : find_equal_rows(arrays_)) {
      stored_ = std::move(equal->distinct);
      rows_.shared_row.resize(count);
      for (Choice choice = 0; choice < count; ++choice)
        rows_.shared_row[choice] = equal->kind[source_of(choice)];
    } else {
      stored_ = order_;
    }
    const std::size_t stored_count = stored_.empty() ? count : stored_.size();
    rows_.first_entry.reserve(stored_count + 2);
    rows_.first_entry.resize(stored_count + 1);
    std::int64_t entries = 0;
    for (std::uint32_t row = 0; row < stored_count; ++row) {
      rows_.first_entry[row] = static_cast<std::uint32_t>(entries);
      const std::uint32_t source = stored_.empty() ? row : stored_[row];
      entries += arrays_.row_starts[source + 1] - arrays_.row_starts[source];
    }
    rows_.first_entry.back() = static_cast<std::uint32_t>(entries);
  }

  /// Where a stored row starts in the arrays.
  [[nodiscard]] std::size_t start_of(std::uint32_t row) const {
    return static_cast<std::size_t>(arrays_.row_starts[stored_.empty() ? row : stored_[row]]);
  }

  /// Makes an array of this size, with room for the hidden end's entry.
  static void make(auto& array, std::size_t size) {
    array.reserve(size + 1);
    array.resize(size);
  }

  Survey copy_rows(auto successors, auto probabilities) {
    make(rows_.next, rows_.first_entry.back());
    make(rows_.probabilities, rows_.first_entry.back());
    const std::int64_t state_count = arrays_.state_count;
    const std::thread::id caller = std::this_thread::get_id();
    return Slices(rows_.row_count(), rows_.next.size()).fold([&](Slice slice) {
      const bool reports = options_.on_progress && std::this_thread::get_id() == caller;
      Survey part;
      for (const std::uint32_t row : slice.each()) {
        if (reports && row % 256 == 0)
          options_.on_progress({"reading the rows", row, rows_.row_count()});
        std::size_t source = start_of(row);
        double sum = 0;
        for (const std::uint32_t entry : rows_.entries(row)) {
          const double probability = as_double(probabilities[source]);
          std::int64_t next = successors[source++];
          if (next == -1) {
            part.largest_ending = std::max(part.largest_ending, probability);
            next = probability > 0 ? state_count : 0;
          } else if (next < 0 || next >= state_count) {
            part.is_valid = false;
          }
          if (probability < 0) part.is_valid = false;
          rows_.next[entry] = static_cast<State>(next);
          rows_.probabilities[entry] = probability;
          sum += probability;
        }
        part.longest_row = std::max<std::uint32_t>(part.longest_row, rows_.entries(row).size());
        part.largest_miss = std::max(part.largest_miss, std::abs(sum - 1));
        part.is_valid = part.is_valid && is_repairable(row, sum);
      }
      return part;
    });
  }

  /// Doubles decide where the sum is well inside the rule, and otherwise repair_row() does.
  [[nodiscard]] bool is_repairable(std::uint32_t row, double sum) const {
    constexpr std::size_t longest_row = 1 << 24;  // A sum of so many is right to 2^-28.
    const bool is_moderate = sum > 0x1p-100 && sum < 0x1p100;  // NaN is not.
    if (rows_.entries(row).size() > longest_row || !is_moderate) return false;
    const double sure_miss = rows_.repair == RowRepair::decimal ? 0x1p-27 : 0.99e-5;
    if (rows_.repair == RowRepair::normalize || std::abs(sum - 1) <= sure_miss) return true;
    if (misses_by_printing(std::span(rows_.probabilities)
                               .subspan(rows_.first_entry[row], rows_.entries(row).size())))
      return true;
    std::vector<WrittenNumber> written;
    for (const std::uint32_t entry : rows_.entries(row))
      written.push_back(shortest_decimal(rows_.probabilities[entry]));
    try {
      repair_row(written, rows_.repair);
      return true;
    } catch (const InputError&) {
      return false;
    }
  }

  [[nodiscard]] double sum_of(std::uint32_t row) const {
    double sum = 0;
    for (const std::uint32_t entry : rows_.entries(row)) sum += rows_.probabilities[entry];
    return sum;
  }

  Survey copy_rewards(auto rewards) {
    const Choice count = rows_.first_choice.back();
    make(rows_.rewards, count);
    if (arrays_.rewards_by_entry) make(rows_.outcome_rewards, rewards.size());
    return Slices(count, rewards.size()).fold([&](Slice slice) {
      Survey part;
      const auto copy = [&](std::size_t source) {
        const double reward = as_double(rewards[source]);
        part.is_valid = part.is_valid && std::abs(reward) < 1e100;
        part.largest_reward = std::max(part.largest_reward, std::abs(reward));
        return reward;
      };
      for (const Choice choice : slice.each()) {
        if (!arrays_.rewards_by_entry) {
          rows_.rewards[choice] = copy(source_of(choice));
          continue;
        }
        double sum = 0;
        for (std::size_t source = start_of(choice);
             const std::uint32_t entry : rows_.entries(choice)) {
          sum += rows_.probabilities[entry] * (rows_.outcome_rewards[entry] = copy(source++));
        }
        rows_.rewards[choice] = sum / sum_of(choice);
      }
      return part;
    });
  }

  const FloatArrays& arrays_;
  const OracleOptions& options_;
  std::shared_ptr<FloatRows> shared_ = std::make_shared<FloatRows>();
  FloatRows& rows_;
  std::vector<std::uint32_t> order_;   // By choice, the arrays' row. Empty if that is the same.
  std::vector<std::uint32_t> stored_;  // The same by stored row.
};

}  // namespace

Model model_from_floats(const FloatArrays& arrays, const OracleOptions& options) {
  const bool is_single = binary_of(arrays.probabilities) == Binary::float32;
  const RowRepair repair =
      is_single && arrays.repair == RowRepair::decimal ? RowRepair::float32 : arrays.repair;
  if (repair != RowRepair::strict) {
    if (std::optional<Model> model = FloatCopy(arrays, repair, options).run())
      return *std::move(model);
  }
  const auto column = [&](const char* name, const FloatArray& numbers) {
    return with_context([&] { return name; },
                        [&] {
                          return std::visit(
                              [&](auto entries) { return column_of(entries, options); }, numbers);
                        });
  };
  const auto successors = std::visit(
      [](auto entries) { return std::vector<std::int64_t>(entries.begin(), entries.end()); },
      arrays.successors);
  return model_from_arrays(
      {arrays.state_count, arrays.states, arrays.actions, arrays.row_starts, successors,
       column("the probabilities", arrays.probabilities), column("the rewards", arrays.rewards),
       arrays.rewards_by_entry, arrays.discount, arrays.objective, repair, arrays.drop_zero_rows,
       arrays.discount_binary},
      options);
}

}  // namespace exactmdp
