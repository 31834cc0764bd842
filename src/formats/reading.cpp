#include "formats/reading.hpp"

#include <cstring>
#include <istream>

#include <boost/locale/utf.hpp>

namespace exactmdp {

bool is_unicode(std::string_view text) {
  namespace utf = boost::locale::utf;
  // Eight bytes of ASCII are passed at once.
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    if ((word & 0x8080'8080'8080'8080) != 0) break;
  }
  for (const auto* next = text.begin(); next != text.end();) {
    const utf::code_point symbol = utf::utf_traits<char>::decode(next, text.end());
    if (symbol == utf::illegal || symbol == utf::incomplete) return false;
  }
  return true;
}

bool is_utf8(std::string_view text) {
  return text.find('\0') == std::string_view::npos && is_unicode(text);
}

std::string_view read_some(std::istream& in, std::span<char> buffer) {
  in.read(buffer.data(), static_cast<std::streamsize>(buffer.size()));
  if (in.bad()) refuse("the file cannot be read");
  return {buffer.data(), static_cast<std::size_t>(in.gcount())};
}

std::string describe_choice(std::string_view state, std::string_view action) {
  return fmt::format("state {}, action {}", quote(state), quote(action));
}

void require_claimed(std::string_view what, std::uint64_t claimed, std::uint64_t found) {
  if (claimed != found) refuse("{} is {}, but the file holds {}", what, claimed, found);
}

}  // namespace exactmdp
