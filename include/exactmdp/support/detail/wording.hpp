/// \file
/// Names in messages and tables.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace exactmdp {

/// The text itself if it is plain, otherwise in quotes with what a terminal would obey escaped.
std::string printable(std::string_view text);

/// The names, each by quote(), with commas between. A long list is cut.
std::string quote_all(std::span<const std::string> names);

}  // namespace exactmdp
