#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/model_source.hpp"
#include "python/bindings.hpp"
#include "python/numbering.hpp"

namespace exactmdp::python {
namespace {

/// Takes a mask of the visible states.
std::vector<bool> set_of_states(const Model& model, const py::buffer& mask) {
  const py::buffer_info request = mask.request();
  const std::span<const std::uint8_t> entries = entries_of<std::uint8_t>(request);
  std::vector<bool> set(entries.begin(), entries.end());
  set.resize(model.state_count());
  return set;
}

/// Takes one for each state, perhaps with the hidden end's.
std::vector<Rational> final_values_of(const Model& model, const py::iterable& entries) {
  std::vector<Rational> values;
  for (const py::handle entry : entries) {
    if (entry.is_none()) throw InputError("final_values= must have one number for each state");
    values.push_back(with_context([] { return "the final values"; },
                                  [&] { return written_number(entry).value; }));
  }
  if (values.size() <= model.visible_state_count()) return values;
  if (values.back() != 0)
    throw InputError("an episode that has ended is worth 0, and final_values= says otherwise");
  values.pop_back();
  return values;
}

/// The model with the question that the keywords state. `_core.pyi` lists them.
PosedModel pose_for_python(const PosedModel& posed, const py::kwargs& given) {
  Question question{.criterion = parse_criterion(given["criterion"].cast<std::string>()),
                    .horizon = given["horizon"].cast<std::optional<std::uint64_t>>(),
                    .final_values = final_values_of(posed.model, given["final_values"]),
                    .q_values = given["q_values"].cast<bool>()};
  QuestionOptions asked{.target = !given["target"].is_none(),
                        .avoid = !given["avoid"].is_none(),
                        .average = question.criterion == Criterion::average,
                        .horizon = question.horizon.has_value()};
  if (given["sets_discount"].cast<bool>()) asked.discount = posed.model.discount();
  require_whole_question(asked, given["has_discount"].cast<bool>(), !posed.model.labels().empty());
  if (!given["tolerance"].is_none()) question.tolerance = written_number(given["tolerance"]).value;
  if (asked.target) {
    question.target = {set_of_states(posed.model, given["target"]),
                       given["adds_rewards"].cast<bool>() ? Measure::reward : Measure::probability};
    if (asked.avoid) question.target->avoid = set_of_states(posed.model, given["avoid"]);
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
  module.def("require_discount", [](const PosedModel& posed, bool has_discount) {
    require_whole_question({}, has_discount, !posed.model.labels().empty());
  });
  module.def("choose_reward", [](const std::vector<std::string>& names,
                                 const std::optional<py::str>& name) {
    return choose_reward(names, {.reward = name ? std::optional(text_of(*name)) : std::nullopt});
  });
  module.def("final_states", [](const PosedModel& posed) {
    return to_array<bool>(final_states(posed.model, posed.question));
  });
  module.def("states_named", [](const PosedModel& posed, const py::iterable& items,
                                const std::string& keyword) {
    return to_array<bool>(with_context([&] { return keyword + "="; },
                                       [&] { return states_named(posed.model, items); }));
  });
}

}  // namespace exactmdp::python
