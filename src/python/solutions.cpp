#include <cmath>
#include <variant>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/files.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/formats/verdict.hpp"
#include "python/bindings.hpp"
#include "python/numbering.hpp"
#include "python/writing.hpp"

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

/// The same for the greedy sets.
std::optional<std::vector<std::vector<std::int64_t>>> greedy_actions(const Solved& solved) {
  if (solved.solution.accuracy != Accuracy::exact) return std::nullopt;
  const ActionNumbers numbers(solved.model);
  std::vector<std::vector<std::int64_t>> actions(solved.model.visible_state_count());
  for (std::size_t state = 0; state < std::min(actions.size(), solved.solution.greedy.size());
       ++state) {
    for (const Choice choice : solved.solution.greedy[state])
      actions[state].push_back(numbers.of(choice));
  }
  return actions;
}

py::object bias_of(const Solved& solved) {
  const Solution& solution = solved.solution;
  if (solution.criterion != Criterion::average || solution.laurent_terms() == nullptr)
    return py::none();
  return to_python_list(solved.model, solution.laurent_terms()->bias);
}

/// For each visible state a dict by action number, which is empty at the final states.
py::object q_values_by_action(const Solved& solved, const std::vector<bool>& is_final) {
  if (!solved.solution.q_values) return py::none();
  const ActionNumbers numbers(solved.model);
  py::list table;
  for (const State state : solved.model.visible_states()) {
    const py::dict row;
    table.append(row);
    if (is_final.at(state)) continue;
    for (const Choice choice : solved.model.choices(state))
      row[py::int_(numbers.of(choice))] = to_python(solved.solution.q_values->at(choice));
  }
  return table;
}

/// The same as rows of floats, one after another, with NaN where there is no Q-value.
py::object float_q_values(const Solved& solved, const py::buffer& final_mask) {
  if (!solved.solution.q_values) return py::none();
  const Model& model = solved.model;
  const py::buffer_info request = final_mask.request();
  const std::span<const bool> is_final = entries_of<bool>(request);
  const ActionNumbers numbers(model);
  const std::size_t width = numbers.count();
  if (width > SIZE_MAX / is_final.size()) throw std::bad_alloc();
  return filled_array<double>(is_final.size() * width, [&](std::span<double> table) {
    const std::vector<double> by_choice = solved.solution.q_values->nearest_doubles();
    std::ranges::fill(table, NAN);
    for (State state = 0; state < is_final.size(); ++state) {
      if (is_final[state]) continue;
      for (const Choice choice : model.choices(state)) {
        table[(state * width) + numbers.of(choice)] = by_choice[choice];
      }
    }
  });
}

/// The file states how many of the model's rows were repaired.
auto writer_of(const Solved& solved, const PosedModel& posed) {
  return [solution = solved.solution, model = posed.model](std::ostream& out) {
    write_json_solution(out, model, solution);
  };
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
      .def("steps", [](Self self) { return self.solution.policies.size(); })
      .def("json",
           [](Self self, const PosedModel& posed) { return written_text(writer_of(self, posed)); })
      .def("save", [](Self self, const PosedModel& posed,
                      const std::string& path) { save_file(path, writer_of(self, posed)); })
      .def("value",
           [](Self self, State state) { return to_python(self.solution.values.at(state)); })
      .def("values", [](Self self) { return to_python_list(self.model, self.solution.values); })
      .def("float_values", float_values)
      .def("policy",
           [](Self self) { return chosen_actions(self.model, {&self.solution.policy, 1}); })
      .def("policies", [](Self self) { return chosen_actions(self.model, self.solution.policies); })
      .def("greedy_actions", greedy_actions)
      .def("bias", bias_of)
      .def("q_values", q_values_by_action)
      .def("float_q_values", float_q_values)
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
