/// \file
/// The texts that a JSON document carries beside its tables.
#pragma once

#include <iosfwd>
#include <map>
#include <string>

namespace exactmdp {

/// By key, the text of each string, number or boolean in a JSON object. Throws InputError on bad syntax.
std::map<std::string, std::string> read_json_remarks(std::istream& in);

}  // namespace exactmdp
