#include <bit>
#include <numeric>

#include "formats/positional_rows.hpp"
#include "formats/umb/contents.hpp"

namespace exactmdp::umb {
namespace {

Integer unsigned_integer(std::string_view bytes) {
  Integer value;
  mpz_import(value.backend().data(), bytes.size(), -1, 1, 0, 0, bytes.data());
  return value;
}

/// Two's complement.
Integer signed_integer(std::string_view bytes) {
  Integer value = unsigned_integer(bytes);
  if ((bytes.back() & 0x80) != 0) value -= Integer(1) << (8 * bytes.size());
  return value;
}

/// A double's shortest decimal, or a fraction.
std::string text_of(std::string_view bytes, std::string_view type) {
  if (type == "double")
    return fmt::format("{}",
                       std::bit_cast<double>(reinterpret_cast<const Word*>(bytes.data())->value()));
  if (type == "int") return signed_integer(bytes).str() + "/1";
  if (type == "uint") return unsigned_integer(bytes).str() + "/1";
  const std::size_t half = bytes.size() / 2;
  const Integer denominator = unsigned_integer(bytes.substr(half));
  if (denominator == 0) refuse("the denominator is 0");
  return signed_integer(bytes.substr(0, half)).str() + '/' + denominator.str();
}

void require_number_type(const ValueType& type) {
  if (type.name.ends_with("-interval")) refuse(interval_advice);
  const bool is_integer = type.name == "int" || type.name == "uint";
  const bool is_known = (type.name == "double" && type.bits == 64) ||
                        (type.name == "rational" && type.bits % 128 == 0) ||
                        (is_integer && type.bits % 8 == 0);
  if (!is_known || type.bits == 0)
    refuse("{} of {} bits is no type of number", quote(type.name), type.bits);
}

}  // namespace

std::string_view Arrays::bytes(const std::string& name, std::uint64_t length,
                               std::uint64_t width) const {
  if (!contains(name)) return {};
  const std::string_view held = at(name);
  if (held.size() % width == 0 && held.size() / width == length) return held;
  refuse("{} has {} bytes, but the index implies {} values of {} bytes", printable(name),
         held.size(), length, width);
}

std::vector<std::uint64_t> Arrays::offsets(const std::string& name, std::uint64_t owners,
                                           std::uint64_t total) const {
  const std::span<const Word> held = integers<Word>(name, owners + 1);
  std::vector<std::uint64_t> starts(held.begin(), held.end());
  if (!contains(name)) {
    if (owners != total) refuse("{} is missing", name);
    starts.resize(owners + 1);
    std::iota(starts.begin(), starts.end(), 0);
  }
  if (starts.empty() || starts[0] != 0 || starts.back() != total || !std::ranges::is_sorted(starts))
    refuse("{} must rise from 0 to {}", name, total);
  return starts;
}

Numbers Arrays::numbers(const std::string& name, std::uint64_t length, const ValueType& type,
                        ModelBuilder& builder) const {
  require_number_type(type);
  if (!contains(name)) return [one = builder.add_number("1")](std::uint64_t) { return one; };
  const std::uint64_t width = type.bits / 8;
  const std::string_view held = bytes(name, length, width);
  return [=, &builder, decoded = TextCache()](std::uint64_t position) mutable {
    const std::string_view value = held.substr(position * width, width);
    const auto place = [&] { return fmt::format("{}: value {}", printable(name), position); };
    const auto decode = [&] { return builder.add_number(text_of(value, type.name)); };
    return decoded.look_up(value, [&] { return with_context(place, decode); });
  };
}

std::vector<State> Arrays::states(const std::string& name, std::uint64_t length) const {
  std::vector<State> marked;
  for (std::uint64_t first = 0; std::uint64_t word : integers<Word>(name, (length + 63) / 64)) {
    for (; word != 0; word &= word - 1) {
      const std::uint64_t state = first + std::countr_zero(word);
      if (state >= length) refuse("{} marks a state after the last", printable(name));
      marked.push_back(static_cast<State>(state));
    }
    first += 64;
  }
  return marked;
}

}  // namespace exactmdp::umb
