/// \file
/// Prints many long fractions, such as the values of an exact solution.
#pragma once

#include <map>
#include <mutex>
#include <string>

#include "exactmdp/number/extended.hpp"
#include "exactmdp/number/rational.hpp"

namespace exactmdp {

/// Gives the text of to_text(). The values of one model share a few denominators, so remembering
/// their digits halves the time. Several threads may share one printer.
class FractionPrinter {
 public:
  std::string operator()(const Rational& x);
  std::string operator()(const Extended& x);

 private:
  std::string digits_of(const Integer& bottom);

  std::mutex mutex_;
  std::map<Integer, std::string> denominators_;
};

}  // namespace exactmdp
