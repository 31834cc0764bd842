#include "model/written_row.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

#include "exactmdp/model/detail/exact_rows_builder.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "model/repair_rules.hpp"

namespace exactmdp {
namespace {

__extension__ using Wide = unsigned __int128;

/// A sum of short decimals is counted in units of 10^-36.
constexpr int unit_places = 36;
constexpr auto powers_of_ten = [] {
  std::array<Wide, unit_places + 1> powers{1};
  for (int i = 1; i <= unit_places; ++i) powers[i] = 10 * powers[i - 1];
  return powers;
}();

/// Puts a column's numbers in the pool of exact rows. One that repeats is parsed and looked up once.
class PooledColumn {
 public:
  PooledColumn(const WrittenColumn& column, ExactRowsBuilder& rows)
      : column_(column), rows_(rows), zero_(rows.intern(0)) {}

  /// An empty column is 0 throughout.
  NumberId operator[](std::uint32_t entry) {
    if (column_.empty()) return zero_;
    const NumberId key =
        column_.numbers->text_ends.empty() ? floats_.intern(column_[entry]) : column_.id(entry);
    if (key >= known_.size()) known_.resize(key + std::size_t{1});
    if (!known_[key]) known_[key] = rows_.intern(column_.written(entry).value);
    return *known_[key];
  }

 private:
  const WrittenColumn& column_;
  ExactRowsBuilder& rows_;
  NumberId zero_;
  Pool<double> floats_;
  std::vector<std::optional<NumberId>> known_;
};

/// Finds the largest change of a probability. Only a row that may set a record is repaired exactly.
struct AdjustmentSearch {
  RowAdjustments found;
  double record = 0;
  std::set<std::vector<double>> repaired;  // Of those rows whose doubles tell them apart.

  void add(const WrittenRow& row, std::uint64_t choices) {
    const std::optional<double> miss = row.short_miss();
    if (miss ? *miss == 0 : row.sums_to_one()) return;
    found.rows += choices;
    const WrittenColumn& column = row.rows.probabilities;
    const auto doubles =
        row.entries() | std::views::transform([&](std::uint32_t entry) { return column[entry]; });
    // Simple fractions change an entry by up to 1e-15, and dividing by its share of the miss.
    const bool may_be_simple = record <= 1.01e-15 && std::ranges::all_of(doubles, [](double x) {
                                 return guess_simple_fraction(x).has_value();
                               });
    if (miss && !may_be_simple && *miss * std::ranges::max(doubles) / row.sum() < 0.999 * record)
      return;
    const auto is_short = [&](std::uint32_t entry) {
      return column.numbers->text_ends.empty() ||
             column.numbers->text(column.id(entry)).size() <= 15;
    };
    if (std::ranges::all_of(row.entries(), is_short) &&
        !repaired.emplace(doubles.begin(), doubles.end()).second)
      return;
    RowAdjustments of_row{.largest_change = found.largest_change};
    of_row.record(row.numbers(), row.meant());
    found.largest_change = std::move(of_row.largest_change);
    record = nearest<double>(found.largest_change);
  }

