/// \file
/// States without choices, which PRISM calls deadlocks.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "exactmdp/formats/detail/model_source.hpp"
#include "formats/positional_rows.hpp"

namespace exactmdp {

/// Gives each deadlock a self-loop and the label `deadlock`, as PRISM does.
class Deadlocks {
 public:
  /// The states that the user marks as terminal are left alone.
  explicit Deadlocks(const ReadOptions& options)
      : terminal_(options.terminal.begin(), options.terminal.end()) {}

  /// Adds the self-loop, which pays `reward`, if the open state is a deadlock.
  void repair(PositionalRows& rows, NumberId reward, Place line);
  /// Adds the label and a note, if any state was repaired.
  void report(ModelSource& source) const;

 private:
  std::set<std::string> terminal_;
  std::vector<State> repaired_;
};

}  // namespace exactmdp
