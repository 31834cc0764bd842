#include <algorithm>
#include <tuple>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/headings.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/model/repair.hpp"
#include "python/bindings.hpp"
#include "python/numbering.hpp"
#include "python/writing.hpp"

namespace exactmdp::python {
namespace {

/// The model, once its exact numbers are there. For many floats they take long to work out.
const Model& made_exact(const PosedModel& posed) {
  if (!posed.model.has_few_transitions())
    in_background(
        [model = posed.model](const OracleOptions&) { std::ignore = model.exact_rows(); });
  return posed.model;
}

/// The doubles nearest to a small model's exact numbers, so that thirds that were repaired come out
/// as thirds. Those of a large one may be a few roundings further off.
DoubleRows doubles_to_show(const Model& model) {
  return model.has_few_transitions() ? doubles_of(model.exact_rows()) : model.doubles();
}

/// Each choice's row and its reward. A row may repeat a successor.
py::tuple rows_in_floats(const PosedModel& posed) {
  const Model& model = posed.model;
  const DoubleRows rows = without_gil([&](const auto&) { return doubles_to_show(model); });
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

const RowAdjustments& adjustments_of(const PosedModel& posed) {
  return *in_background(
      [model = posed.model](const OracleOptions&) { return &model.adjustments(); });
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

py::list listed_outcomes(const PosedModel& posed) {
  py::list outcomes;
  for (const auto& [choice, next, probability, reward] : posed.outcomes) {
    outcomes.append(
        py::make_tuple(choice, next, nearest<double>(probability), nearest<double>(reward)));
  }
  return outcomes;
}

/// The same in fractions, for any model. An outcome that was not listed pays the expected reward.
py::list exact_outcomes(const PosedModel& posed) {
  py::list outcomes;
  const auto add = [&](Choice choice, State next, const Rational& chance, const Rational& reward) {
    outcomes.append(py::make_tuple(choice, next, to_python(chance), to_python(reward)));
  };
  for (const auto& [choice, next, chance, reward] : posed.outcomes)
    add(choice, next, chance, reward);
  if (!posed.outcomes.empty()) return outcomes;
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
  for (const auto& [state, probability] : posed.model.starts()) {
    starts[py::int_(state)] = to_python(probability);
  }
  return starts;
}

/// Takes probabilities by state, and repairs their rounding.
PosedModel with_starts(const PosedModel& posed, const py::dict& probabilities) {
  return with_context([] { return std::string("the start"); },
                      [&] {
                        std::vector<Successor> starts;
                        std::vector<WrittenNumber> written;
                        for (const auto [state, probability] : probabilities) {
                          starts.push_back({.next = state.cast<State>()});
                          written.push_back(written_number(probability));
                        }
                        const std::vector<Rational> meant = repair_row(written, RowRepair::float32);
                        for (std::size_t i = 0; i < starts.size(); ++i)
                          starts[i].probability = meant[i];
                        return PosedModel{posed.model.with_starts(starts)};
                      });
}

void write_model(std::ostream& out, const PosedModel& posed) {
  if (posed.outcomes.empty()) return write_json_model(out, posed.model);
  out << to_json_line(posed);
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
      .def("state_names", [](Posed self) { return self.model.shape().state_names; })
      .def("action_names", [](Posed self) { return ActionNumbers(self.model).names(); })
      .def("terminal", [](Posed self) { return to_array<bool>(self.model.shape().terminal); })
      .def("adjusted_rows", [](Posed self) { return adjustments_of(self).rows; })
      .def("largest_adjustment",
           [](Posed self) { return to_python(adjustments_of(self).largest_change); })
      .def("equals", [](Posed self, Posed other) { return made_exact(self) == made_exact(other); })
      .def("labels", [](Posed self) { return self.model.labels(); })
      .def("starts", starts_of)
      .def("with_starts", with_starts)
      .def("with_discount",
           [](Posed self, py::handle discount) {
             return PosedModel{at_discount(self.model, discount)};
           })
      .def("with_objective",
           [](Posed self, const std::string& name) {
             return PosedModel{self.model.with_objective(objective_named(name))};
           })
      .def("choices", choices_of)
      .def("rows_in_floats", rows_in_floats)
      .def("listed_outcomes", listed_outcomes)
      .def("exact_outcomes", exact_outcomes)
      .def("stored_transitions", [](Posed self) { return self.model.stored_transitions(); })
      .def("save",
           [](Posed self, const std::string& path) {
             save_file(path, [self](std::ostream& out) { write_model(out, self); });
           })
      .def("json", [](Posed self) {
        return written_text([self](std::ostream& out) { write_model(out, self); });
      });
  module.def("exact_conversions", exact_conversions);
  using Names = const std::vector<std::string>&;
  module.def("key_roles",
             [](Names keys) { return assign_roles(answer_key_roles(), keys, "keys"); });
  module.def("column_roles", [](Names headings) {
    return assign_roles(answer_column_roles(), headings, "columns");
  });
}

}  // namespace exactmdp::python
