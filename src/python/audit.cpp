#include "exactmdp/audit/audit.hpp"

#include <sstream>

#include "exactmdp/audit/report.hpp"
#include "exactmdp/errors.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

/// `ask(model)` returns the values and the policy as to_answer() takes them or, if the solver gave
/// no answer, whether it raised and a message in bytes.
class CallableDriver : public Driver {
 public:
  explicit CallableDriver(const py::function& ask) : ask_(ask) {}

  Answer ask(const PosedModel& posed, Seconds /*timeout*/,
             const std::function<void()>& /*while_waiting*/) override {
    const auto held = unless_exiting([] { return std::make_unique<py::gil_scoped_acquire>(); });
    const auto [first, second] =
        call(ask_, py::make_tuple(PosedModel(posed))).cast<std::pair<py::object, py::object>>();
    if (py::isinstance<py::bytes>(second)) {
      throw SolverError(first.cast<bool>() ? FaultKind::crash : FaultKind::bad_output,
                        second.cast<std::string>());
    }
    try {
      return to_answer(posed, {.values = first, .policy = second});
    } catch (const InputError& error) {
      throw SolverError(FaultKind::bad_output, error.what());
    }
  }

 private:
  const py::function& ask_;
};

AuditReport audit_for_python(const py::function& ask, const py::kwargs& given) {
  const auto number = [&](const char* name) { return written_number(given[name]).value; };
  AuditOptions options{
      .tolerance = number("tolerance"),
      .seed = given["seed"].cast<std::uint64_t>(),
      .cases = given["cases"].cast<std::uint32_t>(),
      .parts = parse_answer_parts(given["parts"].cast<std::string>()),
      .min_discount = number("min_discount"),
      .max_discount = number("max_discount"),
      .undiscounted = parse_undiscounted(given["undiscounted"].cast<std::string>()),
      .terminal_states = given["terminal_states"].cast<bool>(),
      .uneven_actions = given["uneven_actions"].cast<bool>(),
      .minimize = given["minimize"].cast<bool>(),
      .beyond_doubles = given["beyond_doubles"].cast<bool>(),
      .shrink_time = Seconds(given["shrink_time"].cast<double>())};
  CallableDriver driver(ask);
  return without_gil([&](const OracleOptions& oracle) {
    options.on_progress = oracle.on_progress;
    return run_audit(driver, options);
  });
}

py::object counterexample_to_python(const AuditReport& report) {
  if (report.passed()) return py::none();
  const Counterexample& found = *report.counterexample;
  const Fault& fault = found.fault;
  using namespace py::literals;
  return py::dict(
      "kind"_a = name_of(fault.kind), "case"_a = found.case_name,
      "description"_a = fault.description, "model"_a = PosedModel(found.posed),
      "solution"_a = Solved{found.posed.model, found.solution},
      "verdict"_a = fault.verdict ? py::object(verdict_to_python(*fault.verdict, fault.description))
                                  : py::none(),
      "fully_shrunk"_a = found.fully_shrunk, "repeats"_a = found.repeats);
}

py::tuple save_for_python(const AuditReport& report, const std::string& folder) {
  const SavedFiles files = save(report.counterexample.value(), folder);
  return py::make_tuple(files.model.filename().string(), files.solution.filename().string());
}

template <auto write>
std::string document_of(const AuditReport& report) {
  std::ostringstream out;
  write(out, report, {});
  return std::move(out).str();
}

}  // namespace

void bind_audit(py::module_& module) {
  py::class_<AuditReport>(module, "AuditReport")
      .def_readonly("passed_cases", &AuditReport::passed_cases)
      .def("counterexample", counterexample_to_python)
      .def("describe", [](const AuditReport& self) { return describe(self); })
      .def("json", document_of<write_json_report>)
      .def("junit", document_of<write_junit_report>)
      .def("save", save_for_python);
  module.def("audit", audit_for_python);
  module.attr("max_audit_cases") = max_audit_cases;
}

}  // namespace exactmdp::python
