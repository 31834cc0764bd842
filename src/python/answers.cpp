#include "python/answers.hpp"

#include <cmath>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/model/detail/number_list.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "exactmdp/support/detail/wording.hpp"
#include "python/bindings.hpp"
#include "python/numbering.hpp"

namespace exactmdp::python {
namespace {

bool is_row(py::handle entry) {
  return py::isinstance<py::list>(entry) || py::isinstance<py::tuple>(entry) ||
         py::getattr(entry, "ndim", py::none()).equal(py::int_(1));
}

/// A column of integers with gaps holds NaN in them.
bool is_no_action(py::handle entry) {
  return entry.is_none() || (!py::isinstance<py::str>(entry) && number_text(entry) == "nan");
}

/// The actions in a policy's entry, without those that have no share.
std::vector<WeightedAction> played_actions(const ActionNumbers& numbers, py::handle entry) {
  if (!is_row(entry) && !py::isinstance<py::dict>(entry)) {
    if (is_no_action(entry)) return {};
    return {{.action = numbers.name_of(entry)}};
  }
  // Actions that every state forbids may follow.
  if (is_row(entry) && py::len(entry) < numbers.count())
    throw InputError(fmt::format("a row of the policy needs {} probabilities", numbers.count()));
  std::vector<WeightedAction> actions;
  const py::object pairs = is_row(entry) ? py::module_::import("builtins").attr("enumerate")(entry)
                                         : entry.attr("items")();
  for (const py::handle pair : pairs) {
    std::string share = number_text(pair[py::int_(1)]);
    if (parse_given_value(share) == Extended(Rational(0))) continue;
    actions.push_back({numbers.name_of(pair[py::int_(0)]), std::move(share)});
  }
  if (actions.empty()) throw InputError("there is no action");
  return actions;
}

/// Calls `read(state, entry)` for each visible state.
void for_each_entry(const Model& model, const py::list& entries, std::string_view part,
                    const auto& read) {
  for (const State state : model.visible_states()) {
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
    with_context([&] { return fmt::format("the {} at state {}", part, state); },
                 [&] { read(state, entries[state]); });
  }
}

std::optional<Extended> claimed_bound(const py::object& given, const char* keyword) {
  if (given.is_none()) return std::nullopt;
  return with_context([&] { return keyword; },
                      [&] {
                        GivenValue bound = claimed_value(given);
                        if (!bound) throw InputError("NaN is no bound");
                        return bound;
                      });
}

/// A contiguous array with an entry or a row for each state, which is read without a Python object
/// or a fraction for any entry.
class StateArray {
 public:
  /// A part's entries, if they are such an array.
  static std::optional<StateArray> of(const Model& model, py::handle part) {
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
  [[nodiscard]] bool has_floats_by_action(const ActionNumbers& numbers) const {
    return !are_integers_ && array_.ndim == 2 && width() >= numbers.count();
  }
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

/// Hands the parts of an answer to an AnswerBuilder.
class PartReader {
 public:
  PartReader(const PosedModel& posed, JudgedStates states)
      : model_(posed.model),
        horizon_(posed.question.horizon),
        numbers_(model_),
        answer_(model_, {.question = posed.question, .states = states}) {}

  Answer read(const GivenAnswer& given) && {
    if (!given.values.is_none()) read_values(given.values);
    PolicySequence whole = whole_policies(given);
    if (whole.empty())
      read_policies(given);
    else
      answer_.note_state_order();
    if (!given.q_values.is_none()) read_q_values(given.q_values);
    Answer answer = std::move(answer_).build();
    if (!whole.empty()) answer.policies = std::move(whole);
    note_lacking_actions(answer);
    answer.error_bound = claimed_bound(given.error_bound, "error_bound");
    answer.policy_loss_bound = claimed_bound(given.policy_loss_bound, "policy_loss_bound");
    return answer;
  }

 private:
  py::list entries_in(const py::object& part, std::string_view name) {
    const auto [entries, by_position] = by_state(model_, part, name);
    if (by_position) answer_.note_state_order();
    answer_.note_unjudged("columns", part.attr("unjudged").cast<std::vector<std::string>>());
    return entries;
  }

  void read_values(const py::object& part) {
    answer_.expect_values();
    if (!py::hasattr(part, "entries")) return answer_.set_all_values(claimed_value(part));
    if (const auto array = StateArray::of(model_, part); array && array->has_floats()) {
      answer_.note_state_order();
      for (const State state : model_.visible_states())
        answer_.set_value(state, array->number(state));
      return;
    }
    const py::list entries = entries_in(part, "values");
    for_each_entry(model_, entries, "values", [&](State state, const py::object& entry) {
      if (!answer_.may_omit() || !entry.is_none()) answer_.set_value(state, claimed_value(entry));
    });
  }

  /// The policies, if each is an array that fits. Otherwise there are none, and read_policies()
  /// takes the entries one by one, or says why it cannot.
  [[nodiscard]] PolicySequence whole_policies(const GivenAnswer& given) const {
    const bool has_steps = !given.policies.is_none();
    if (!given.takes_policies_whole || (has_steps && horizon_ != py::len(given.policies)))
      return {};
    PolicySequence policies;
    for (const py::handle step :
         has_steps ? py::tuple(given.policies) : py::make_tuple(given.policy)) {
      const auto array = StateArray::of(model_, step);
      std::optional<StepPolicy> policy;
      if (array && array->has_integers()) policy = choices_in(*array);
      if (array && array->has_floats_by_action(numbers_)) policy = shares_in(*array);
      if (!policy) return {};
      policies.push_back(std::move(*policy));
    }
    return policies;
  }

  [[nodiscard]] std::optional<StepPolicy> choices_in(const StateArray& array) const {
    Policy policy = first_choices(model_);
    const auto number_of = [&](Choice choice) { return numbers_.of(choice); };
    for (const State state : model_.visible_states()) {
      if (!answer_.needs_action(state)) continue;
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
      if (!answer_.needs_action(state)) {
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

  void read_policies(const GivenAnswer& given) {
    if (!given.policy.is_none()) {
      answer_.expect_policy();
      read_actions(given.policy, "policy");
    }
    for (std::size_t step = 0; !given.policies.is_none() && step < py::len(given.policies);
         ++step) {
      answer_.expect_step();
      read_actions(given.policies[py::int_(step)], fmt::format("policy of step {}", step));
    }
  }

  void read_actions(const py::object& part, std::string_view name) {
    for_each_entry(model_, entries_in(part, name), name, [&](State state, const py::object& entry) {
      if (!answer_.needs_action(state)) return;
      const std::vector<WeightedAction> actions = played_actions(numbers_, entry);
      if (!actions.empty()) return answer_.set_actions(state, actions);
      if (!answer_.may_omit()) throw InputError("there is no action");
    });
  }

  /// A table with a column for each action number goes by those numbers. The rows of any other are
  /// read as those of a file.
  void read_q_values(const py::object& part) {
    answer_.expect_q_values();
    if (const auto array = StateArray::of(model_, part);
        array && array->has_floats_by_action(numbers_)) {
      answer_.note_state_order();
      for (const State state : model_.visible_states()) {
        if (!answer_.needs_action(state)) continue;
        pass_over_columns(state, array->width());
        for (const Choice choice : model_.choices(state))
          answer_.set_q_value(choice, array->number(state, numbers_.of(choice)));
      }
      return;
    }
    const py::list entries = entries_in(part, "Q-values");
    const bool is_by_number = std::ranges::none_of(model_.visible_states(), [&](State state) {
      const py::object entry = entries[state];
      return answer_.needs_action(state) && is_row(entry) && py::len(entry) < numbers_.count();
    });
    for_each_entry(model_, entries, "Q-values", [&](State state, const py::object& entry) {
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
    pass_over_columns(state, py::len(row));
    for (const Choice choice : model_.choices(state)) {
      const py::object value = row[py::int_(numbers_.of(choice))];
      if (!value.is_none()) answer_.set_q_value(choice, claimed_value(value));
    }
  }

  void read_q_values_by_action(State state, const py::dict& entry) {
    const auto name_of = [&](Choice choice) -> const auto& { return model_.action_name(choice); };
    for (const auto [action, value] : entry) {
      const std::string name = numbers_.name_of(action);
      if (std::ranges::count(model_.choices(state), name, name_of) == 0 && numbers_.is_name(name)) {
        lacking_actions_.insert(name);
      } else if (!value.is_none()) {
        answer_.set_q_value(state, name, claimed_value(value));
      }
    }
  }

  /// Remembers the actions with a column in a row of Q-values that its state lacks.
  void pass_over_columns(State state, std::size_t width) {
    if (model_.choices(state).size() == width) return;
    if (times_passed_over_.size() < width) times_passed_over_.resize(width);
    for (std::size_t column = 0; column < width; ++column) ++times_passed_over_[column];
    for (const Choice choice : model_.choices(state)) --times_passed_over_[numbers_.of(choice)];
  }

  void note_lacking_actions(Answer& answer) {
    const auto& names = numbers_.names();
    for (std::int64_t action = 0; action < std::ssize(times_passed_over_); ++action) {
      if (times_passed_over_[action] > 0)
        lacking_actions_.insert(names.contains(action) ? names.at(action) : std::to_string(action));
    }
    if (lacking_actions_.empty()) return;
    answer.notes.push_back(
        "These actions, where a state lacks them, were not judged: " +
        quote_all(std::vector(lacking_actions_.begin(), lacking_actions_.end())));
  }

  const Model& model_;
  std::optional<std::uint64_t> horizon_;
  ActionNumbers numbers_;
  AnswerBuilder answer_;
  std::set<std::string> lacking_actions_;
  std::vector<std::size_t> times_passed_over_;  // By action number.
};

/// For a picture: the share of each action that is played in each state, as text.
std::vector<std::map<std::int64_t, std::string>> shares_of(const PosedModel& posed,
                                                           const py::object& policy,
                                                           const std::vector<bool>& is_final) {
  const Model& model = posed.model;
  const ActionNumbers numbers(model);
  const NameIndex names(model);
  std::vector<std::map<std::int64_t, std::string>> shares(model.visible_state_count());
  const py::list entries = by_state(model, policy, "policy").entries;
  for_each_entry(model, entries, "policy", [&](State state, const py::object& entry) {
    if (is_final.at(state)) return;
    for (const auto& [action, share] : played_actions(numbers, entry))
      shares[state][numbers.of(names.choice(state, action))] = share;
  });
  return shares;
}

}  // namespace

Answer to_answer(const PosedModel& posed, const GivenAnswer& given, JudgedStates states) {
  const DefaultFloatEnvironment environment;
  return PartReader(posed, states).read(given);
}

void bind_answers(py::module_& module) {
  const py::class_<Answer, std::shared_ptr<Answer>> opaque(module, "Answer");
  module.def("answer",
             [](const PosedModel& posed, const std::string& states, const py::kwargs& parts) {
               const auto part = [&](const char* key) { return parts.attr("get")(key); };
               const GivenAnswer given{part("values"),
                                       part("policy"),
                                       part("policies"),
                                       part("q_values"),
                                       part("error_bound"),
                                       part("policy_loss_bound"),
                                       /*takes_policies_whole=*/true};
               return to_answer(posed, given, parse_judged_states(states));
             });
  module.def("shares_of", shares_of);
  module.def("by_state", [](const PosedModel& posed, py::handle part, const std::string& name) {
    return by_state(posed.model, part, name).entries;
  });
}

}  // namespace exactmdp::python
