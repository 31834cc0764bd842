#include "python/answers.hpp"

#include <array>
#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/detail/action_numbers.hpp"
#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/formats/detail/headings.hpp"
#include "exactmdp/model/detail/number_list.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

bool is_row(py::handle entry) {
  return py::isinstance<py::list>(entry) || py::isinstance<py::tuple>(entry) ||
         py::getattr(entry, "ndim", py::none()).equal(py::int_(1));
}

std::optional<Extended> claimed_bound(const py::object& given, const char* keyword) {
  if (given.is_none()) return std::nullopt;
  GivenValue bound = with_context([&] { return keyword; }, [&] { return claimed_value(given); });
  if (!bound) throw InputError(fmt::format("{}: NaN is no bound", keyword));
  return bound;
}

/// That of a part whose entries are rows of one length, in the order of their positions.
std::optional<TableShape> shape_of(const py::object& part) {
  if (!py::hasattr(part, "table_shape")) return std::nullopt;
  const auto shape = part.attr("table_shape")().cast<std::optional<std::array<std::size_t, 2>>>();
  return shape ? std::optional(TableShape{(*shape)[0], (*shape)[1]}) : std::nullopt;
}

/// A part's entries if they are an array, which is read without a Python object or a fraction for
/// any entry. Otherwise it has no dimensions.
class StateArray {
 public:
  explicit StateArray(py::handle part) {
    const py::object entries = py::getattr(part, "entries", py::none());
    if (py::isinstance<py::buffer>(entries)) array_ = py::buffer(entries).request();
  }

  [[nodiscard]] bool has_integers() const { return !are_floats() && array_.ndim == 1; }
  [[nodiscard]] bool has_floats() const { return are_floats() && array_.ndim == 1; }
  [[nodiscard]] bool has_floats_by_action(const ActionNumbers& numbers) const {
    return are_floats() && array_.ndim == 2 && width() >= numbers.count();
  }
  [[nodiscard]] std::size_t width() const { return array_.ndim == 1 ? 1 : array_.shape[1]; }

  [[nodiscard]] std::int64_t integer(State state) const {
    return entries_of<std::int64_t>(array_)[state];
  }
  /// The double that means what this float does.
  [[nodiscard]] double number(State state, std::size_t column = 0) const {
    const std::size_t place = (state * width()) + column;
    if (array_.itemsize == sizeof(double)) return entries_of<double>(array_)[place];
    const float single = entries_of<float>(array_)[place];
    return std::isfinite(single) ? widened(single) : single;
  }

 private:
  [[nodiscard]] bool are_floats() const { return array_.format == "d" || array_.format == "f"; }

  py::buffer_info array_;
};

/// Hands the parts of an answer to an AnswerBuilder.
class PartReader {
 public:
  PartReader(const PosedModel& posed, AnswerBuilder& answer)
      : model_(posed.model), horizon_(posed.question.horizon), numbers_(model_), answer_(answer) {}

  Answer read(GivenAnswer given) && {
    const std::optional<TableShape> of_values = shape_of(given.values);
    const std::optional<TableShape> of_policies = shape_of(given.policies);
    if (of_values)
      given.values = steps_in(AnswerParts::values, given.values, *of_values, of_policies);
    if (of_policies)
      given.policies = steps_in(AnswerParts::policy, given.policies, *of_policies, of_values);
    if (const auto shape = shape_of(given.q_values); shape && answer_.has_row_per_action(*shape))
      given.q_values = given.q_values.attr("transposed")();
    if (!given.values.is_none()) read_values(given.values);
    PolicySequence whole = whole_policies(given);
    if (whole.empty()) read_policies(given);
    if (!given.q_values.is_none()) read_q_values(given.q_values);
    Answer answer = std::move(answer_).build();
    if (!whole.empty()) answer.policies = std::move(whole);
    if (has_unjudged_actions_)
      answer.notes.emplace_back("Q-values of actions that a state lacks were not judged");
    if (has_action_numbers_) note_numbering(answer);
    answer.error_bound = claimed_bound(given.error_bound, "error_bound");
    answer.policy_loss_bound = claimed_bound(given.policy_loss_bound, "policy_loss_bound");
    return answer;
  }

