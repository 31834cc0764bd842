#include "exactmdp/formats/arrays.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <string>
#include <thread>
#include <utility>

#include "exactmdp/model/detail/normal_form.hpp"
#include "exactmdp/support/detail/pool.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "formats/equal_rows.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

std::size_t size_of(const auto& array) {
  return std::visit([](const auto& entries) { return entries.size(); }, array);
}

/// A double with the sign of an entry.
double entry_at(const NumberArray& array, std::size_t entry) {
  if (const auto* column = std::get_if<NumberColumn>(&array))
    return double_with_sign(column->numbers[column->positions[entry]].value);
  const auto* singles = std::get_if<std::span<const float>>(&array);
  return singles != nullptr ? (*singles)[entry] : std::get<std::span<const double>>(array)[entry];
}

/// Copies the rows of some arrays into the model's order. The arguments must outlive this object.
class ArrayReader {
 public:
  ArrayReader(const ModelArrays& arrays, const OracleOptions& options)
      : arrays_(arrays), options_(options) {}

  Model read() && {
    require_lengths_fit();
    take_names();
    order_rows();
    // These two run side by side on a large model. Only the first can refuse it.
    Slices(2, arrays_.states.size()).for_each([this](Slice jobs) {
      if (jobs.contains(0)) make_shape();
      if (jobs.contains(1)) choose_stored_rows();
    });
    copy_successors();
    mark_terminal_states();
    if (!arrays_.action_names.empty()) name_actions();
    const auto entries = [this](std::uint32_t row) { return entries_of(row); };
    const auto choice = [this](Choice index) { return Run{source_of(index), index, 1}; };
    const std::uint32_t rows = written_.row_count();
    const std::size_t size = written_.next.size();
    const std::uint32_t choices = written_.choice_count();
    written_.probabilities =
        column("the probabilities", arrays_.probabilities, {rows, size, 1}, entries);
    if (arrays_.rewards_by_entry) {
      written_.outcome_rewards = column("the rewards", arrays_.rewards, {rows, size, 0}, entries);
    } else {
      written_.rewards = column("the rewards", arrays_.rewards, {choices, choices, 0}, choice);
    }
    if (shape_.has_end_state) add_end_state();
    written_.repair = arrays_.repair;
    if (written_.probabilities.numbers->are_singles && arrays_.repair == RowRepair::decimal)
      written_.repair = RowRepair::float32;
    auto checked = rows_of(std::move(written_), [this](Choice refused, const std::string& cause) {
      refuse("{}: {}", describe_row(source_of(refused)), cause);
    });
    return Model(std::make_shared<const ModelShape>(std::move(shape_)), std::move(checked),
                 arrays_.discount, arrays_.objective)
        .with_discount(arrays_.discount, arrays_.discount_binary);
  }

 private:
  /// Consecutive entries to copy.
  struct Run {
    std::size_t from;
    std::size_t to;
    std::size_t length;
  };
  struct ColumnPlan {
    std::uint32_t runs;
    std::size_t size;
    int at_the_end;  ///< The number for the hidden end's row.
  };

  void require_lengths_fit() const {
    const std::size_t rows = checked_model_size(arrays_.states.size());
    const std::size_t entries = checked_model_size(size_of(arrays_.successors));
    const auto& starts = arrays_.row_starts;
    if (arrays_.actions.size() != rows || starts.size() != rows + 1 || starts.front() != 0 ||
        !std::ranges::is_sorted(starts) || std::cmp_not_equal(starts.back(), entries) ||
        size_of(arrays_.probabilities) != entries ||
        size_of(arrays_.rewards) != (arrays_.rewards_by_entry ? entries : rows)) {
      refuse("the lengths of the arrays do not fit each other");
    }
    if (checked_model_size(arrays_.state_count) == 0) refuse("the model has no states");
  }

  static std::vector<std::string> distinct_names(std::span<const std::string> given,
                                                 std::string_view kind) {
    Pool<std::string> names;
    for (const std::string& name : given) {
      const std::uint32_t count = names.size();
      if (names.intern(normal_form(name)) < count) refuse("two {} are named {}", kind, quote(name));
    }
    return std::move(names).release();
  }

