#include <algorithm>
#include <array>
#include <sstream>
#include <tuple>

#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/arrays.hpp"
#include "exactmdp/formats/detail/headings.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "exactmdp/model/detail/float_rows.hpp"
#include "exactmdp/model/repair.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

bool is_single_precision(const py::object& numbers) {
  return py::isinstance<py::buffer>(numbers) && py::buffer(numbers).request().format == "f";
}

template <class Float>
NumberColumn column_of_floats(const py::buffer& array) {
  const py::buffer_info request = array.request();
  const std::span<const Float> entries = entries_of<Float>(request);
  return without_gil([&](const OracleOptions& options) { return column_of(entries, options); });
}

/// Takes an array of float64 or float32, or a list of any numbers.
NumberColumn column_from_python(const py::object& numbers, const char* name) {
  return with_context([&] { return std::string(name); },
                      [&] {
                        if (is_single_precision(numbers)) return column_of_floats<float>(numbers);
                        if (py::isinstance<py::buffer>(numbers))
                          return column_of_floats<double>(numbers);
                        NumberColumn column;
                        for (const py::handle number : numbers) {
                          if (PyErr_CheckSignals() != 0) throw py::error_already_set();
                          column.positions.push_back(column.numbers.size());
                          column.numbers.push_back(written_number(number));
                        }
                        return column;
                      });
}

Objective objective_named(const std::string& name) {
  if (name != "max" && name != "min") throw InputError(R"(the objective must be "max" or "min")");
  return name == "max" ? Objective::max : Objective::min;
}

Rational discount_from_python(const py::object& discount) {
  return with_context([] { return std::string("the discount"); },
                      [&] { return written_number(discount).value; });
}

template <class Array, class Narrow, class Wide>
Array narrow_or_wide(const py::buffer_info& request) {
  if (request.itemsize == sizeof(Narrow)) return entries_of<Narrow>(request);
  return entries_of<Wide>(request);
}

/// The model, once its exact numbers are there. For many floats they take long to work out.
const Model& made_exact(const PosedModel& posed) {
  if (has_many_floats(posed.model))
    in_background([model = posed.model](const OracleOptions&) { std::ignore = model.table(); });
  return posed.model;
}

/// `strict`, `normalize` and `drop_zero_rows`.
using RowOptions = std::tuple<bool, bool, bool>;

PosedModel from_rows(std::int64_t state_count, const py::buffer& states, const py::buffer& actions,
                     const py::buffer& row_starts, const py::buffer& successors,
                     const py::object& probabilities, const py::object& rewards,
                     bool rewards_by_entry, const py::object& discount,
                     const std::string& objective, const RowOptions& rows) {
  const std::array indices{states.request(), actions.request(), row_starts.request(),
                           successors.request()};
  const auto model_of = [&](auto arrays, const auto& build) {
    arrays.state_count = state_count;
    arrays.states = entries_of<std::int64_t>(indices[0]);
    arrays.actions = entries_of<std::int64_t>(indices[1]);
    arrays.row_starts = entries_of<std::int64_t>(indices[2]);
    arrays.rewards_by_entry = rewards_by_entry;
    arrays.discount = discount_from_python(discount);
    arrays.discount_binary = written_number(discount).binary;
    arrays.objective = objective_named(objective);
    arrays.repair =
        chosen_repair(is_single_precision(probabilities) ? RowRepair::float32 : RowRepair::decimal,
                      std::get<0>(rows), std::get<1>(rows));
    arrays.drop_zero_rows = std::get<2>(rows);
    return PosedModel{without_gil([&](const auto& options) { return build(arrays, options); })};
  };
  if (!py::isinstance<py::buffer>(probabilities) || !py::isinstance<py::buffer>(rewards)) {
    return model_of(
        ModelArrays{.successors = entries_of<std::int64_t>(indices[3]),
                    .probabilities = column_from_python(probabilities, "the probabilities"),
                    .rewards = column_from_python(rewards, "the rewards")},
        model_from_arrays);
  }
  const std::array floats{py::buffer(probabilities).request(), py::buffer(rewards).request()};
  return model_of(
      FloatArrays{.successors = narrow_or_wide<IndexArray, std::int32_t, std::int64_t>(indices[3]),
                  .probabilities = narrow_or_wide<FloatArray, float, double>(floats[0]),
                  .rewards = narrow_or_wide<FloatArray, float, double>(floats[1])},
      model_from_floats);
}

/// The model, the notes on it, whether it has a discount, its reward's name and the other rewards'.
using Loaded =
    std::tuple<PosedModel, std::vector<std::string>, bool, std::string, std::vector<std::string>>;

