#include "python/answers.hpp"

#include <set>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/detail/answer_builder.hpp"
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

/// The pairs of an action and a number in a dict, or in a row with an entry for each action number.
py::iterable by_action(py::handle entry) {
  if (is_row(entry)) return py::module_::import("builtins").attr("enumerate")(entry);
  return entry.attr("items")();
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
  for (const py::handle pair : by_action(entry)) {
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

/// Hands the parts of an answer to an AnswerBuilder, entry by entry.
class PartReader {
 public:
  PartReader(const PosedModel& posed, JudgedStates states)
      : model_(posed.model),
        numbers_(model_),
        answer_(model_, {.question = posed.question, .states = states}) {}

  Answer read(const GivenAnswer& given) && {
    if (!given.values.is_none()) read_values(given.values);
    if (!given.policy.is_none()) {
      answer_.expect_policy();
      read_actions(given.policy, "policy");
    }
    for (std::size_t step = 0; !given.policies.is_none() && step < py::len(given.policies);
         ++step) {
      answer_.expect_step();
      read_actions(given.policies[py::int_(step)], fmt::format("policy of step {}", step));
    }
    if (!given.q_values.is_none()) read_q_values(given.q_values);
    Answer answer = std::move(answer_).build();
    note_lacking_actions(answer, lacking_actions_);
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
    const py::list entries = entries_in(part, "values");
    for_each_entry(model_, entries, "values", [&](State state, const py::object& entry) {
      if (!answer_.may_omit() || !entry.is_none()) answer_.set_value(state, claimed_value(entry));
    });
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
    const py::list entries = entries_in(part, "Q-values");
    const bool is_by_number = std::ranges::none_of(model_.visible_states(), [&](State state) {
      const py::object entry = entries[state];
      return answer_.needs_action(state) && is_row(entry) && py::len(entry) < numbers_.count();
    });
    for_each_entry(model_, entries, "Q-values", [&](State state, const py::object& entry) {
      if (!answer_.needs_action(state) || entry.is_none()) return;
      if (py::isinstance<py::dict>(entry) || (is_row(entry) && is_by_number))
        return read_q_values_by_action(state, entry);
      if (!is_row(entry)) throw InputError("the Q-values need a row or a dict for each state");
      std::vector<GivenValue> row;
      for (const py::handle value : entry) row.push_back(claimed_value(value));
      answer_.set_q_row(state, row);
    });
  }

  void read_q_values_by_action(State state, const py::object& entry) {
    const auto name_of = [&](Choice choice) -> const auto& { return model_.action_name(choice); };
    for (const py::handle pair : by_action(entry)) {
      const py::object action = pair[py::int_(0)];
      const py::object value = pair[py::int_(1)];
      const bool is_spare =
          is_row(entry) && !numbers_.names().contains(action.cast<std::int64_t>());
      const std::string name = is_spare ? text_of(action) : numbers_.name_of(action);
      const bool is_own = std::ranges::count(model_.choices(state), name, name_of) > 0;
      if (is_spare || (!is_own && numbers_.is_name(name))) {
        lacking_actions_.insert(name);
      } else if (!value.is_none()) {
        answer_.set_q_value(state, name, claimed_value(value));
      }
    }
  }

  const Model& model_;
  ActionNumbers numbers_;
  AnswerBuilder answer_;
  std::set<std::string> lacking_actions_;
};

std::optional<Extended> claimed_bound(const py::object& given, const char* keyword) {
  if (given.is_none()) return std::nullopt;
  return with_context([&] { return keyword; },
                      [&] {
                        GivenValue bound = claimed_value(given);
                        if (!bound) throw InputError("NaN is no bound");
                        return bound;
                      });
}

Answer with_claims(Answer answer, const GivenAnswer& given) {
  answer.error_bound = claimed_bound(given.error_bound, "error_bound");
  answer.policy_loss_bound = claimed_bound(given.policy_loss_bound, "policy_loss_bound");
  return answer;
}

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

void note_lacking_actions(Answer& answer, const std::set<std::string>& names) {
  if (names.empty()) return;
  answer.notes.push_back("These actions, where a state lacks them, were not judged: " +
                         quote_all(std::vector(names.begin(), names.end())));
}

Answer to_answer(const PosedModel& posed, const GivenAnswer& given, JudgedStates states) {
  const DefaultFloatEnvironment environment;
  return with_claims(PartReader(posed, states).read(given), given);
}

void bind_answers(py::module_& module) {
  const py::class_<Answer, std::shared_ptr<Answer>> opaque(module, "Answer");
  module.def(
      "answer", [](const PosedModel& posed, const std::string& states, const py::kwargs& parts) {
        const auto part = [&](const char* key) { return parts.attr("get")(key); };
        const GivenAnswer given{part("values"),   part("policy"),      part("policies"),
                                part("q_values"), part("error_bound"), part("policy_loss_bound")};
        if (std::optional<Answer> whole = answer_of_arrays(posed, given))
          return with_claims(std::move(*whole), given);
        return to_answer(posed, given, parse_judged_states(states));
      });
  module.def("shares_of", shares_of);
  module.def("by_state", [](const PosedModel& posed, py::handle part, const std::string& name) {
    return by_state(posed.model, part, name).entries;
  });
}

}  // namespace exactmdp::python
