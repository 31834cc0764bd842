/// \file
/// Work on a model's states or numbers, cut up for the threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "exactmdp/model/model.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp {

/// For a pass over the rows of all states.
inline Slices state_slices(const Model& model) {
  return {model.state_count(),
          std::max<std::size_t>(model.choice_count(), model.stored_transitions())};
}

/// `convert(x)` for each number in a model's pool.
template <class Convert>
auto convert_pool(const Model& model, const Convert& convert) {
  constexpr std::size_t work_per_number = 32;
  const std::vector<Rational>& numbers = model.table().numbers;
  std::vector<decltype(convert(numbers.front()))> result(numbers.size());
  Slices(numbers.size(), work_per_number * numbers.size()).for_each([&](Slice slice) {
    for (const NumberId id : slice.each()) result[id] = convert(numbers[id]);
  });
  return result;
}

}  // namespace exactmdp