Loaded from_file(const std::string& path, const std::optional<std::string>& format_name,
                 const py::object& discount, const std::optional<std::string>& objective,
                 const std::vector<std::string>& terminal, const std::optional<std::string>& reward,
                 const std::map<std::string, std::string>& columns,
                 const std::optional<std::string>& reward_file, const RowOptions& rows) {
  ReadOptions options{.terminal = terminal,
                      .reward = reward,
                      .needs_discount = false,
                      .columns = columns,
                      .needs_reward = false};
  std::tie(options.strict, options.normalize, options.drop_zero_rows) = rows;
  if (reward_file) options.reward_file = *reward_file;
  if (!discount.is_none()) options.discount = discount_from_python(discount);
  if (objective) options.objective = objective_named(*objective);
  ModelFile file = in_background(
      [=](const OracleOptions&) { return read_model_file(path, options, format_name); });
  return {PosedModel{file.model}, std::move(file.notes), file.has_discount, file.reward_name,
          file.other_rewards};
}

/// The model's table in floats, with the hidden end and the choices of terminal states.
py::dict table_of(const PosedModel& posed) {
  const ModelTable& table = made_exact(posed).table();
  const std::vector<double> floats = nearest_values<double>(table.numbers);
  const auto as_float = [&](NumberId id) { return floats[id]; };
  using namespace py::literals;
  return py::dict("first_entry"_a = to_buffer<std::int64_t>(table.first_entry, std::identity{}),
                  "successors"_a = to_buffer<std::int64_t>(table.entries,
                                                           [](Entry entry) { return entry.next; }),
                  "probabilities"_a = to_buffer<double>(
                      table.entries, [&](Entry entry) { return as_float(entry.probability); }),
                  "rewards"_a = to_buffer<double>(table.rewards, as_float));
}

/// Nothing stands for a name that only the choices of terminal states have.
std::vector<std::optional<std::string>> action_names_of(const PosedModel& posed) {
  const Model& model = posed.model;
  std::vector<std::optional<std::string>> names(model.shape().action_names.size());
  for (const State state : model.states()) {
    if (model.is_terminal(state)) continue;
    for (const Choice choice : model.choices(state)) {
      auto& name = names[model.shape().actions[choice]];
      if (!name) name = model.action_name(choice);
    }
  }
  return names;
}

py::list listed_outcomes(const PosedModel& posed) {
  py::list outcomes;
  for (const auto& [choice, next, probability, reward] : posed.outcomes) {
    outcomes.append(
        py::make_tuple(choice, next, nearest<double>(probability), nearest<double>(reward)));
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

std::string json_of(const PosedModel& posed) {
  if (!posed.outcomes.empty()) return to_json_line(posed);
  std::ostringstream out;
  write_json_model(out, posed.model);
  return std::move(out).str();
}

}  // namespace

void bind_models(py::module_& module) {
  using Posed = const PosedModel&;
  py::class_<PosedModel>(module, "Model")
      .def("state_count", [](Posed self) { return self.model.visible_state_count(); })
      .def("discount", [](Posed self) { return to_python(self.model.discount()); })
      .def("minimizes", [](Posed self) { return self.model.objective() == Objective::min; })
      .def("state_names", [](Posed self) { return self.model.shape().state_names; })
      .def("action_names", action_names_of)
      .def("terminal", [](Posed self) { return self.model.shape().terminal; })
      .def("adjusted_rows", [](Posed self) { return made_exact(self).adjustments().rows; })
      .def("largest_adjustment",
           [](Posed self) { return to_python(made_exact(self).adjustments().largest_change); })
      .def("equals", [](Posed self, Posed other) { return made_exact(self) == made_exact(other); })
      .def("labels", [](Posed self) { return self.model.labels(); })
      .def("starts", starts_of)
      .def("with_starts", with_starts)
      .def("with_discount",
           [](Posed self, const py::object& discount) {
             const Rational exact = discount_from_python(discount);
             return PosedModel{self.model.with_discount(exact, written_number(discount).binary)};
           })
      .def("with_objective",
           [](Posed self, const std::string& name) {
             return PosedModel{self.model.with_objective(objective_named(name))};
           })
      .def("first_choices",
           [](Posed self) {
             return to_buffer<std::int64_t>(self.model.shape().first_choice, std::identity{});
           })
      .def("choice_names",
           [](Posed self) {
             return to_buffer<std::int64_t>(self.model.shape().actions, std::identity{});
           })
      .def("table", table_of)
      .def("listed_outcomes", listed_outcomes)
      .def("json", [](Posed self) {
        return in_background([self](const OracleOptions&) { return json_of(self); });
      });
  module.def("model_from_rows", from_rows);
  module.def("model_from_file", from_file);
  using Names = const std::vector<std::string>&;
  module.def("key_roles",
             [](Names keys) { return assign_roles(answer_key_roles(), keys, "keys"); });
  module.def("column_roles", [](Names headings) {
    return assign_roles(answer_column_roles(), headings, "columns");
  });
}

}  // namespace exactmdp::python