  /// For a picture: the share of each action that is played in each state, as text.
  auto shares_in(const py::object& policy) && {
    std::vector<std::map<std::int64_t, std::string>> shares(model_.visible_state_count());
    for_each_entry(policy, "policy", [&](State state, const py::object& entry) {
      for (const auto& [action, share] : played_actions(entry))
        shares[state][numbers_.of(answer_.names().choice(state, action))] = share;
    });
    return shares;
  }

 private:
  /// Where the actions are -1, 0 and 1, say, an integer could be a number or a name.
  void note_numbering(Answer& answer) const {
    std::set<std::string_view> names;
    for (const std::string& name : std::views::values(numbers_.names())) names.insert(name);
    for (const auto& [number, name] : numbers_.names()) {
      if (name == std::to_string(number) || !names.contains(std::to_string(number))) continue;
      answer.notes.push_back(
          fmt::format("Integers were read as the numbers in model.actions, so {} is the action {}; "
                      "give names as strings",
                      number, quote(name)));
      return;
    }
  }

  /// The list of a table's parts for each step.
  py::object steps_in(AnswerParts part, const py::object& table, TableShape shape,
                      std::optional<TableShape> other) {
    const bool by_state = answer_.has_row_per_state(part, shape, other);
    return (by_state ? table.attr("transposed")() : table).attr("rows")();
  }

  /// Calls `read(state, entry)` for each visible state.
  void for_each_entry(const py::object& part, std::string_view name, const auto& read) {
    if (part.attr("by_position").cast<bool>()) answer_.note_state_order();
    answer_.note_unjudged("columns", part.attr("unjudged").cast<std::vector<std::string>>());
    const py::list entries = part.attr("entries");
    for (const State state : model_.visible_states()) {
      if (PyErr_CheckSignals() != 0) throw py::error_already_set();
      const auto place = [&] {
        const std::string known = model_.state_name(state);
        return fmt::format("the {} at state {}", name,
                           known == std::to_string(state) ? known : quote(known));
      };
      with_context(place, [&] { read(state, entries[state]); });
    }
  }

  [[nodiscard]] bool is_action(const std::string& name) const {
    return std::ranges::count(std::views::values(numbers_.names()), name) > 0;
  }

  /// The name that a number or a string stands for. An unknown action keeps its text, by which
  /// NameIndex refuses it.
  [[nodiscard]] std::string action_name(py::handle action) const {
    if (py::isinstance<py::str>(action)) return text_of(action);
    has_action_numbers_ = true;
    if (const py::handle name = PyDict_GetItem(name_by_number_.ptr(), scalar_of(action).ptr()))
      return name.cast<std::string>();
    std::string text = number_text(action);
    if (text.ends_with(".0")) text.resize(text.size() - 2);
    if (is_action(text))
      throw InputError("there is no action number " + text + "; give a name as a string");
    return text;
  }

  /// The actions in a policy's entry, without those that have no share.
  [[nodiscard]] std::vector<WeightedAction> played_actions(py::handle entry) const {
    if (!is_row(entry) && !py::isinstance<py::dict>(entry)) {
      // A column of integers with gaps holds NaN in them.
      if (entry.is_none() || (!py::isinstance<py::str>(entry) && number_text(entry) == "nan"))
        return {};
      return {{.action = action_name(entry)}};
    }
    // Actions that every state forbids may follow.
    if (is_row(entry) && py::len(entry) < numbers_.count())
      throw InputError(fmt::format("a row of the policy needs {} probabilities", numbers_.count()));
    std::vector<WeightedAction> actions;
    const py::object enumerate = py::module_::import("builtins").attr("enumerate");
    for (const py::handle pair : is_row(entry) ? enumerate(entry) : entry.attr("items")()) {
      std::string share = number_text(pair[py::int_(1)]);
      if (parse_given_value(share) == Extended(Rational(0))) continue;
      actions.push_back({action_name(pair[py::int_(0)]), std::move(share)});
    }
    if (actions.empty()) throw InputError("there is no action");
    return actions;
  }

