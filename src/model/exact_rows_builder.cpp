#include "exactmdp/model/detail/exact_rows_builder.hpp"

#include <algorithm>

#include "exactmdp/model/row_builder.hpp"

namespace exactmdp {

void ExactRowsBuilder::reserve(std::size_t choices, std::size_t transitions) {
  rows_.first_entry.reserve(std::size_t{checked_model_size(choices)} + 1);
  rows_.rewards.reserve(choices);
  rows_.entries.reserve(checked_model_size(transitions));
}

void ExactRowsBuilder::end_row(NumberId reward) {
  if (!std::ranges::is_sorted(row_, {}, &Entry::next)) std::ranges::sort(row_, {}, &Entry::next);
  for (auto entry = row_.begin(); entry != row_.end();) {
    Entry merged = *entry++;
    const auto end =
        std::find_if(entry, row_.end(), [&](Entry e) { return e.next != merged.next; });
    if (entry != end) {
      Rational sum = numbers_[merged.probability];
      for (; entry != end; ++entry) sum += numbers_[entry->probability];
      merged.probability = intern(std::move(sum));
    }
    if (!numbers_[merged.probability].is_zero()) rows_.entries.push_back(merged);
  }
  row_.clear();
  rows_.first_entry.push_back(checked_model_size(rows_.entries.size()));
  rows_.rewards.push_back(reward);
}

void ExactRowsBuilder::add_loop(State state) {
  add(state, intern(1));
  end_row(intern(0));
}

ExactRows ExactRowsBuilder::build() && {
  rows_.numbers = std::move(numbers_).release();
  return std::move(rows_);
}

}  // namespace exactmdp
