#include <utility>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/oracle/bounded.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

/// An exact solution has greedy sets, and bounds of 0.
struct Solved {
  Model model;
  BoundedSolution solution;
  std::optional<std::vector<std::vector<Choice>>> greedy;
};

py::bytearray float_values(const Solved& solved) {
  return to_buffer<double>(solved.model.visible_states(), [&](State state) {
    const Extended value = solved.solution.values[state];
    return value.is_finite() ? nearest<double>(value.finite()) : value.sign() * HUGE_VAL;
  });
}

/// For each visible state, the position of its action among the model's action names.
py::bytearray chosen_names(const Solved& solved) {
  return to_buffer<std::int64_t>(solved.model.visible_states(), [&](State state) {
    return solved.model.table().actions[solved.solution.policy[state]];
  });
}

/// The same for the greedy sets.
std::optional<std::vector<std::vector<std::uint32_t>>> greedy_names(const Solved& solved) {
  auto greedy = solved.greedy;
  if (!greedy) return std::nullopt;
  greedy->resize(solved.model.visible_state_count());
  for (auto& choices : *greedy) {
    for (auto& choice : choices) choice = solved.model.table().actions[choice];
  }
  return greedy;
}

py::object solve_for_python(const PosedModel& posed, const py::object& tolerance) {
  const Model& model = posed.model;
  if (tolerance.is_none()) {
    return solution_to_python(
        model, without_gil([&](const OracleOptions& options) { return solve(model, options); }));
  }
  const Rational limit = written_number(tolerance).value;
  return py::cast(Solved{model, without_gil([&](const OracleOptions& options) {
                           return solve_bounded(model, limit, options);
                         })});
}

py::list evaluate_for_python(const PosedModel& posed, const py::object& policy) {
  const Answer answer = to_answer(posed.model, py::none(), policy);
  if (answer.policy_undefined_at) throw InputError("a probability of the policy is not finite");
  return to_python_list(posed.model, without_gil([&](const OracleOptions& options) {
                          return evaluate(posed.model, *answer.policy, options);
                        }));
}

py::object finding_to_python(const std::optional<Finding>& finding) {
  if (!finding) return py::none();
  py::list causes;
  for (const Cause& cause : finding->causes) causes.append(cause.description);
  using namespace py::literals;
  return py::dict("passed"_a = finding->passed, "worst_state"_a = finding->worst_state,
                  "error"_a = to_python(finding->error),
                  "given"_a = finding->given ? to_python(*finding->given) : py::float_(NAN),
                  "right"_a = to_python(finding->right),
                  "uncertainty"_a = to_python(finding->uncertainty), "causes"_a = causes);
}

py::tuple judge_for_python(const PosedModel& posed, const py::object& values,
                           const py::object& policy, const py::object& tolerance, bool relative) {
  const Answer answer = to_answer(posed.model, values, policy);
  JudgeOptions options{.relative = relative};
  if (!tolerance.is_none()) options.tolerance = written_number(tolerance).value;
  const Verdict verdict = without_gil([&](const OracleOptions& oracle) {
    options.oracle = oracle;
    return judge(posed.model, answer, options);
  });
  return verdict_to_python(verdict, describe(posed.model, verdict, options));
}

}  // namespace

py::object solution_to_python(const Model& model, Solution solution) {
  return py::cast(
      Solved{model,
             {.values = std::move(solution.values), .policy = std::move(solution.policy)},
             std::move(solution.greedy)});
}

py::tuple verdict_to_python(const Verdict& verdict, const std::string& description) {
  return py::make_tuple(finding_to_python(verdict.values), finding_to_python(verdict.policy),
                        to_python(verdict.tolerance), name_of(verdict.reading), description);
}

void bind_oracle(py::module_& module) {
  using Self = const Solved&;
  py::class_<Solved>(module, "Solution")
      .def("exact", [](Self self) { return self.greedy.has_value(); })
      .def("values", [](Self self) { return to_python_list(self.model, self.solution.values); })
      .def("float_values", float_values)
      .def("chosen_names", chosen_names)
      .def("greedy_names", greedy_names)
      .def("error_bound", [](Self self) { return to_python(self.solution.error_bound); })
      .def("policy_loss_bound",
           [](Self self) { return to_python(self.solution.policy_loss_bound); });
  module.def("solve", solve_for_python);
  module.def("evaluate", evaluate_for_python);
  module.def("judge", judge_for_python);
}

}  // namespace exactmdp::python