  void take_names() {
    const std::size_t count = arrays_.state_names.size();
    if (count > 0 && std::cmp_not_equal(count, arrays_.state_count))
      refuse("there are {} states and {} names for them", arrays_.state_count, count);
    shape_.state_names = distinct_names(arrays_.state_names, "states");
  }

  static std::string name_or_number(std::span<const std::string> names, std::int64_t number) {
    const bool has_name = number >= 0 && number < std::ssize(names);
    return has_name ? quote(names[number]) : std::to_string(number);
  }

  [[nodiscard]] std::string describe_row(std::uint32_t source) const {
    return fmt::format("state {}, action {}",
                       name_or_number(arrays_.state_names, arrays_.states[source]),
                       name_or_number(arrays_.action_names, arrays_.actions[source]));
  }

  [[noreturn]] void refuse_state(std::int64_t state) const {
    const bool is_from_one =
        state == arrays_.state_count && std::ranges::count(arrays_.states, 0) == 0;
    refuse("there is no state {}: they are 0 to {}{}", state, arrays_.state_count - 1,
           is_from_one
               ? "; the pairs seem to be numbered from 1, as in Julia, MATLAB and R, so subtract 1"
               : "");
  }

  [[nodiscard]] std::pair<std::int64_t, std::int64_t> pair_of(std::uint32_t source) const {
    return {arrays_.states[source], arrays_.actions[source]};
  }
  [[nodiscard]] Choice choice_count() const {
    return static_cast<Choice>(order_ ? order_->size() : arrays_.states.size());
  }
  /// The arrays' row of a choice.
  [[nodiscard]] std::uint32_t source_of(Choice choice) const {
    return order_ ? (*order_)[choice] : choice;
  }
  /// The same for a stored row.
  [[nodiscard]] std::uint32_t source_of_stored(std::uint32_t row) const {
    return distinct_.empty() ? source_of(row) : distinct_[row];
  }
  [[nodiscard]] Run entries_of(std::uint32_t row) const {
    const std::uint32_t first = written_.first_entry[row];
    return {static_cast<std::size_t>(arrays_.row_starts[source_of_stored(row)]), first,
            written_.first_entry[row + 1] - first};
  }

  /// Sets order_, unless all rows are kept and stand by state and then by action.
  void order_rows() {
    const auto all = std::views::iota(0U, static_cast<std::uint32_t>(arrays_.states.size()));
    const auto pair = [this](std::uint32_t source) { return pair_of(source); };
    const auto is_out_of_order = [&](auto a, auto b) { return pair(a) >= pair(b); };
    if (!arrays_.drop_zero_rows && std::ranges::adjacent_find(all, is_out_of_order) == all.end())
      return;
    std::vector<std::uint32_t>& order = order_.emplace(all.begin(), all.end());
    std::ranges::sort(order, {}, pair);
    if (const auto twice = std::ranges::adjacent_find(order, {}, pair); twice != order.end())
      refuse("{}: the pair is listed twice", describe_row(*twice));
    std::erase_if(order, [this](std::uint32_t source) {
      return arrays_.drop_zero_rows &&
             std::ranges::all_of(
                 std::views::iota(arrays_.row_starts[source], arrays_.row_starts[source + 1]),
                 [&](std::int64_t entry) { return entry_at(arrays_.probabilities, entry) == 0; });
    });
  }

