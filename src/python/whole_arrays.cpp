// An answer in arrays becomes the library's without a Python object or a fraction for any entry.
#include <cmath>
#include <utility>

#include "exactmdp/model/detail/number_list.hpp"
#include "python/answers.hpp"
#include "python/numbering.hpp"

namespace exactmdp::python {
namespace {

/// A contiguous array with an entry or a row for each state.
class StateArray {
 public:
  /// A part's entries, if they are such an array.
  static std::optional<StateArray> of(const Model& model, const py::object& part) {
    const py::object entries = py::getattr(part, "entries", py::none());
    if (!py::hasattr(entries, "dtype") || !part.attr("labels").is_none()) return std::nullopt;
    const std::size_t size = py::len(entries);
    if (size != model.visible_state_count() && size != model.state_count()) return std::nullopt;
    const py::object type = entries.attr("dtype");
    const auto is = [&](const char* name) { return type.equal(py::str(name)); };
    if (!is("float64") && !is("float32") && !is("int64")) return std::nullopt;
    return StateArray(py::buffer(entries).request(), is("int64"));
  }

  [[nodiscard]] bool has_integers() const { return are_integers_ && array_.ndim == 1; }
  [[nodiscard]] bool has_floats() const { return !are_integers_ && array_.ndim == 1; }
  [[nodiscard]] bool has_rows_of_floats() const { return !are_integers_ && array_.ndim == 2; }
  [[nodiscard]] std::size_t width() const { return array_.ndim == 1 ? 1 : array_.shape[1]; }

  [[nodiscard]] std::int64_t integer(State state) const {
    return static_cast<const std::int64_t*>(array_.ptr)[state];
  }
  /// The double that means what this float does.
  [[nodiscard]] double number(State state, std::size_t column = 0) const {
    const std::size_t place = (state * width()) + column;
    if (array_.itemsize == sizeof(double)) return static_cast<const double*>(array_.ptr)[place];
    const float single = static_cast<const float*>(array_.ptr)[place];
    return std::isfinite(single) ? widened(single) : single;
  }
  [[nodiscard]] std::size_t nonzero_count(State state) const {
    std::size_t count = 0;
    for (std::size_t column = 0; column < width(); ++column)
      count += number(state, column) != 0 ? 1 : 0;
    return count;
  }

 private:
  StateArray(py::buffer_info array, bool are_integers)
      : array_(std::move(array)), are_integers_(are_integers) {}

  py::buffer_info array_;
  bool are_integers_;
};

struct QTable {
  std::vector<double> by_choice;
  std::set<std::string> lacking_actions;  ///< Those with a column, if some state lacks them.
};

/// Each method gives nothing for a part that is no array, or that does not fit the model.
class ArrayReader {
 public:
  explicit ArrayReader(const PosedModel& posed)
      : model_(posed.model), numbers_(model_), is_final_(final_states(model_, posed.question)) {}

  [[nodiscard]] std::optional<std::vector<double>> values(const py::object& part) const {
    const auto array = StateArray::of(model_, part);
    if (!array || !array->has_floats()) return std::nullopt;
    std::vector<double> values(model_.visible_state_count());
    for (const State state : model_.visible_states()) values[state] = array->number(state);
    return values;
  }

  [[nodiscard]] std::optional<StepPolicy> policy(const py::object& part) const {
    const auto array = StateArray::of(model_, part);
    if (array && array->has_integers()) return choices_in(*array);
    if (array && is_by_action(*array)) return shares_in(*array);
    return std::nullopt;
  }

  [[nodiscard]] std::optional<QTable> q_values(const py::object& part) const {
    const auto array = StateArray::of(model_, part);
    if (!array || !is_by_action(*array)) return std::nullopt;
    QTable table{.by_choice = std::vector<double>(model_.choice_count())};
    std::size_t acting_states = 0;
    std::vector<std::size_t> states_with(array->width());
    for (const State state : model_.visible_states()) {
      if (is_final_[state]) continue;
      ++acting_states;
      for (const Choice choice : model_.choices(state)) {
        table.by_choice[choice] = array->number(state, numbers_.of(choice));
        ++states_with[numbers_.of(choice)];
      }
    }
    const auto& names = numbers_.names();
    for (std::int64_t action = 0; action < std::ssize(states_with); ++action) {
      if (states_with[action] == acting_states) continue;
      table.lacking_actions.insert(names.contains(action) ? names.at(action)
                                                          : std::to_string(action));
    }
    return table;
  }

 private:
  [[nodiscard]] bool is_by_action(const StateArray& array) const {
    return array.has_rows_of_floats() && array.width() >= numbers_.count();
  }

  [[nodiscard]] std::optional<StepPolicy> choices_in(const StateArray& array) const {
    Policy policy = first_choices(model_);
    const auto number_of = [&](Choice choice) { return numbers_.of(choice); };
    for (const State state : model_.visible_states()) {
      if (is_final_[state]) continue;
      const auto choices = model_.choices(state);
      const auto choice = std::ranges::find(choices, array.integer(state), number_of);
      if (choice == choices.end()) return std::nullopt;
      policy[state] = *choice;
    }
    return policy;
  }

  [[nodiscard]] std::optional<StepPolicy> shares_in(const StateArray& array) const {
    StochasticPolicy<double> policy{std::vector<double>(model_.choice_count())};
    for (const State state : model_.states()) {
      if (is_final_[state]) {
        policy.probability[model_.choices(state).front()] = 1;
        continue;
      }
      std::size_t played = 0;
      for (const Choice choice : model_.choices(state)) {
        const double share = array.number(state, numbers_.of(choice));
        if (!std::isfinite(share)) return std::nullopt;
        policy.probability[choice] = share;
        played += share != 0 ? 1 : 0;
      }
      const bool may_lack_some = model_.choices(state).size() < array.width();
      if (may_lack_some && array.nonzero_count(state) > played) return std::nullopt;
    }
    return policy;
  }

  const Model& model_;
  ActionNumbers numbers_;
  std::vector<bool> is_final_;
};

}  // namespace

std::optional<Answer> answer_of_arrays(const PosedModel& posed, const GivenAnswer& given) {
  const ArrayReader reader(posed);
  Answer answer;
  note_state_order(answer, posed.model);
  if (!given.values.is_none()) {
    std::optional<std::vector<double>> values = reader.values(given.values);
    if (!values) return std::nullopt;
    answer.values = std::move(*values);
  }
  py::list steps;
  if (!given.policy.is_none()) steps.append(given.policy);
  if (!given.policies.is_none()) {
    steps = given.policies;
    if (posed.question.horizon != steps.size()) return std::nullopt;
  }
  for (const py::handle step : steps) {
    std::optional<StepPolicy> policy = reader.policy(py::reinterpret_borrow<py::object>(step));
    if (!policy) return std::nullopt;
    answer.policies.push_back(std::move(*policy));
  }
  if (!given.q_values.is_none()) {
    std::optional<QTable> table = reader.q_values(given.q_values);
    if (!table) return std::nullopt;
    answer.q_values = std::move(table->by_choice);
    note_lacking_actions(answer, table->lacking_actions);
  }
  return answer;
}

}  // namespace exactmdp::python
