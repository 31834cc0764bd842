#include <algorithm>
#include <tuple>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/action_numbers.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/model/repair.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

/// The model, once its exact numbers are there. For many floats they take long to work out.
const Model& made_exact(const PosedModel& posed) {
  if (!posed.model.has_few_transitions())
    in_background(
        [model = posed.model](const OracleOptions&) { std::ignore = model.exact_rows(); });
  return posed.model;
}

/// Each choice's row and its reward. A row may repeat a successor. A small model gives the doubles
/// nearest to its exact numbers, so that thirds that were repaired come out as thirds. Those of a
/// large one may be a few roundings further off.
py::tuple rows_in_floats(const PosedModel& posed) {
  const Model& model = posed.model;
  const DoubleRows rows = without_gil([&](const auto&) {
    return model.has_few_transitions() ? doubles_of(model.exact_rows()) : model.doubles();
  });
  const auto choices = std::views::iota(Choice{0}, model.choice_count());
  std::vector<std::size_t> starts{0};
  for (const Choice choice : choices)
    starts.push_back(starts.back() + rows.successors(choice).size());
  const auto by_entry = [&]<class Number>(const auto& stored, Number /*type*/) {
    return filled_array<Number>(starts.back(), [&](std::span<Number> entries) {
      for (const Choice choice : choices) {
        std::copy_n(stored.begin() + rows.first_entry[rows.row_of(choice)],
                    starts[choice + 1] - starts[choice], entries.begin() + starts[choice]);
      }
    });
  };
  return py::make_tuple(by_entry(rows.probabilities, double{}), by_entry(rows.next, std::int64_t{}),
                        to_array<std::int64_t>(starts), to_array<double>(rows.rewards));
}

py::tuple adjustments_of(const PosedModel& posed) {
  const auto [rows, largest_change] =
      in_background([model = posed.model](const OracleOptions&) { return model.adjustments(); });
  return py::make_tuple(rows, to_python(largest_change));
}

/// The state and the action number of each choice. That of a terminal state has the action 0.
py::tuple choices_of(const PosedModel& posed) {
  const Model& model = posed.model;
  const ActionNumbers numbers(model);
  const auto by_choice = [&](const auto& number_of) {
    return filled_array<std::int64_t>(model.choice_count(), [&](std::span<std::int64_t> entries) {
      for (const State state : model.states()) {
        for (const Choice choice : model.choices(state)) entries[choice] = number_of(state, choice);
      }
    });
  };
  return py::make_tuple(by_choice([](State state, Choice) { return state; }),
                        by_choice([&](State state, Choice choice) {
                          return model.is_terminal(state) ? 0 : numbers.of(choice);
                        }));
}

/// The outcomes as they were listed. Without such a list, each exact one pays the expected reward,
/// and those in floats are left to rows_in_floats().
py::list outcomes_of(const PosedModel& posed, bool exact) {
  py::list outcomes;
  const auto number = [&](const Rational& x) {
    return exact ? to_python(x) : py::cast(nearest<double>(x));
  };
  const auto add = [&](Choice choice, State next, const Rational& chance, const Rational& reward) {
    outcomes.append(py::make_tuple(choice, next, number(chance), number(reward)));
  };
  for (const auto& [choice, next, chance, reward] : posed.outcomes)
    add(choice, next, chance, reward);
  if (!posed.outcomes.empty() || !exact) return outcomes;
  const Model& model = made_exact(posed);
  for (const State state : model.states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) {
      for (const auto& [next, chance] : model.transitions(choice))
        add(choice, next, chance, model.reward(choice));
    }
  }
  return outcomes;
}

py::dict starts_of(const PosedModel& posed) {
  py::dict starts;
  for (const auto& [state, chance] : posed.model.starts())
    starts[py::int_(state)] = to_python(chance);
  return starts;
}

/// Takes probabilities by state, and repairs their rounding.
PosedModel with_starts(const PosedModel& posed, const py::dict& probabilities) {
  const auto repaired = [&] {
    std::vector<Successor> starts;
    std::vector<WrittenNumber> written;
    for (const auto [state, probability] : probabilities) {
      starts.push_back({.next = state.cast<State>()});
      written.push_back(written_number(probability));
    }
    const std::vector<Rational> meant = repair_row(written, RowRepair::float32);
    for (std::size_t i = 0; i < starts.size(); ++i) starts[i].probability = meant[i];
    return posed.model.with_starts(starts);
  };
  return {with_context([] { return "the start"; }, repaired)};
}

std::string write_model(const PosedModel& posed, const std::optional<std::string>& path) {
  return write_to(path, [posed](std::ostream& out) {
    if (posed.outcomes.empty()) return write_json_model(out, posed.model);
    out << to_json_line(posed);
  });
}

}  // namespace

void bind_models(py::module_& module) {
  using Posed = const PosedModel&;
  immutable_class(module, "Model", pickled_model, unpickled_model)
      .def("state_count", [](Posed self) { return self.model.visible_state_count(); })
      .def("discount", [](Posed self) { return to_python(self.model.discount()); })
      .def("minimizes", [](Posed self) { return self.model.objective() == Objective::min; })
      .def("asks_average", [](Posed self) { return self.question.criterion == Criterion::average; })
      .def("horizon", [](Posed self) { return self.question.horizon; })
      .def("temperature", [](Posed self) { return to_python_or_none(self.question.temperature); })
      .def("state_names", [](Posed self) { return self.model.shape().state_names; })
      .def("action_names", [](Posed self) { return ActionNumbers(self.model).names(); })
      .def("terminal", [](Posed self) { return to_array<bool>(self.model.shape().terminal); })
      .def("final_states",
           [](Posed self) { return to_array<bool>(final_states(self.model, self.question)); })
      .def("stored_transitions", [](Posed self) { return self.model.stored_transitions(); })
      .def("labels", [](Posed self) { return self.model.labels(); })
      .def(
          "__eq__", [](Posed a, Posed b) { return made_exact(a) == made_exact(b); },
          py::is_operator())
      .def("adjustments", adjustments_of)
      .def("starts", starts_of)
      .def("with_starts", with_starts)
      .def("choices", choices_of)
      .def("rows_in_floats", rows_in_floats)
      .def("outcomes", outcomes_of)
      .def("write_json", write_model);
  module.def("exact_conversions", exact_conversions);
}

}  // namespace exactmdp::python