  void make_shape() {
    const Choice count = choice_count();
    for (const Choice end : {Choice{0}, count - 1}) {
      const std::int64_t state = count == 0 ? 0 : pair_of(source_of(end)).first;
      if (state < 0 || state >= arrays_.state_count) refuse_state(state);
    }
    Pool<std::int64_t> actions;
    make_room(shape_.actions, count);
    Choice choice = 0;
    for (std::int64_t state = 0; state < arrays_.state_count; ++state) {
      // Most states list the same actions, so the one that was seen next is tried first.
      for (std::uint32_t id = 0; choice < count; ++choice, ++id) {
        if (arrays_.states[source_of(choice)] != state) break;
        const std::int64_t action = arrays_.actions[source_of(choice)];
        if (id >= actions.size() || actions[id] != action) id = actions.intern(action);
        shape_.actions[choice] = id;
      }
      if (choice == shape_.first_choice.back())
        refuse("state {} has no action", name_or_number(arrays_.state_names, state));
      shape_.first_choice.push_back(choice);
    }
    shape_.terminal.resize(arrays_.state_count);
    for (const std::int64_t action : actions.values()) {
      if (action < 0) refuse("an action's number is negative");
      shape_.action_names.push_back(std::to_string(action));
    }
  }

  void mark_terminal_states() {
    if (arrays_.terminal.empty()) return;
    shape_.action_names.emplace_back();
    for (const std::int64_t state : arrays_.terminal) {
      if (state < 0 || state >= arrays_.state_count) refuse_state(state);
      const Choice choice = shape_.first_choice[state];
      const auto [from, to, length] = entries_of(written_.row_of(choice));
      if (shape_.first_choice[state + 1] != choice + 1 || length != 1 ||
          written_.next[to] != state ||
          entry_at(arrays_.rewards, arrays_.rewards_by_entry ? from : source_of(choice)) != 0)
        refuse("the terminal state {} needs one row, which stays there and pays 0",
               name_or_number(arrays_.state_names, state));
      shape_.terminal[state] = true;
      shape_.actions[choice] = static_cast<std::uint32_t>(shape_.action_names.size() - 1);
    }
  }

  /// The names stand in the order of their numbers, which a name without a row would disturb.
  void name_actions() {
    std::vector<std::string> names = distinct_names(arrays_.action_names, "actions");
    std::vector<bool> has_row(names.size());
    for (State state = 0; state < shape_.terminal.size(); ++state) {
      for (Choice i = shape_.first_choice[state]; i < shape_.first_choice[state + 1]; ++i) {
        shape_.actions[i] = static_cast<std::uint32_t>(names.size());
        if (shape_.terminal[state]) continue;
        const std::int64_t action = arrays_.actions[source_of(i)];
        if (action >= std::ssize(names)) refuse("action {} has no name", action);
        shape_.actions[i] = static_cast<std::uint32_t>(action);
        has_row[action] = true;
      }
    }
    if (const auto unused = std::ranges::find(has_row, false); unused != has_row.end())
      refuse("no state has the action {}", quote(names[unused - has_row.begin()]));
    shape_.action_names = std::move(names);
    shape_.action_names.emplace_back();  // That of the terminal states.
  }

  void choose_stored_rows() {
    const Choice count = choice_count();
    const bool may_share = !arrays_.rewards_by_entry && count == arrays_.states.size();
    if (std::optional<EqualRows> equal = may_share ? find_equal_rows(arrays_) : std::nullopt) {
      distinct_ = std::move(equal->distinct);
      make_room(written_.shared_row, count);
      for (Choice choice = 0; choice < count; ++choice)
        written_.shared_row[choice] = equal->kind[source_of(choice)];
    }
    make_room(written_.first_entry, (distinct_.empty() ? count : distinct_.size()) + 1);
    for (std::uint32_t row = 0, end = 0; row < written_.row_count(); ++row) {
      const std::uint32_t source = source_of_stored(row);
      end += arrays_.row_starts[source + 1] - arrays_.row_starts[source];
      written_.first_entry[row + 1] = end;
    }
  }

  /// Gives an array this size, with room for the hidden end's entry.
  static void make_room(auto& array, std::size_t size) {
    array.reserve(size + 1);
    array.resize(size);
  }

