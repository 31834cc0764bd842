/// \file
/// What the enclosure gives for random inputs. `./run formal` requires the same bits from the
/// definitions that Lean proves.
#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/book/harness.hpp"
#include "tests/rounding/cases.hpp"

namespace exactmdp::test::rounding {

inline std::string words(double x) {
  return " " + exact_value(x).str();
}

template <int bits, int top_exponent>
std::string words(SmallFloat<bits, top_exponent> x) {
  return words(static_cast<double>(x));
}

template <class Float>
std::string words(BasicBall<Float> ball) {
  return words(ball.center) + words(ball.radius);
}

template <class Float>
std::string words(const BasicProbabilityRadius<Float>& radius) {
  return words(radius.share) + words(radius.capped_share) + words(radius.cap);
}

template <class Float>
std::string words(const BackupCase<Float>& drawn) {
  const auto& [rows, discounting, x] = drawn;
  std::string line = fmt::format(" {}", x.balls.size());
  for (const auto ball : x.balls) line += words(ball);
  line += words(x.offset) + words(rows.radius) + fmt::format(" {}", rows.next.size());
  rows.for_each(0, [&](State next, Float p) { line += words(next) + words(p); });
  return line + fmt::format(" {}", rows.shared_row.size()) + words(rows.reward(0)) +
         words(discounting.discount) + words(discounting.one_minus_discount);
}

struct Replayed {
  std::string call;
  std::string results;
};

template <class Float>
void add_cases(std::vector<Replayed>& cases, int count) {
  const std::string format = words(bits_of<Float>) +
                             words(std::ldexp(1.0, least_exponent_of<Float>)) +
                             words(FloatFormat<Float>::underflow_error);
  const auto add = [&](const char* operation, const std::string& results, const auto&... inputs) {
    cases.push_back({operation + format + (words(inputs) + ...), results});
  };
  Draws<Float> draw(book::seed_setting());
  for (int left = book::with_effort(count); left > 0; --left) {
    const auto a = draw.ball();
    const auto b = draw.ball();
    const auto c = draw.ball();
    add("around", words(BasicBall<Float>::around(a.center)), a.center);
    add("ends", words(a.lower()) + words(a.upper()), a);
    add("signs", fmt::format(" {:d} {:d}", a.is_zero(), a.is_surely_positive()), a);
    add("sum", words(a + b), a, b);
    add("distance", words(distance(a, b)), a, b);
    add("widened", words(widened(a, b)), a, b);
    add("larger_of", words(larger_of(a, b)), a, b);
    add("multiply_add", words(multiply_add(a, b, c)), a, b, c);
    const auto radius = draw.radius();
    const Float p = draw.probability();
    add("probability", words(radius.around(p)), radius, p);
    const BackupCase<Float> drawn = draw.backup();
    add("q_value", words(drawn.backup()(0)), drawn);
    add("advantage", words(drawn.backup().advantage(0, 0)), drawn);
  }
}

inline std::vector<Replayed> replayed_cases() {
  std::vector<Replayed> cases;
  // Lean's floats have no largest exponent, so these have one that no case reaches.
  add_cases<SmallFloat<4, 100>>(cases, 400);
  add_cases<SmallFloat<8, 100>>(cases, 400);
  add_cases<double>(cases, 400);
  return cases;
}

}  // namespace exactmdp::test::rounding
