/// \file
/// Reads back what save() writes.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/audit/audit.hpp"

namespace exactmdp {

/// What the solution beside a saved model records of one failure.
struct SavedFault {
  std::string title;
  AnswerParts part = AnswerParts::given;  ///< The one that failed on this model, if any did.
  std::optional<Extended> error;          ///< Of a wrong answer, on this model.
  Extent extent;                          ///< It covers no model if the file has none.
};

/// A saved model, and what is recorded of its finding.
struct SavedCase {
  PosedModel posed;
  SavedFiles files;
  std::optional<Rational> tolerance;
  AuditTerms terms;  ///< All but the tolerance.
  /// The finding's own and its further ones. None without a record.
  std::vector<SavedFault> faults;
};

/// An error as it is recorded.
std::string error_text(const Extended& error);

/// Every `.json` file in the folder that is no solution and is not hidden, by name, or the one file.
/// Throws InputError if the folder or one of the files cannot be read.
std::vector<SavedCase> read_saved_cases(const std::filesystem::path& folder);

}  // namespace exactmdp