  void read_values(const py::object& given) {
    const py::tuple steps =
        py::isinstance<py::list>(given) ? py::tuple(given) : py::make_tuple(given);
    answer_.expect_values(steps.size());
    if (!py::hasattr(steps[0], "entries")) return answer_.set_all_values(claimed_value(given));
    for (std::size_t step = 0; step < steps.size(); ++step) read_values_of_step(steps[step], step);
  }

  void read_values_of_step(const py::object& part, std::size_t step) {
    if (const StateArray array(part); array.has_floats()) {
      if (step == 0) answer_.note_state_order();
      for (const State state : model_.visible_states())
        answer_.set_value(state, array.number(state), step);
      return;
    }
    const std::string name = step == 0 ? "values" : fmt::format("values of step {}", step);
    for_each_entry(part, name, [&](State state, const py::object& entry) {
      if (!answer_.may_omit() || !entry.is_none())
        answer_.set_value(state, claimed_value(entry), step);
    });
  }

  /// The policies, if each is an array that fits. Otherwise there are none, and read_policies()
  /// takes the entries one by one, or says why it cannot.
  PolicySequence whole_policies(const GivenAnswer& given) {
    const bool has_steps = !given.policies.is_none();
    if (!given.takes_policies_whole || (has_steps && horizon_ != py::len(given.policies)))
      return {};
    PolicySequence policies;
    for (const py::handle step :
         has_steps ? py::tuple(given.policies) : py::make_tuple(given.policy)) {
      const StateArray array(step);
      std::optional<StepPolicy> policy;
      has_action_numbers_ |= array.has_integers();
      if (array.has_integers()) policy = whole_choices(array);
      if (array.has_floats_by_action(numbers_)) policy = whole_shares(array);
      if (!policy) return {};
      policies.push_back(std::move(*policy));
    }
    answer_.note_state_order();
    return policies;
  }

  [[nodiscard]] std::optional<StepPolicy> whole_choices(const StateArray& array) const {
    Policy policy = first_choices(model_);
    for (const State state : model_.visible_states()) {
      if (!answer_.needs_action(state)) continue;
      const std::int64_t number = array.integer(state);
      // The place of the match is as good as random, so the search does not stop there.
      for (const Choice choice : model_.choices(state))
        policy[state] += (choice - policy[state]) * (numbers_.of(choice) == number);
      if (numbers_.of(policy[state]) != number) return std::nullopt;
    }
    return policy;
  }

  [[nodiscard]] std::optional<StepPolicy> whole_shares(const StateArray& array) const {
    StochasticPolicy<double> policy{std::vector<double>(model_.choice_count())};
    for (const State state : model_.states()) {
      if (!answer_.needs_action(state)) {
        policy.probability[model_.choices(state).front()] = 1;
        continue;
      }
      std::ptrdiff_t played = 0;
      for (const Choice choice : model_.choices(state)) {
        const double share = array.number(state, numbers_.of(choice));
        if (!std::isfinite(share)) return std::nullopt;
        policy.probability[choice] = share;
        played += share != 0 ? 1 : 0;
      }
      const auto columns = std::views::iota(std::size_t{0}, array.width());
      const auto has_share = [&](std::size_t column) { return array.number(state, column) != 0; };
      const bool lacks_some = model_.choices(state).size() < array.width();
      if (lacks_some && std::ranges::count_if(columns, has_share) > played) return std::nullopt;
    }
    return policy;
  }

  void read_policies(const GivenAnswer& given) {
    if (!given.policy.is_none()) {
      answer_.expect_policy();
      read_actions(given.policy, "policy");
    }
    if (given.policies.is_none()) return;
    for (std::size_t step = 0; step < py::len(given.policies); ++step) {
      answer_.expect_step();
      read_actions(given.policies[py::int_(step)], fmt::format("policy of step {}", step));
    }
  }

