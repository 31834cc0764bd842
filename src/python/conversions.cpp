#include "python/conversions.hpp"

#include <chrono>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"

namespace exactmdp::python {
namespace {

// Integers cross in hexadecimal, since Python limits the length of decimal ones.
py::object integer_to_python(const Integer& x) {
  std::string digits(mpz_sizeinbase(raw(x), 16) + 2, '\0');
  mpz_get_str(digits.data(), 16, raw(x));
  PyObject* const number = PyLong_FromString(digits.c_str(), nullptr, 16);
  if (number == nullptr) throw py::error_already_set();
  return py::reinterpret_steal<py::object>(number);
}

Integer integer_from_python(const py::object& x) {
  const auto digits = py::int_(x).attr("__format__")("x").cast<std::string>();
  Integer result;
  mpz_set_str(raw(result), digits.c_str(), 16);
  return result;
}

/// `str(object)`, even if it holds what UTF-8 cannot.
std::string text_of(py::handle object) {
  return py::str(object).attr("encode")("utf-8", "backslashreplace").cast<std::string>();
}

bool is_exact_number(py::handle number) {
  return py::hasattr(number, "denominator");
}

GivenValue value_from_python(py::handle number) {
  if (py::isinstance<py::float_>(number)) return given_value(number.cast<double>());
  if (is_exact_number(number)) return Extended(written_number(number).value);
  return parse_given_value(text_of(number));
}

/// Calls `read(state, entry)` on a part, whose entry for the hidden end is optional and ignored.
void read_part(AnswerBuilder& answer, const py::object& given, std::string_view part,
               const auto& read) {
  const Model& model = answer.names().model();
  const py::list list = given.attr("entries");
  if (given.attr("by_position").cast<bool>()) answer.note_state_order();
  answer.note_unjudged("columns", given.attr("unjudged").cast<std::vector<std::string>>());
  if (list.size() != model.visible_state_count() && list.size() != model.state_count()) {
    throw InputError(fmt::format("the model has {} states, and the length of the {} is {}",
                                 model.visible_state_count(), part, list.size()));
  }
  for (const State state : model.visible_states()) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    with_context([&] { return fmt::format("the {} at state {}", part, state); },
                 [&] { read(state, list[state]); });
  }
}

}  // namespace

py::object to_python(const Extended& x) {
  if (!x.is_finite()) return py::float_(x.sign() * HUGE_VAL);
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  return py::module_::import("fractions")
      .attr("Fraction")(integer_to_python(numerator(x.finite())),
                        integer_to_python(denominator(x.finite())));
}

WrittenNumber written_number(py::handle number) {
  if (py::isinstance<py::float_>(number)) return shortest_decimal(number.cast<double>());
  if (!is_exact_number(number)) return parse_written_number(text_of(number));
  const Integer bottom = integer_from_python(number.attr("denominator"));
  return {.value = fraction(integer_from_python(number.attr("numerator")), bottom),
          .is_fraction = bottom != 1};
}

Answer to_answer(const Model& model, const py::object& values, const py::object& policy) {
  AnswerBuilder answer(model, AnswerOptions{});
  if (!values.is_none()) {
    answer.expect_values();
    read_part(answer, values, "values", [&](State state, const py::object& entry) {
      answer.set_value(state, value_from_python(entry));
    });
  }
  if (!policy.is_none()) {
    answer.expect_policy();
    read_part(answer, policy, "policy", [&](State state, const py::object& entry) {
      if (!answer.needs_action(state)) return;
      std::vector<WeightedAction> actions;
      for (const py::handle pair : entry) {
        actions.push_back({text_of(pair[py::int_(0)]), text_of(pair[py::int_(1)])});
      }
      if (actions.empty()) throw InputError("there is no action");
      answer.set_actions(state, actions);
    });
  }
  return std::move(answer).build();
}

OracleOptions interruptible() {
  using Clock = std::chrono::steady_clock;
  // Taking the GIL from a busy thread costs milliseconds, so it is taken seldom.
  static constexpr std::chrono::milliseconds interval{100};
  return {.on_progress = [due = Clock::now() + interval](const OracleProgress&) mutable {
    if (Clock::now() < due) return;
    const py::gil_scoped_acquire held;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    due = Clock::now() + interval;
  }};
}

}  // namespace exactmdp::python