  /// Calls `copy(from, to)` for each entry of each run. An error is that of the first entry with one.
  void copy_runs(const ColumnPlan& plan, const auto& run_at, const auto& copy) const {
    const std::thread::id caller = std::this_thread::get_id();
    const auto copy_slice = [&](Slice slice) {
      if (options_.on_progress && std::this_thread::get_id() == caller)
        options_.on_progress({"reading the rows", slice.begin, plan.runs});
      // Rows that keep their order are copied as one run.
      const std::uint32_t step = order_ || !distinct_.empty() ? 1 : slice.end - slice.begin;
      for (std::uint32_t index = slice.begin; index < slice.end; index += step) {
        const Run first = run_at(index);
        const Run last = run_at(index + step - 1);
        for (std::size_t i = 0; i < last.to + last.length - first.to; ++i)
          copy(first.from + i, first.to + i);
      }
    };
    try {
      Slices(plan.runs, plan.size).for_each(copy_slice);
    } catch (const InputError&) {
      copy_slice({0, plan.runs});
      throw;
    }
  }

  void copy_successors() {
    make_room(written_.next, written_.first_entry.back());
    std::atomic<bool> may_end = false;
    const auto copy_all = [&, end = arrays_.state_count, next = written_.next.data()](auto given) {
      copy_runs(
          {written_.row_count(), written_.next.size()},
          [this](std::uint32_t row) { return entries_of(row); },
          [&](std::size_t from, std::size_t to) {
            next[to] = static_cast<State>(given[from]);
            if (given[from] >= 0 && given[from] < end) return;
            if (given[from] != -1) refuse_state(given[from]);
            next[to] = static_cast<State>(end);
            if (!may_end && entry_at(arrays_.probabilities, from) > 0) may_end = true;
          });
    };
    std::visit(copy_all, arrays_.successors);
    shape_.has_end_state = may_end;
  }

  WrittenColumn column(const char* name, const NumberArray& array, const ColumnPlan& plan,
                       const auto& run_at) const {
    const auto copy = [&](const auto& given) { return copied(given, plan, run_at); };
    return with_context([&] { return name; }, [&] { return std::visit(copy, array); });
  }

  template <class Float>
  WrittenColumn copied(std::span<const Float> given, const ColumnPlan& plan,
                       const auto& run_at) const {
    NumberList list{.are_singles = std::same_as<Float, float>};
    make_room(list.doubles, plan.size);
    copy_runs(plan, run_at,
              [given, doubles = list.doubles.data()](std::size_t from, std::size_t to) {
                if (!std::isfinite(given[from])) refuse("{} is not a finite number", given[from]);
                doubles[to] = std::same_as<Float, float> ? widened(given[from]) : given[from];
              });
    if (shape_.has_end_state) list.doubles.push_back(plan.at_the_end);
    return {std::make_shared<const NumberList>(std::move(list))};
  }

  WrittenColumn copied(const NumberColumn& given, const ColumnPlan& plan,
                       const auto& run_at) const {
    NumberList list;
    for (const WrittenNumber& number : given.numbers) list.add(number);
    UnfilledVector<NumberId> ids(plan.size);
    copy_runs(plan, run_at,
              [&](std::size_t from, std::size_t to) { ids[to] = given.positions[from]; });
    if (shape_.has_end_state) ids.push_back(list.add(std::to_string(plan.at_the_end)));
    return {std::make_shared<const NumberList>(std::move(list)), std::move(ids)};
  }

  /// Its numbers are in the columns already.
  void add_end_state() {
    if (!distinct_.empty()) written_.shared_row.push_back(written_.row_count());
    written_.next.push_back(static_cast<State>(arrays_.state_count));
    written_.first_entry.push_back(static_cast<std::uint32_t>(written_.next.size()));
    shape_.add_end_state();
  }

  const DefaultFloatEnvironment environment_;
  const ModelArrays& arrays_;
  const OracleOptions& options_;
  std::optional<std::vector<std::uint32_t>> order_;  // By choice, the arrays' row.
  std::vector<std::uint32_t> distinct_;  // The same by stored row, if equal ones are stored once.
  ModelShape shape_;
  WrittenRows written_;
};

}  // namespace

Model model_from_arrays(const ModelArrays& arrays, const OracleOptions& options) {
  return ArrayReader(arrays, options).read();
}

}  // namespace exactmdp
