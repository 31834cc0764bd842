/// \file
/// When a known finding is new again. Two faults can have one symptom, so a title is not enough.
///
/// Each `why_new` function gives a sentence for the report, or nothing if the finding stays known.
#pragma once

#include <span>
#include <string>

#include "audit/save.hpp"

namespace exactmdp {

/// The saved case's record of a fault with this title, or null.
const SavedFault* recorded_fault(const SavedCase& saved, const std::string& title);

/// What the saved cases record of a finding. The records of the most models count, and of those
/// the largest numbers, so that a finding which has grown is known once it is saved again.
Extent recorded_extent(std::span<const SavedCase> saved, const std::string& title);

/// The least error that is too large for a finding with this known one.
Extended tenfold(const Extended& known_error);

/// For a fault on the saved model of a known finding: its error has grown tenfold.
std::string why_new_on_known_model(const SavedCase& saved, const Fault& fault);

/// For a fault on a model that is kept as mended: it is the one that was mended.
std::string why_new_on_mended_model(const SavedCase& saved, const Fault& fault);

/// For the extent so far: the largest error has grown tenfold, or the number of models by half.
/// Past the models that the record covers there is nothing to compare with.
std::string why_new_by_extent(const Extent& recorded, const Extent& now);

}  // namespace exactmdp
