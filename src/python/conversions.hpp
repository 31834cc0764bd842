/// \file
/// Numbers and answers between Python and the library.
///
/// Arrays cross as plain buffers. pybind11's NumPy types are left alone: those of Debian 12 read
/// NumPy 2's arrays wrongly, and say nothing.
#pragma once

#include <algorithm>
#include <vector>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "exactmdp/audit/cases.hpp"
#include "exactmdp/judge/judge.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/oracle/options.hpp"

namespace exactmdp::python {

namespace py = pybind11;

/// A `Fraction`, or a `float` for an infinity.
py::object to_python(const Extended& x);

/// The nearest double, or an infinity.
double to_double(const Extended& x);

/// The visible states' values as a list of to_python().
py::list to_python_list(const Model& model, const auto& values) {
  py::list list;
  for (const State state : model.visible_states()) list.append(to_python(values[state]));
  return list;
}

/// The bytes of an array of `number_of(item)`, for `numpy.frombuffer`.
template <class Number>
py::bytearray to_buffer(const auto& items, const auto& number_of) {
  std::vector<Number> numbers(items.size());
  {
    const py::gil_scoped_release released;
    std::ranges::transform(items, numbers.begin(), number_of);
  }
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

/// What a Python number means. Anything but a float, an integer or a fraction is read as its text.
WrittenNumber written_number(py::handle number);

/// Each member is None, or a `Part` of _answers.py, in which None is an entry that was left out.
struct GivenAnswer {
  py::object values = py::none();    ///< Its entries are numbers. One number alone is a gain.
  py::object policy = py::none();    ///< Its entries list action names with their probabilities.
  py::object policies = py::none();  ///< A list of such policies.
  py::object q_values = py::none();  ///< Its entries list action names with their values.
};

Answer to_answer(const PosedModel& posed, const GivenAnswer& given,
                 JudgedStates states = JudgedStates::all);

/// Options under which work without the GIL still answers Ctrl-C.
OracleOptions interruptible();

/// Calls `work(options)` with interruptible() options, and without the GIL.
auto without_gil(const auto& work) {
  const py::gil_scoped_release released;
  return work(interruptible());
}

}  // namespace exactmdp::python
