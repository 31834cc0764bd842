#include "formats/umb/arrays.hpp"

#include <bit>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/support/detail/wording.hpp"
#include "formats/reading.hpp"

namespace exactmdp::umb {
namespace {

std::optional<std::string_view> array_bytes(const Members& members, const std::string& name,
                                            std::uint64_t count, std::uint64_t width) {
  const auto member = members.find(name);
  if (member == members.end()) return std::nullopt;
  const std::size_t size = member->second.size();
  if (size % width == 0 && size / width == count) return member->second;
  refuse("{} has {} bytes, but the index implies {} values of {} bytes", printable(name), size,
         count, width);
}

std::uint64_t little_endian(std::string_view bytes) {
  std::uint64_t value = 0;
  if (std::endian::native == std::endian::little && bytes.size() == sizeof value) {
    std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }
  for (std::size_t i = 0; i < bytes.size(); ++i)
    value |= std::uint64_t{static_cast<unsigned char>(bytes[i])} << (8 * i);
  return value;
}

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
  if (type == "double") return fmt::format("{}", std::bit_cast<double>(little_endian(bytes)));
  if (type == "int") return signed_integer(bytes).str() + "/1";
  if (type == "uint") return unsigned_integer(bytes).str() + "/1";
  const std::size_t half = bytes.size() / 2;
  const Integer denominator = unsigned_integer(bytes.substr(half));
  if (denominator == 0) refuse("the denominator is 0");
  return signed_integer(bytes.substr(0, half)).str() + '/' + denominator.str();
}

void require_number_type(const ValueType& type) {
  if (type.name.ends_with("-interval"))
    refuse("this is an interval model; only models with numbers are read");
  const bool is_integer = type.name == "int" || type.name == "uint";
  const bool is_known = (type.name == "double" && type.bits == 64) ||
                        (type.name == "rational" && type.bits % 128 == 0) ||
                        (is_integer && type.bits % 8 == 0);
  if (is_known && type.bits > 0) return;
  refuse("{} of {} bits is no type of number", quote(type.name), type.bits);
}

}  // namespace

Integers::Integers(const Members& members, const std::string& name, std::uint64_t count,
                   std::size_t width)
    : bytes_(array_bytes(members, name, count, width)), width_(width) {}

std::uint64_t Integers::operator[](std::uint64_t position) const {
  return bytes_ ? little_endian(bytes_->substr(position * width_, width_)) : 0;
}

Offsets::Offsets(const Members& members, const std::string& name, std::uint64_t count,
                 std::uint64_t total)
    : starts_(members, name, count + 1, 8) {
  if (starts_.is_missing()) {
    if (count == total) return;
    refuse("{} is missing", name);
  }
  bool is_sound = count + 1 > 0 && starts_[0] == 0 && starts_[count] == total;
  for (std::uint64_t i = 0; is_sound && i < count; ++i) is_sound = starts_[i] <= starts_[i + 1];
  if (!is_sound) refuse("{} must rise from 0 to {}", name, total);
}

Numbers::Numbers(const Members& members, const std::string& name, std::uint64_t count,
                 const ValueType& type, std::string_view absent)
    : name_(name), type_(type), absent_(absent) {
  require_number_type(type);
  bytes_ = array_bytes(members, name, count, type.bits / 8);
}

NumberId Numbers::add_to(ModelBuilder& builder, std::uint64_t position) {
  const std::uint64_t width = type_.bits / 8;
  const std::string_view bytes = bytes_ ? bytes_->substr(position * width, width) : "";
  if (std::exchange(latest_bytes_, bytes) == bytes) return latest_;
  const auto place = [&] { return fmt::format("{}: value {}", printable(name_), position); };
  const auto add = [&] {
    return builder.add_number(bytes_ ? text_of(bytes, type_.name) : std::string(absent_));
  };
  return latest_ = added_.look_up(bytes, [&] { return with_context(place, add); });
}

std::vector<State> states_in(const Members& members, const std::string& name, std::uint64_t count) {
  const Integers words(members, name, (count + 63) / 64, 8);
  std::vector<State> states;
  for (std::uint64_t first = 0; !words.is_missing() && first < count; first += 64) {
    for (std::uint64_t word = words[first / 64]; word != 0; word &= word - 1) {
      const std::uint64_t state = first + std::countr_zero(word);
      if (state >= count) refuse("{} marks a state after the last", printable(name));
      states.push_back(static_cast<State>(state));
    }
  }
  return states;
}

}  // namespace exactmdp::umb
