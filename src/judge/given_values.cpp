#include "exactmdp/judge/given_values.hpp"

#include "exactmdp/question/packed_values.hpp"

namespace exactmdp {

GivenValue given_value(double x) {
  return std::isnan(x) ? GivenValue() : meaning_of(x);
}

std::vector<double> GivenValues::nearest_doubles() const {
  std::vector<double> near = doubles_;
  for (const GivenValue& x : exact_) near.push_back(x ? nearest_double(*x) : NAN);
  return near;
}

Balls GivenValues::enclosures() const {
  Balls balls;
  balls.reserve(size());
  for (const double x : doubles_) balls.push_back(std::isfinite(x) ? Ball::around(x) : Ball{x, 0});
  for (const GivenValue& x : exact_) balls.push_back(x ? Ball::around(*x) : Ball{NAN, 0});
  return balls;
}

std::vector<GivenValue>& GivenValues::edit() {
  for (const double x : std::exchange(doubles_, {})) exact_.push_back(given_value(x));
  return exact_;
}

}  // namespace exactmdp
