#include "formats/deadlocks.hpp"

#include <fmt/format.h>

namespace exactmdp {

void Deadlocks::repair(PositionalRows& rows, NumberId reward, Place line) {
  if (rows.choices() > 0 || terminal_.contains(std::to_string(rows.state()))) return;
  rows.add_loop(reward, line);
  repaired_.push_back(static_cast<State>(rows.state()));
}

void Deadlocks::report(ModelSource& source) const {
  if (repaired_.empty()) return;
  std::vector<State>& labelled = (*source.labels)["deadlock"];
  labelled.insert(labelled.end(), repaired_.begin(), repaired_.end());
  sort_and_merge(labelled);
  source.notes.push_back(fmt::format(
      R"(each state without transitions got a self-loop and the label "deadlock", as in PRISM ({} in all))",
      repaired_.size()));
}

}  // namespace exactmdp
