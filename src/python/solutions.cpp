#include <variant>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/detail/action_numbers.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/formats/verdict.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

py::object float_values(const Solved& solved) {
  return filled_array<double>(solved.model.visible_state_count(), [&](std::span<double> entries) {
    std::copy_n(solved.solution.values.nearest_doubles().begin(), entries.size(), entries.begin());
  });
}

/// The action number of each visible state, for one policy after another.
py::object chosen_actions(const Model& model, std::span<const Policy> policies) {
  const std::size_t size = policies.size() * model.visible_state_count();
  return filled_array<std::int64_t>(size, [&](std::span<std::int64_t> entries) {
    const ActionNumbers numbers(model);
    auto entry = entries.begin();
    for (const Policy& policy : policies) {
      for (const State state : model.visible_states()) *entry++ = numbers.of(policy.at(state));
    }
  });
}

py::object bias_of(const Solved& solved) {
  const Solution& solution = solved.solution;
  if (solution.criterion != Criterion::average || solution.laurent_terms() == nullptr)
    return py::none();
  return to_python_list(solution.laurent_terms()->bias, solved.model.visible_state_count());
}

py::object relative_values_of(const Solved& solved) {
  const std::optional<PackedValues> h = solved.solution.relative_values();
  return h ? py::object(to_python_list(*h, solved.model.visible_state_count())) : py::none();
}

/// The part `q_values`, `occupancy` or, for a step, `soft_policy`. Nothing if the solution lacks it.
std::optional<PackedValues> part_by_choice(const Solved& solved, const std::string& part,
                                           std::size_t step) {
  const Solution& solution = solved.solution;
  if (part == "q_values") return solution.q_values;
  if (part == "occupancy" && solution.occupancy) return solution.occupancy->by_choice;
  if (part != "soft_policy" || !solution.soft_policy) return std::nullopt;
  return probabilities_of(solved.model,
                          step == 0 ? *solution.soft_policy : solution.soft_policies.at(step));
}

py::object list_by_choice(const Solved& solved, const std::string& part, std::size_t step) {
  const std::optional<PackedValues> numbers = part_by_choice(solved, part, step);
  return numbers ? py::object(to_python_list(*numbers, numbers->size())) : py::none();
}

/// A row of floats by action number for each visible state. One that lacks the action has the `filler`.
py::object floats_by_choice(const Solved& solved, const std::string& part, std::size_t step,
                            double filler) {
  const std::optional<PackedValues> exact = part_by_choice(solved, part, step);
  if (!exact) return py::none();
  const Model& model = solved.model;
  const ActionNumbers numbers(model);
  const std::size_t width = numbers.count();
  if (width > SIZE_MAX / model.state_count()) throw std::bad_alloc();
  return filled_array<double>(model.visible_state_count() * width, [&](std::span<double> table) {
    const std::vector<double> by_choice = exact->nearest_doubles();
    std::ranges::fill(table, filler);
    for (const State state : model.visible_states()) {
      for (const Choice choice : model.choices(state))
        table[(state * width) + numbers.of(choice)] = by_choice[choice];
    }
  });
}

/// The file states how many of the model's rows were repaired.
std::string write_solution(const Solved& solved, const PosedModel& posed,
                           const std::optional<std::string>& path) {
  return write_to(path, [solution = solved.solution, model = posed.model](std::ostream& out) {
    write_json_solution(out, model, solution);
  });
}

/// The solution that `read(stream)` finds in a file, or why it does not fit the model.
std::variant<std::string, Solved> solution_in(const std::string& path, const Model& model,
                                              auto read) {
  return in_background([=](const OracleOptions&) {
    std::variant<std::string, Solved> found;
    read_file(path, [&](std::istream& in) {
      try {
        found = Solved{model, read(in)};
      } catch (const MisfitError& error) {
        found = error.what();
      }
    });
    return found;
  });
}

}  // namespace

void bind_solutions(py::module_& module) {
  using Self = const Solved&;
  immutable_class(module, "Solution", pickled_solution, unpickled_solution)
      .def("exact", [](Self self) { return self.solution.accuracy == Accuracy::exact; })
      .def("is_average", [](Self self) { return self.solution.criterion == Criterion::average; })
      .def("claim", [](Self self) { return describe_accepted(self.solution); })
      .def("steps", [](Self self) { return self.solution.step_count(); })
      .def("temperature", [](Self self) { return to_python_or_none(self.solution.temperature); })
      .def("write_json", write_solution)
      .def("value",
           [](Self self, State state) { return to_python(self.solution.values.at(state)); })
      .def("values",
           [](Self self) {
             return to_python_list(self.solution.values, self.model.visible_state_count());
           })
      .def("float_values", float_values)
      .def("policy",
           [](Self self) { return chosen_actions(self.model, {&self.solution.policy, 1}); })
      .def("policies", [](Self self) { return chosen_actions(self.model, self.solution.policies); })
      .def("greedy_choices", [](Self self) { return self.solution.greedy; })
      .def("bias", bias_of)
      .def("relative_values", relative_values_of)
      .def("by_choice", list_by_choice)
      .def("floats_by_choice", floats_by_choice)
      .def("occupancy_error_bound",
           [](Self self) {
             const std::optional<Occupancy>& occupancy = self.solution.occupancy;
             return to_python(occupancy ? occupancy->error_bound : Rational());
           })
      .def("error_bound", [](Self self) { return to_python(self.solution.error_bound); })
      .def("q_error_bound", [](Self self) { return to_python(self.solution.q_error_bound); })
      .def("policy_loss_bound",
           [](Self self) { return to_python(self.solution.policy_loss_bound); });
  module.def("any_solution_in", [](const std::string& path, const PosedModel& posed) {
    return solution_in(path, posed.model,
                       [posed](std::istream& in) { return read_json_solution(in, posed.model); });
  });
  module.def("solution_in", [](const std::string& path, const PosedModel& posed,
                               const std::optional<std::string>& reward) {
    return solution_in(path, posed.model, [=](std::istream& in) {
      return read_json_solution(in, posed.model, posed.question, reward);
    });
  });
}

}  // namespace exactmdp::python
