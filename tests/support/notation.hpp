/// \file
/// The tests write small models in the book's notation.
#pragma once

#include <sstream>
#include <string>
#include <vector>

#include "exactmdp/book/notation.hpp"
#include "exactmdp/number/extended.hpp"

namespace exactmdp::test {

using book::model_from;
using book::numbers_from;
using book::policy_from;

/// Reads numbers separated by spaces, among which `inf` and `-inf` may be.
inline std::vector<Extended> extended_from(const std::string& text) {
  std::vector<Extended> result;
  std::istringstream words(text);
  for (std::string word; words >> word;) result.push_back(parse_extended(word));
  return result;
}

}  // namespace exactmdp::test
