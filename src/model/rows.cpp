#include "exactmdp/model/detail/rows.hpp"

#include <algorithm>
#include <atomic>
#include <utility>

#include "exactmdp/errors.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "exactmdp/support/detail/slices.hpp"
#include "model/written_doubles.hpp"
#include "model/written_row.hpp"

namespace exactmdp {
namespace {

std::atomic<std::uint64_t>& conversion_count() {
  static std::atomic<std::uint64_t> count;
  return count;
}

/// A form of rows may first be asked for by a user's own code, outside any call of ours.
template <class Make>
auto lazily(Make make) {
  return Lazy<decltype(make())>([make = std::move(make)] {
    const DefaultFloatEnvironment environment;
    return make();
  });
}

/// The option that would have a refused row read, if one would.
std::string advice_on(const WrittenRow& row) {
  const auto is_negative = [&](std::uint32_t entry) { return row.rows.probabilities[entry] < 0; };
  if (std::ranges::any_of(row.entries(), is_negative)) return "";
  if (row.sum() == 0) {
    return "; such a row often means that the action is not available, and " +
           spelt_flag("drop-zero-rows") + " reads it so (" + spelt_flag("normalize") +
           " needs a positive sum)";
  }
  return row.rows.repair == RowRepair::strict
             ? ""
             : "; " + spelt_flag("normalize") + " divides each row by its sum";
}

void refuse_row(const WrittenRow& row, const RefuseRow& refuse) {
  try {
    std::ignore = row.meant();
  } catch (const InputError& error) {
    const auto& shared = row.rows.shared_row;
    refuse(shared.empty() ? row.row : std::ranges::find(shared, row.row) - shared.begin(),
           error.what() + advice_on(row));
    throw;
  }
}

}  // namespace

std::uint64_t exact_conversions() {
  return conversion_count();
}

DoubleRows doubles_of(const ExactRows& rows) {
  constexpr std::size_t work_per_number = 32;
  std::vector<double> numbers(rows.numbers.size());
  Slices(numbers.size(), work_per_number * numbers.size()).for_each([&](Slice slice) {
    for (const NumberId id : slice.each()) numbers[id] = double_with_sign(rows.numbers[id]);
  });
  UnfilledVector<State> next(rows.entries.size());
  UnfilledVector<double> probabilities(rows.entries.size());
  UnfilledVector<double> rewards(rows.rewards.size());
  Slices(rewards.size(), next.size()).for_each([&](Slice slice) {
    for (const Choice choice : slice.each()) rewards[choice] = numbers[rows.rewards[choice]];
    for (auto entry = rows.first_entry[slice.begin]; entry < rows.first_entry[slice.end]; ++entry) {
      next[entry] = rows.entries[entry].next;
      probabilities[entry] = numbers[rows.entries[entry].probability];
    }
  });
  return {.first_entry =
              UnfilledVector<std::uint32_t>(rows.first_entry.begin(), rows.first_entry.end()),
          .next = std::move(next),
          .probabilities = std::move(probabilities),
          .rewards = std::move(rewards)};
}

std::shared_ptr<const Rows> rows_of(WrittenRows written, const RefuseRow& refuse) {
  const DefaultFloatEnvironment environment;
  const auto source = std::make_shared<const WrittenRows>(std::move(written));
  const RowSurvey survey = survey_rows(*source);
  if (survey.refused_row) refuse_row({*source, *survey.refused_row}, refuse);
  const auto exact = [source] {
    ++conversion_count();
    return exact_rows_of(*source);
  };
  const auto adjustments = [source, survey] {
    return survey.has_repairs ? adjustments_of(*source) : source->earlier_adjustments;
  };
  return std::shared_ptr<const Rows>(
      new Rows{false, survey.has_repairs || source->earlier_adjustments.rows > 0,
               lazily([source, survey] { return doubles_of(source, survey); }), lazily(exact),
               source, lazily(adjustments)});
}

std::shared_ptr<const Rows> rows_of(ExactRows exact, RowAdjustments adjustments) {
  // The view reads the exact rows where they come to lie, in the object that owns it.
  const auto self = std::make_shared<const Rows*>();
  const auto given = std::make_shared<ExactRows>(std::move(exact));
  std::shared_ptr<const Rows> rows(
      new Rows{true, false, lazily([self] { return doubles_of(*(*self)->exact); }),
               lazily([given] { return std::move(*given); }), nullptr,
               lazily([adjustments = std::move(adjustments)] { return adjustments; })});
  *self = rows.get();
  return rows;
}

std::shared_ptr<const Rows> derived_rows(const std::shared_ptr<const Rows>& source,
                                         std::function<DoubleRows()> doubles,
                                         std::function<ExactRows()> exact) {
  return std::shared_ptr<const Rows>(new Rows{source->came_exact, false, lazily(std::move(doubles)),
                                              lazily(std::move(exact)), nullptr,
                                              lazily([source] { return *source->adjustments; })});
}

}  // namespace exactmdp
