#include <utility>

#include "exactmdp/errors.hpp"
#include "exactmdp/judge/parts.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/oracle/solve.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

struct Solved {
  Model model;
  Solution solution;
};

py::bytearray float_values(const Solved& solved) {
  return to_buffer<double>(solved.model.visible_states(), [&](State state) {
    const Extended value = solved.solution.values.at(state);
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
  if (solved.solution.accuracy != Accuracy::exact) return std::nullopt;
  auto greedy = solved.solution.greedy;
  greedy.resize(solved.model.visible_state_count());
  for (auto& choices : greedy) {
    for (auto& choice : choices) choice = solved.model.table().actions[choice];
  }
  return greedy;
}

py::object solve_for_python(const PosedModel& posed, const py::object& tolerance) {
  Question question = posed.question;
  if (!tolerance.is_none()) question.tolerance = written_number(tolerance).value;
  return solution_to_python(posed.model, without_gil([&](const OracleOptions& options) {
                              return solve(posed.model, question, options);
                            }));
}

py::list evaluate_for_python(const PosedModel& posed, const py::object& policy) {
  const Answer answer = to_answer(posed.model, py::none(), policy);
  if (answer.policy_undefined_at) throw InputError("a probability of the policy is not finite");
  return to_python_list(
      posed.model, without_gil([&](const OracleOptions& options) {
        return evaluate(posed.model, posed.question, *answer.policy, options).values;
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
    return judge(posed.model, posed.question, answer, options);
  });
  return verdict_to_python(verdict, describe(posed.model, verdict, options));
}

}  // namespace

py::object solution_to_python(const Model& model, Solution solution) {
  return py::cast(Solved{model, std::move(solution)});
}

py::tuple verdict_to_python(const Verdict& verdict, const std::string& description) {
  using namespace py::literals;
  py::dict findings;
  for (const AnswerPart& part : answer_parts()) {
    findings[py::str(std::string(part.key))] = finding_to_python(verdict.*part.finding);
  }
  return py::make_tuple(
      findings, py::dict("tolerance"_a = to_python(verdict.tolerance),
                         "reading"_a = name_of(verdict.reading), "description"_a = description));
}

void bind_oracle(py::module_& module) {
  using Self = const Solved&;
  py::class_<Solved>(module, "Solution")
      .def("exact", [](Self self) { return self.solution.accuracy == Accuracy::exact; })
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
