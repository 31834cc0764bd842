#include "formats/float_names.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "exactmdp/model/detail/normal_form.hpp"
#include "exactmdp/number/parse.hpp"

namespace exactmdp {

std::optional<std::string> integer_saved_as_float(std::string_view name) {
  constexpr std::size_t longest = 40;
  const auto is_mark = [](char c) { return c == '.' || c == ',' || c == 'e' || c == 'E'; };
  if (name.empty() || name[0] > '9' || name.size() > longest || std::ranges::none_of(name, is_mark))
    return std::nullopt;
  std::string text(name);
  std::ranges::replace(text, ',', '.');
  // A double turns most other names away quickly, and the exact number decides.
  double rounded = 0;
  const auto [end, status] = std::from_chars(text.data(), text.data() + text.size(), rounded);
  if (status != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  if (!std::isfinite(rounded) || rounded != std::trunc(rounded)) return std::nullopt;
  if (rounded == 0) return "0";  // Whatever its exponent. An underflow has another status.
  const Rational exact = parse_number(text);
  return denominator(exact) == 1 ? std::optional(exact.str()) : std::nullopt;
}

void ColumnNames::observe(std::string_view name) {
  if (name == latest_) return;
  latest_ = name;
  if (!kept_.empty() && kept_.contains(*latest_)) return;
  const std::optional<std::string> integer = integer_saved_as_float(name);
  if (integer) kept_.emplace(name);
  // A name such as `1,0` is as likely to be a pair of coordinates.
  holds_integers_ = holds_integers_ && integer && name.find(',') == std::string::npos &&
                    integers_.insert(*integer).second;
}

std::string ColumnNames::meant(std::string_view name) const {
  if (!holds_integers_ && kept_.contains(std::string(name))) return normal_form(name);
  return integer_saved_as_float(name).value_or(normal_form(name));
}

}  // namespace exactmdp
