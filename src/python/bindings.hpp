/// \file
/// The parts of `exactmdp._core`, each in a file of its name. `_core.pyi` describes them.
///
/// Python holds every model as a PosedModel, whose outcomes are listed only if an audit made it.
#pragma once

#include "exactmdp/audit/cases.hpp"
#include "exactmdp/judge/judge.hpp"
#include "exactmdp/question/solution.hpp"
#include "python/conversions.hpp"

namespace exactmdp::python {

void bind_models(py::module_& module);
void bind_questions(py::module_& module);
void bind_solutions(py::module_& module);
void bind_oracle(py::module_& module);
void bind_audit(py::module_& module);

/// A solution for Python, which converts its values only when they are asked for.
struct Solved {
  Model model;
  Solution solution;
};

/// The finding on each part, and the other members of a verdict.
py::tuple verdict_to_python(const Verdict& verdict, const std::string& description);

}  // namespace exactmdp::python
