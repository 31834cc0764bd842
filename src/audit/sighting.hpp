/// \file
/// From the models that show a fault to its one counterexample.
#pragma once

#include <optional>
#include <string>

#include "audit/examiner.hpp"

namespace exactmdp {

/// A fault on one model.
struct Sighting {
  Fault fault;
  Exam exam;
  std::optional<AuditCase> origin;  ///< What can be shrunk, unless the model is a saved one.
  std::optional<SavedFiles> files;  ///< Of a saved one.
  Extended least_error;             ///< Shrinking keeps the error at least this large.
};

/// Many solvers are not meant for discount 0, or for several recurrent classes. For such a model,
/// a sentence on the option that leaves it out. Otherwise nothing.
std::string hint_for(const PosedModel& posed);

/// Whether the first of two sightings of a fault is the better example. A saved model is best.
/// Then comes one that needs no hint, then one that breaks more laws, then an error well above the tolerance, and then a small model.
bool is_better_example(const Sighting& a, const Sighting& b);

/// A sighting, shrunk and confirmed.
struct Investigation {
  Counterexample found;
  std::vector<Fault> faults;     ///< All that its model shows.
  std::optional<Sighting> last;  ///< On that model, if it repeats and can be shrunk further.
};

/// Shrinks a sighting, keeping its fault's kind, part and cause, and poses the result afresh.
Investigation investigate(const Sighting& first, Examiner& examiner, const AuditOptions& options);

/// Some causes describe the model as much as the fault: a constant offset takes two states. For a
/// sighting with such a cause, this goes on shrinking without it, and gives the title at the end.
std::optional<std::string> title_when_fully_shrunk(const Sighting& seen, Examiner& examiner,
                                                   const AuditOptions& options);

}  // namespace exactmdp
