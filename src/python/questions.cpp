#include "exactmdp/errors.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

std::vector<bool> set_of_states(const Model& model, const py::object& states) {
  std::vector<bool> set(model.state_count());
  for (const State state : states.cast<std::vector<State>>()) set.at(state) = true;
  return set;
}

/// The model with the question that the keywords state. `_core.pyi` lists them.
PosedModel pose_for_python(const PosedModel& posed, const py::kwargs& given) {
  Question question{.criterion = parse_criterion(given["criterion"].cast<std::string>()),
                    .horizon = given["horizon"].cast<std::optional<std::uint64_t>>(),
                    .q_values = given["q_values"].cast<bool>()};
  if (!given["tolerance"].is_none()) question.tolerance = written_number(given["tolerance"]).value;
  if (!given["target"].is_none()) {
    question.target = {set_of_states(posed.model, given["target"]),
                       given["adds_rewards"].cast<bool>() ? Measure::reward : Measure::probability};
    if (!given["avoid"].is_none())
      question.target->avoid = set_of_states(posed.model, given["avoid"]);
  }
  for (const py::handle value : given["final_values"]) {
    question.final_values.push_back(with_context([] { return std::string("the final values"); },
                                                 [&] { return written_number(value).value; }));
  }
  // Only a question about a target may need the exact numbers, which can take long.
  if (question.target)
    in_background(
        [model = posed.model, question](const OracleOptions&) { require_fits(model, question); });
  else
    require_fits(posed.model, question);
  return {.model = posed.model, .question = std::move(question)};
}

}  // namespace

void bind_questions(py::module_& module) {
  module.def("pose", pose_for_python);
  module.def("final_states",
             [](const PosedModel& posed) { return final_states(posed.model, posed.question); });
}

}  // namespace exactmdp::python
