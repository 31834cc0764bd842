/// \file
/// How large a file of answers can be, so that memory follows the model.
#pragma once

#include <cstddef>
#include <cstdint>

#include "exactmdp/model/model.hpp"

namespace exactmdp {

/// More entries than any answer or solution has use for, if it holds the policies of so many steps.
inline std::size_t most_entries(const Model& model, std::uint64_t steps) {
  constexpr std::size_t most_tables = 16;
  return (most_tables + steps) * (std::size_t{model.state_count()} + model.choice_count());
}

}  // namespace exactmdp
