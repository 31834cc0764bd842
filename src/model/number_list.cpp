#include "exactmdp/model/detail/number_list.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "exactmdp/model/model.hpp"
#include "exactmdp/number/detail/ball.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {
namespace {

/// A text that parse_written_number() reads as the same number with the same digits.
std::string spelling_of(const WrittenNumber& number) {
  const std::int32_t places = number.decimal_places;
  const Rational digits = number.value * power(10, places);
  if (number.is_fraction || denominator(digits) != 1)
    return numerator(number.value).str() + "/" + denominator(number.value).str();
  if (places <= max_exponent) return fmt::format("{}e{}", digits.str(), -places);
  const std::string shown = abs(digits).str();
  const std::int64_t width = std::max<std::int64_t>(places, std::ssize(shown));
  return fmt::format("{}.{:0>{}}e{}", digits < 0 ? "-" : "", shown, width, width - places);
}

NumberId append_text(NumberList& list, std::string_view text, double near) {
  constexpr std::size_t most_kept_short = 1 << 14;
  if (list.size() < most_kept_short)
    list.first_short.push_back(parse_short_number(text.substr(text.starts_with('f') ? 1 : 0)));
  list.doubles.push_back(near);
  list.text_ends.push_back(list.texts.append(text).size());
  return checked_model_size(list.doubles.size() - 1);
}

}  // namespace

NumberId NumberList::add(std::string_view text) {
  const DefaultFloatEnvironment environment;
  // A short text that gives a normal double is a decimal within the parser's limits.
  double near = 0;
  const char* const end = std::to_address(text.end());
  if (text.size() > 100 || std::from_chars(std::to_address(text.begin()), end, near).ptr != end ||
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
  if (id < first_short.size()) return first_short[id];
  if (!text_ends.empty()) return parse_short_number(text(id).substr(is_single(id) ? 1 : 0));
  if (doubles[id] <= 0) return doubles[id] == 0 ? std::optional(ShortNumber()) : std::nullopt;
  // The digits behind fmt's own printing, which are far quicker to get than its text.
  const auto [digits, exponent] = fmt::detail::dragonbox::to_decimal(doubles[id]);
  return ShortNumber{.digits = digits, .decimal_places = -exponent};
}

double widened(float x) {
  std::array<char, 32> buffer{};
  const char* const end =
      std::to_chars(buffer.data(), buffer.data() + buffer.size(), x, std::chars_format::scientific)
          .ptr;
  double wide = 0;
  std::from_chars(buffer.data(), end, wide);
  return wide;
}

}  // namespace exactmdp