  void read_actions(const py::object& part, std::string_view name) {
    for_each_entry(part, name, [&](State state, const py::object& entry) {
      if (!answer_.needs_action(state)) return;
      const std::vector<WeightedAction> actions = played_actions(entry);
      if (!actions.empty()) answer_.set_actions(state, actions);
    });
  }

  /// A table with a column for each action number goes by those numbers. The rows of any other are
  /// read as those of a file.
  void read_q_values(const py::object& part) {
    answer_.expect_q_values();
    if (const StateArray array(part); array.has_floats_by_action(numbers_)) {
      answer_.note_state_order();
      for (const State state : model_.visible_states()) {
        if (!answer_.needs_action(state)) continue;
        has_unjudged_actions_ |= array.width() > model_.choices(state).size();
        for (const Choice choice : model_.choices(state))
          answer_.set_q_value(choice, array.number(state, numbers_.of(choice)));
      }
      return;
    }
    const py::sequence entries = part.attr("entries");
    const bool is_by_number = std::ranges::none_of(model_.visible_states(), [&](State state) {
      const py::object entry = entries[state];
      return answer_.needs_action(state) && is_row(entry) && py::len(entry) < numbers_.count();
    });
    for_each_entry(part, "Q-values", [&](State state, const py::object& entry) {
      if (!answer_.needs_action(state) || entry.is_none()) return;
      if (py::isinstance<py::dict>(entry)) return read_q_values_by_action(state, entry);
      if (!is_row(entry)) throw InputError("the Q-values need a row or a dict for each state");
      if (is_by_number) return read_q_values_by_number(state, entry);
      std::vector<AnswerNumber> row;
      for (const py::handle value : entry) row.emplace_back(claimed_value(value));
      answer_.set_q_row(state, row);
    });
  }

  void read_q_values_by_number(State state, const py::object& row) {
    has_unjudged_actions_ |= py::len(row) > model_.choices(state).size();
    for (const Choice choice : model_.choices(state)) {
      const py::object value = row[py::int_(numbers_.of(choice))];
      if (!value.is_none()) answer_.set_q_value(choice, claimed_value(value));
    }
  }

  void read_q_values_by_action(State state, const py::dict& entry) {
    const auto name_of = [&](Choice choice) -> const auto& { return model_.action_name(choice); };
    for (const auto [action, value] : entry) {
      const std::string name = action_name(action);
      if (std::ranges::count(model_.choices(state), name, name_of) == 0 && is_action(name)) {
        has_unjudged_actions_ = true;
      } else if (!value.is_none()) {
        answer_.set_q_value(state, name, claimed_value(value));
      }
    }
  }

  const Model& model_;
  std::optional<std::uint64_t> horizon_;
  ActionNumbers numbers_;
  py::dict name_by_number_ = py::cast(numbers_.names());  // In a dict, 1.0 finds what 1 does.
  AnswerBuilder& answer_;
  bool has_unjudged_actions_ = false;
  mutable bool has_action_numbers_ = false;
};

}  // namespace

Answer to_answer(const PosedModel& posed, const GivenAnswer& given, JudgedStates states) {
  const DefaultFloatEnvironment environment;
  return AnswerBuilder::read_either_way(
      posed.model, {.question = posed.question, .states = states},
      [&](AnswerBuilder& answer) { return PartReader(posed, answer).read(given); });
}

void bind_answers(py::module_& module) {
  using Names = const std::vector<std::string>&;
  module.def("key_roles",
             [](Names keys) { return assign_roles(answer_key_roles(), keys, "keys"); });
  module.def("column_roles", [](Names headings) {
    return assign_roles(answer_column_roles(), headings, "columns");
  });
  module.def("shares_in", [](const PosedModel& posed, const py::object& policy) {
    AnswerBuilder answer(posed.model, {.question = posed.question});
    return PartReader(posed, answer).shares_in(policy);
  });
}

}  // namespace exactmdp::python