  void merge(const AdjustmentSearch& other) {
    found.rows += other.found.rows;
    found.largest_change = max(found.largest_change, other.found.largest_change);
  }
};

}  // namespace

std::vector<WrittenNumber> WrittenRow::numbers() const {
  std::vector<WrittenNumber> written;
  written.reserve(entries().size());
  for (const std::uint32_t entry : entries()) written.push_back(rows.probabilities.written(entry));
  return written;
}

std::optional<double> WrittenRow::short_miss() const {
  const WrittenColumn& column = rows.probabilities;
  constexpr Wide whole = powers_of_ten[unit_places];
  Wide units = 0;
  Wide top = 0;  // The fractions sum to top / bottom.
  std::uint64_t bottom = 1;
  for (const std::uint32_t entry : entries()) {
    const std::optional<ShortNumber> x = column.numbers->short_number(column.id(entry));
    if (!x || column[entry] > 2 || units > 2 * whole) return std::nullopt;
    if (x->digits == 0) continue;
    if (x->bottom == 0) {
      if (x->decimal_places > unit_places) return std::nullopt;
      units += x->digits * powers_of_ten[unit_places - x->decimal_places];
      continue;
    }
    const std::uint64_t factor =
        bottom % x->bottom == 0 ? 1 : x->bottom / std::gcd(bottom, x->bottom);
    if (__builtin_mul_overflow(bottom, factor, &bottom)) return std::nullopt;
    top = top * factor + Wide{x->digits} * (bottom / x->bottom);
  }
  if (top != 0) return units == 0 && top == bottom ? std::optional(0.0) : std::nullopt;
  return static_cast<double>(std::max(units, whole) - std::min(units, whole)) * 1e-36;
}

bool WrittenRow::sums_to_one() const {
  // A decimal of 15 digits that gives a float back is its shortest one, and doubles add such digits exactly.
  constexpr double whole = 1e15;
  double units = 0;
  const auto is_short = [&](std::uint32_t entry) {
    const double x = rows.probabilities[entry];
    if (x < 0 || x > 1 || units > whole) return false;
    const auto digits = static_cast<double>(static_cast<std::int64_t>(x * whole + 0.25));
    units += digits;
    return digits / whole == x;
  };
  if (rows.probabilities.numbers->text_ends.empty() && std::ranges::all_of(entries(), is_short))
    return units == whole;
  if (const std::optional<double> miss = short_miss()) return *miss == 0;
  Rational total;
  for (const WrittenNumber& entry : numbers()) {
    if (entry.value.sign() < 0) return false;
    total += entry.value;
  }
  return total == 1;
}

bool WrittenRow::has_fraction() const {
  return std::ranges::any_of(entries(), [&column = rows.probabilities](std::uint32_t entry) {
    return column.numbers->text(column.id(entry)).find('/') != std::string_view::npos;
  });
}

bool WrittenRow::is_surely_rounded(double miss) const {
  const WrittenColumn& column = rows.probabilities;
  if (!(miss <= 0.99e-5)) return false;
  const auto is_single = [&](std::uint32_t entry) { return is_float32_value(column[entry]); };
  if (rows.repair != RowRepair::decimal || std::ranges::all_of(entries(), is_single)) return true;
  std::vector<PrintedDigits> printed;
  for (const std::uint32_t entry : entries()) {
    const std::optional<ShortNumber> x = column.numbers->short_number(column.id(entry));
    if (!x) return false;
    const auto length = std::ranges::upper_bound(powers_of_ten, x->digits) - powers_of_ten.begin();
    printed.push_back({x->decimal_places, length});
  }
  return miss + static_cast<double>(printed.size()) * 2 * unit_roundoff <
         0.999 * printing_error<double>(printed);
}

bool pays_alike(const WrittenRows& rows, std::uint32_t row) {
  return std::ranges::all_of(rows.entries(row), [&](std::uint32_t entry) {
    return rows.outcome_rewards.are_alike(entry, rows.first_entry[row]);
  });
}

Rational expected_reward(const WrittenRows& rows, Choice choice,
                         const std::vector<Rational>& meant) {
  Rational sum = rows.rewards.empty() ? 0 : rows.rewards.written(choice).value;
  for (std::uint32_t i = 0; i < meant.size(); ++i) {
    const std::uint32_t entry = rows.first_entry[choice] + i;
    if (rows.outcome_rewards[entry] != 0)
      sum += meant[i] * rows.outcome_rewards.written(entry).value;
  }
  return sum;
}

ExactRows exact_rows_of(const WrittenRows& rows) {
  ExactRowsBuilder exact;
  exact.reserve(rows.choice_count(), rows.next.size());
  PooledColumn probabilities(rows.probabilities, exact);
  PooledColumn rewards(rows.rewards, exact);
  PooledColumn outcome_rewards(rows.outcome_rewards, exact);
  for (Choice choice = 0; choice < rows.choice_count(); ++choice) {
    const WrittenRow row{rows, rows.row_of(choice)};
    const std::uint32_t first = rows.first_entry[row.row];
    const std::vector<Rational> repaired =
        row.short_miss() == 0 ? std::vector<Rational>() : row.meant();
    const bool has_mean = !rows.outcome_rewards.empty() && !pays_alike(rows, row.row);
    Rational mean;
    for (const std::uint32_t entry : row.entries()) {
      const NumberId p =
          repaired.empty() ? probabilities[entry] : exact.intern(repaired[entry - first]);
      exact.add(rows.next[entry], p);
      if (!has_mean) continue;
      const NumberId paid = outcome_rewards[entry];
      mean += exact[p] * exact[paid];
    }
    const NumberId own = rewards[choice];
    const NumberId of_outcomes = has_mean ? exact.intern(mean) : outcome_rewards[first];
    const NumberId only = exact[own].is_zero() ? of_outcomes : own;
    const bool has_both = !exact[own].is_zero() && !exact[of_outcomes].is_zero();
    exact.end_row(has_both ? exact.intern(exact[own] + exact[of_outcomes]) : only);
  }
  return std::move(exact).build();
}

RowAdjustments adjustments_of(const WrittenRows& rows) {
  std::vector<std::uint64_t> choices(rows.shared_row.empty() ? 0 : rows.row_count());  // By row.
  for (const std::uint32_t row : rows.shared_row) ++choices[row];
  constexpr std::size_t work_per_entry = 16;
  AdjustmentSearch all =
      Slices(rows.row_count(), work_per_entry * rows.next.size()).fold([&](Slice slice) {
        AdjustmentSearch search;
        for (const std::uint32_t row : slice.each())
          search.add({rows, row}, choices.empty() ? 1 : choices[row]);
        search.repaired.clear();
        return search;
      });
  all.merge({rows.earlier_adjustments});
  return all.found;
}

}  // namespace exactmdp
