/// \file
/// Numbers and arrays between Python and the library.
///
/// Arrays cross as plain buffers. pybind11's NumPy types are left alone: those of Debian 12 read
/// NumPy 2's arrays wrongly, and say nothing.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "exactmdp/judge/answer.hpp"
#include "exactmdp/number/parse.hpp"
#include "python/threads.hpp"

namespace exactmdp::python {

/// A `Fraction`, or a `float` for an infinity.
py::object to_python(const Extended& x);
inline py::object to_python_or_none(const std::optional<Rational>& x) {
  return x ? to_python(*x) : py::none();
}

/// The first `count` numbers, each by to_python().
py::list to_python_list(const auto& numbers, std::size_t count) {
  py::list list;
  for (std::size_t i = 0; i < count; ++i) list.append(to_python(numbers[i]));
  return list;
}

/// A function or a type of NumPy.
inline py::object numpy(const char* name) {
  return py::module_::import("numpy").attr(name);
}

/// A new NumPy array of one dimension, whose entries `fill(span)` sets without the GIL.
template <class Number>
py::object filled_array(std::size_t size, const auto& fill) {
  // To NumPy, Python's bool, int and float stand for bool, std::int64_t and double.
  py::object array = numpy("empty")(size, py::type::of(py::cast(Number())));
  const py::buffer_info request = py::buffer(array).request(true);
  without_gil([&](const auto&) { fill(std::span(static_cast<Number*>(request.ptr), size)); });
  return array;
}

template <class Number>
py::object to_array(const auto& items) {
  return filled_array<Number>(
      items.size(), [&](std::span<Number> entries) { std::ranges::copy(items, entries.begin()); });
}

/// The entries of an array as this type, which last as long as the result. NumPy copies if it must.
inline py::buffer_info contiguous(py::handle array, const char* dtype) {
  return py::buffer(numpy("require")(array, dtype, "CA")).request();
}

template <class Number>
std::span<const Number> entries_of(const py::buffer_info& array) {
  return {static_cast<const Number*>(array.ptr), static_cast<std::size_t>(array.size)};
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

/// The objective `max` or `min`. Throws InputError on any other name.
Objective objective_named(const std::string& name);

/// written_number(), whose errors begin with this name.
WrittenNumber number_called(const std::string& name, py::handle number);

/// The same for a discount, whose text may be a quotient such as `1/1.04`.
WrittenNumber discount_from(py::handle discount);

/// The model at this discount, which keeps the kind of float that it was.
Model at_discount(const Model& model, py::handle discount);

}  // namespace exactmdp::python
