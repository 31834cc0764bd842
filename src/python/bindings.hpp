/// \file
/// The parts of `exactmdp._core`, each in a file of its name. `_core.pyi` describes them.
///
/// Python holds every model as a PosedModel, whose outcomes are listed only if an audit made it.
#pragma once

#include "exactmdp/audit/cases.hpp"
#include "exactmdp/formats/model_file.hpp"
#include "exactmdp/judge/judge.hpp"
#include "exactmdp/question/solution.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "python/answers.hpp"
#include "python/conversions.hpp"

namespace exactmdp::python {

void bind_models(py::module_& module);
void bind_sources(py::module_& module);
void bind_exploration(py::module_& module);
void bind_questions(py::module_& module);
void bind_answers(py::module_& module);
void bind_solutions(py::module_& module);
void bind_oracle(py::module_& module);
void bind_methods(py::module_& module);
void bind_audit(py::module_& module);
void bind_conjectures(py::module_& module);

/// A file's model and question. If an audit may have saved it, its outcomes stay as they are listed.
PosedModel as_posed(const ModelFile& file);

/// A solution for Python, which converts its values only when they are asked for.
struct Solved {
  Model model;  ///< Only its states and actions count, and a pickle keeps no more.
  Solution solution;
};

/// What a pickle holds, and the way back. Both ends must be the same version of exactmdp.
py::tuple pickled_model(const PosedModel& posed);
PosedModel unpickled_model(const py::tuple& state);
py::tuple pickled_solution(const Solved& solved);
Solved unpickled_solution(const py::tuple& state);

/// A class whose objects can be pickled, and are their own copies. pybind11's own way to pickle
/// ends the process under the protocols 0 and 1.
template <class T>
py::class_<T> immutable_class(py::module_& module, const char* name, py::tuple (*pickled)(const T&),
                              T (*unpickled)(const py::tuple&)) {
  return py::class_<T>(module, name)
      .def(py::init(unpickled), py::call_guard<DefaultFloatEnvironment>())
      .def("__reduce__",
           [pickled](const T& self) {
             const DefaultFloatEnvironment environment;
             return py::make_tuple(py::type::of<T>(), py::make_tuple(pickled(self)));
           })
      .def("__copy__", [](py::object self) { return self; })
      .def("__deepcopy__", [](py::object self, py::handle /*memo*/) { return self; });
}

/// The finding on each part, and the other members of a verdict.
py::tuple verdict_to_python(const Verdict& verdict, const std::string& description);

}  // namespace exactmdp::python
