/// \file
/// Names that differ only in Unicode normal form are one name.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace exactmdp {

/// ASCII is in every normal form.
inline bool is_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 128; });
}

/// The name in the composed form, NFC. Bytes that are not UTF-8 stay as they are.
std::string normal_form(std::string_view name);

}  // namespace exactmdp
