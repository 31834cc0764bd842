/// \file
/// What an answer must keep to, with the exact numbers of one state.
#pragma once

#include <functional>
#include <string>

#include "exactmdp/audit/audit.hpp"

namespace exactmdp {

/// The claim `left <= limit` at a state.
struct Inequality {
  std::string left_name;  ///< Such as `|V(s) - V*(s)|`.
  std::string limit_name;
  State state = 0;
  Extended left;  ///< It is `inf` for NaN.
  Rational limit;

  [[nodiscard]] bool holds() const { return left <= limit; }
  /// left / limit as a guide for the search, or 0 if that is no finite number.
  [[nodiscard]] double closeness() const;
};

/// The two sides of an inequality at one state.
struct Sides {
  Extended left;
  Rational limit;
};

/// The inequality at the judged state where its left side is furthest above its limit, or least below.
Inequality at_worst_state(const PosedModel& posed, std::string left_name, std::string limit_name,
                          const std::function<Sides(State)>& sides_at);

/// A broken one in words, with enough digits to tell its sides apart.
std::string in_words(const Inequality& broken, const Model& model);

/// A value for people, with up to so many significant digits.
std::string value_text(const GivenValue& value, unsigned digits = 15);

/// |given - right|, and `inf` for NaN.
Extended distance_to(const GivenValue& given, const Rational& right);

}  // namespace exactmdp
