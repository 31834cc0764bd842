/// \file
/// A solver whose faults a test switches on, and the titles under which an audit reports them.
#pragma once

#include <string>
#include <vector>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp::test {

inline std::vector<std::string> titles(const AuditReport& report) {
  std::vector<std::string> all;
  all.reserve(report.findings.size());
  for (const Counterexample& found : report.findings) all.push_back(title_of(found.fault));
  return all;
}

/// An exact solver with the faults that are switched on.
struct Flawed {
  bool rejects_discount_zero = false;
  bool overflows = false;
  Rational offset;

  Answer operator()(const Model& model) const {
    const State states = model.state_count();
    if (rejects_discount_zero && model.discount() == 0) throw InputError("the discount is zero");
    if (overflows && states > 3) throw InputError("no room for " + std::to_string(states));
    std::vector<Extended> values = solve(model).values;
    for (Extended& value : values) value = value.finite() + (states > 1 ? offset : 0);
    return values_answer(model, values);
  }
};

}  // namespace exactmdp::test
