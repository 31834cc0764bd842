/// \file
/// The steps of a solver as people write them, in `double` or in `float`: correct, or with one
/// realistic fault.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "exactmdp/audit/audit.hpp"

namespace exactmdp::test {

/// A step, or a whole solver that is made of such steps, with the options that it is meant for.
struct StepSpecimen {
  std::string name;  ///< It ends with the precision.
  bool is_correct;
  AuditOptions options;
  std::function<AuditReport(const AuditOptions&)> audit;
};

/// Every specimen, in both precisions. Those that iterate aim at the tolerance 1e-6.
const std::vector<StepSpecimen>& step_zoo();

}  // namespace exactmdp::test
