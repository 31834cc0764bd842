/// \file
/// A short cut past the JSON parser for the bulk of a large file: a list of like records.
#pragma once

#include "formats/json/bytes.hpp"
#include "formats/json/tree.hpp"

namespace exactmdp {

/// Reads the next item of an array into `record`, which holds the object that has just ended.
///
/// It must have the same keys in the same order, and its values must be `null`, numbers of moderate
/// size or strings without escapes. Otherwise this returns false, with no byte taken and only the
/// record's keys kept. So the parser reads whatever is unusual, and words every error.
bool read_like_record(JsonBytes& bytes, JsonValue& record);

}  // namespace exactmdp
