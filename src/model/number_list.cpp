#include "exactmdp/model/detail/number_list.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "exactmdp/model/model.hpp"
#include "exactmdp/number/detail/ball.hpp"

namespace exactmdp {
namespace {

/// A text that parse_written_number() reads as the same number with the same digits.
std::string spelling_of(const WrittenNumber& number) {
  const std::int32_t places = number.decimal_places;
  const Rational digits = number.is_fraction ? number.value : number.value * power(10, places);
  if (number.is_fraction || denominator(digits) != 1)
    return numerator(number.value).str() + "/" + denominator(number.value).str();
  if (places <= max_exponent) return fmt::format("{}e{}", digits.str(), -places);
  const std::string shown = abs(digits).str();
  const std::int64_t width = std::max<std::int64_t>(places, std::ssize(shown));
  return fmt::format("{}.{:0>{}}e{}", digits < 0 ? "-" : "", shown, width, width - places);
}

NumberId append_text(NumberList& list, std::string_view text, double near) {
  list.doubles.push_back(near);
  list.text_ends.push_back(list.texts.append(text).size());
  return checked_model_size(list.doubles.size() - 1);
}

template <class Float>
std::string_view shortest_text(Float x, std::array<char, 32>& buffer) {
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), x,
                                       std::chars_format::scientific)
                             .ptr};
}

/// Reads back d.ddde+x, whose form is known, far quicker than the parser would.
std::optional<ShortNumber> shortest_digits(double x) {
  if (x < 0) return std::nullopt;
  std::array<char, 32> buffer{};
  shortest_text(x, buffer);
  const char* symbol = buffer.data();
  ShortNumber number{.digits = static_cast<std::uint64_t>(*symbol++ - '0')};
  for (symbol += *symbol == '.' ? 1 : 0; *symbol != 'e'; ++symbol, ++number.decimal_places)
    number.digits = 10 * number.digits + (*symbol - '0');
  const int exponent = std::accumulate(symbol + 2, symbol + (symbol[4] == 0 ? 4 : 5), 0,
                                       [](int sum, char digit) { return 10 * sum + digit - '0'; });
  number.decimal_places += symbol[1] == '-' ? exponent : -exponent;
  return number;
}

}  // namespace

NumberId NumberList::add(std::string_view text) {
  // A short text that gives a normal double is a decimal within the parser's limits.
  double near = 0;
  const char* const end = text.data() + text.size();
  if (text.size() > 100 || std::from_chars(text.data(), end, near).ptr != end ||
      !std::isnormal(near)) {
    const WrittenNumber number = parse_written_number(text);
    near = double_with_sign(number.value);
    has_fractions = has_fractions || number.is_fraction;
  }
  return append_text(*this, text, near);
}

NumberId NumberList::add(const WrittenNumber& number) {
  const std::string text = (number.binary == Binary::float32 ? "f" : "") + spelling_of(number);
  has_fractions = has_fractions || text.find('/') != std::string::npos;
  return append_text(*this, text, double_with_sign(number.value));
}

WrittenNumber NumberList::written(NumberId id) const {
  WrittenNumber number = text_ends.empty()
                             ? shortest_decimal(doubles[id])
                             : parse_written_number(text(id).substr(is_single(id) ? 1 : 0));
  if (is_single(id)) number.binary = Binary::float32;
  return number;
}

std::optional<ShortNumber> NumberList::short_number(NumberId id) const {
  if (!text_ends.empty()) return parse_short_number(text(id).substr(is_single(id) ? 1 : 0));
  // A decimal of 15 digits that gives a double back is its shortest one.
  const double x = doubles[id];
  const auto digits = static_cast<std::uint64_t>(x >= 0 && x <= 1 ? x * 1e15 + 0.25 : 0);
  if (static_cast<double>(digits) / 1e15 != x) return shortest_digits(x);
  ShortNumber number{.digits = digits, .decimal_places = 15};
  for (const auto& [zeros, unit] : {std::pair(8, 100'000'000U), {4, 10'000}, {2, 100}, {1, 10}}) {
    if (number.digits % unit != 0) continue;
    number.digits /= unit;
    number.decimal_places -= zeros;
  }
  return number;
}

double widened(float x) {
  std::array<char, 32> buffer{};
  const std::string_view text = shortest_text(x, buffer);
  double wide = 0;
  std::from_chars(text.data(), text.data() + text.size(), wide);
  return wide;
}

}  // namespace exactmdp
