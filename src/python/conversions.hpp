/// \file
/// Numbers and arrays between Python and the library.
///
/// Arrays cross as plain buffers. pybind11's NumPy types are left alone: those of Debian 12 read
/// NumPy 2's arrays wrongly, and say nothing.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "exactmdp/judge/answer.hpp"
#include "exactmdp/number/parse.hpp"
#include "python/threads.hpp"

namespace exactmdp::python {

/// A `Fraction`, or a `float` for an infinity.
py::object to_python(const Extended& x);

/// The visible states' values as a list of to_python().
py::list to_python_list(const Model& model, const auto& values) {
  py::list list;
  for (const State state : model.visible_states()) list.append(to_python(values[state]));
  return list;
}

/// NumPy's name for a type of entry.
template <class Number>
inline constexpr const char* dtype_name = nullptr;
template <>
inline constexpr const char* dtype_name<bool> = "bool";
template <>
inline constexpr const char* dtype_name<std::int64_t> = "int64";
template <>
inline constexpr const char* dtype_name<float> = "float32";
template <>
inline constexpr const char* dtype_name<double> = "float64";

/// A new NumPy array of one dimension, whose entries `fill(span)` sets without the GIL.
template <class Number>
py::object filled_array(std::size_t size, const auto& fill) {
  py::object array = py::module_::import("numpy").attr("empty")(size, dtype_name<Number>);
  const py::buffer_info request = py::buffer(array).request(true);
  without_gil([&](const auto&) { fill(std::span(static_cast<Number*>(request.ptr), size)); });
  return array;
}

/// The array of `number_of(item)`.
template <class Number, class Projection = std::identity>
py::object to_array(const auto& items, const Projection& number_of = {}) {
  return filled_array<Number>(items.size(), [&](std::span<Number> entries) {
    std::ranges::transform(items, entries.begin(), number_of);
  });
}

/// The entries of a contiguous array. They last as long as the request.
template <class Number>
std::span<const Number> entries_of(const py::buffer_info& request) {
  if (request.ndim != 1 || request.itemsize != sizeof(Number) ||
      (request.size > 1 && request.strides[0] != request.itemsize)) {
    throw py::type_error("an array is not contiguous, or is of the wrong type");
  }
  return {static_cast<const Number*>(request.ptr), static_cast<std::size_t>(request.size)};
}

/// `str(object)`, even if it holds what UTF-8 cannot.
std::string text_of(py::handle object);

/// What an array without dimensions holds, and NaN for pandas' NA. Anything else stays as it is.
py::object scalar_of(py::handle given);

/// The text of a number. That of a float is its shortest decimal, whatever NumPy's print options are.
std::string number_text(py::handle number);

/// What a Python number means. Anything but a float, an integer or a fraction is read as its text.
WrittenNumber written_number(py::handle number);

/// The same for a claim, which may be an infinity or NaN.
GivenValue claimed_value(py::handle number);

/// The integer that a number such as 1 or 1.0 is. Nothing for any other number or object.
std::optional<std::int64_t> whole_number(py::handle given);

/// The objective `max` or `min`. Throws InputError on any other name.
Objective objective_named(const std::string& name);

/// written_number(), whose errors then name the discount.
WrittenNumber discount_from_python(py::handle discount);

/// The model at this discount, which keeps the kind of float that it was.
Model at_discount(const Model& model, py::handle discount);

}  // namespace exactmdp::python
