/// \file
/// What the JSON readers of answers and of solutions share.
#pragma once

#include <functional>

#include "exactmdp/formats/detail/name_index.hpp"
#include "formats/json/tree.hpp"

namespace exactmdp {

/// Whether a string is what `str()` or a second `json.dumps()` makes of an array or a dict.
bool is_table_as_text(const JsonValue& value);

/// Calls `read` on each entry of an object by state name, or of an array in state order.
/// An InputError from it gets the line and the state. Returns, by state, whether it has an entry.
std::vector<bool> for_each_state_entry(const JsonValue& table, const NameIndex& names,
                                       const std::function<void(State, const JsonValue&)>& read);

}  // namespace exactmdp
