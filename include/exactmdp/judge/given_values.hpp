/// \file
/// The numbers of someone else's answer.
#pragma once

#include <cmath>
#include <concepts>
#include <initializer_list>
#include <optional>
#include <utility>
#include <vector>

#include <boost/iterator/counting_iterator.hpp>
#include <boost/iterator/transform_iterator.hpp>

#include "exactmdp/number/detail/ball.hpp"
#include "exactmdp/number/extended.hpp"
#include "exactmdp/number/parse.hpp"

namespace exactmdp {

/// A claimed value. Nothing stands for NaN.
using GivenValue = std::optional<Extended>;

/// What a binary float claims: NaN, an infinity, or the shortest decimal that gives it back.
GivenValue given_value(double x);

/// The same in single precision, so that `0.1f` claims 1/10.
GivenValue given_value(std::same_as<float> auto x) {
  if (!std::isfinite(x)) return given_value(static_cast<double>(x));
  return shortest_decimal(x).value;
}

/// A vector of claimed values. One that was made of doubles keeps them until an entry is changed.
class GivenValues {
  struct Reader {
    const GivenValues* values;
    GivenValue operator()(std::size_t index) const { return values->at(index); }
  };

 public:
  using value_type = GivenValue;
  using const_iterator = boost::transform_iterator<Reader, boost::counting_iterator<std::size_t>,
                                                   GivenValue, GivenValue>;

  GivenValues() = default;
  /// So many NaNs.
  explicit GivenValues(std::size_t size) : exact_(size) {}
  GivenValues(std::vector<GivenValue> values) : exact_(std::move(values)) {}
  GivenValues(std::initializer_list<GivenValue> values) : exact_(values) {}
  /// Each double means what given_value() says.
  template <std::same_as<double> Double>
  GivenValues(std::vector<Double> doubles) : doubles_(std::move(doubles)) {}

  [[nodiscard]] std::size_t size() const { return doubles_.size() + exact_.size(); }
  /// A copy of one value.
  [[nodiscard]] GivenValue at(std::size_t index) const {
    return doubles_.empty() ? exact_.at(index) : given_value(doubles_.at(index));
  }
  /// The nearest double to each value.
  [[nodiscard]] std::vector<double> nearest_doubles() const;
  /// A ball around each value.
  [[nodiscard]] Balls enclosures() const;

  /// The values, to be changed. This gives up the doubles.
  std::vector<GivenValue>& edit();
  GivenValue operator[](std::size_t index) const { return at(index); }
  GivenValue& operator[](std::size_t index) { return edit()[index]; }
  void push_back(GivenValue value) { edit().push_back(std::move(value)); }
  void emplace_back(GivenValue value) { push_back(std::move(value)); }
  GivenValue& front() { return edit().front(); }
  GivenValue& back() { return edit().back(); }
  auto begin() { return edit().begin(); }
  auto end() { return edit().end(); }
  [[nodiscard]] const_iterator begin() const { return {0, Reader{this}}; }
  [[nodiscard]] const_iterator end() const { return {size(), Reader{this}}; }
  operator std::vector<GivenValue>() const { return GivenValues(*this).edit(); }

 private:
  std::vector<double> doubles_;  // At most one of these two has entries.
  std::vector<GivenValue> exact_;
};

}  // namespace exactmdp
