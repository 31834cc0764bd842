#include <cctype>
#include <optional>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

/// Such as `normalize=True`, `horizon=`, `discount=0.99` or `criterion="average"`.
std::string as_keyword(const Option& named) {
  std::string keyword(named.name);
  std::ranges::replace(keyword, '-', '_');
  if (keyword.ends_with("column")) keyword += 's';  // One keyword takes what options repeat.
  const std::string_view value = named.value;
  if (named.is_flag) return keyword + "=True";
  if (value.empty() || std::isdigit(static_cast<unsigned char>(value.front())) != 0)
    return fmt::format("{}={}", keyword, value);
  const std::size_t sign = value.find('=');
  if (sign == std::string_view::npos) return fmt::format(R"({}="{}")", keyword, value);
  return fmt::format(R"({}={{"{}": {}}})", keyword, value.substr(0, sign), value.substr(sign + 1));
}

/// DefaultFloatEnvironment for Python's `with`.
void bind_float_environment(py::module_& module) {
  struct Context {
    std::optional<DefaultFloatEnvironment> environment;
  };
  py::class_<Context>(module, "DefaultFloatEnvironment")
      .def(py::init())
      .def("__enter__", [](Context& self) { self.environment.emplace(); })
      .def("__exit__", [](Context& self, const py::args&) { self.environment.reset(); });
}

}  // namespace
}  // namespace exactmdp::python

PYBIND11_MODULE(_core, module) {
  using namespace exactmdp;
  module.attr("version") = EXACTMDP_VERSION;
  spell_options_with(python::as_keyword);
  pybind11::register_exception<InputError>(module, "InputError", PyExc_ValueError);
  pybind11::register_exception<LimitError>(module, "LimitError", PyExc_RuntimeError);
  python::bind_float_environment(module);
  python::bind_models(module);
  python::bind_sources(module);
  python::bind_exploration(module);
  python::bind_questions(module);
  python::bind_answers(module);
  python::bind_solutions(module);
  python::bind_oracle(module);
  python::bind_methods(module);
  python::bind_audit(module);
  python::bind_conjectures(module);
}
