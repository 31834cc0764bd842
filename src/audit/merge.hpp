/// \file
/// One fault in the code often has several symptoms. Failures that shrink to one model are one finding.
#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include "audit/sighting.hpp"

namespace exactmdp {

/// The failures of one title.
struct Symptom {
  Investigation shrunk;
  std::set<std::uint32_t> models;  ///< The numbers of the audit's models that showed it.
};

/// The findings, in the order of their first symptoms. One symptom joins another if the other's
/// model shows it too and is no larger than its own, or if title_when_fully_shrunk() is the other's.
/// A step's wrong answers also join if only their inputs differ, or if they have one cause.
/// A new one never joins a known one, or the other way round.
std::vector<Counterexample> merged_findings(std::vector<Symptom> symptoms, bool have_one_cause,
                                            Examiner& examiner, const AuditOptions& options);

}  // namespace exactmdp
