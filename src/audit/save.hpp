/// \file
/// Reads back what save() writes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/audit/audit.hpp"

namespace exactmdp {

/// A saved model, and what the solution beside it records of its finding, if anything.
struct SavedCase {
  PosedModel posed;
  SavedFiles files;
  std::optional<std::string> title;
  std::optional<Rational> tolerance;
  std::optional<Extended> error;  ///< Of a wrong answer, on this model.
  AnswerParts failed_part = AnswerParts::given;
  Extent extent;  ///< It covers no model if the file has none.
};

/// An error as it is recorded.
std::string error_text(const Extended& error);

/// Every `.json` file in the folder that is no solution and is not hidden, by name.
/// Throws InputError if the folder or one of the files cannot be read.
std::vector<SavedCase> read_saved_cases(const std::filesystem::path& folder);

}  // namespace exactmdp
