#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "formats/answers/json_tables.hpp"
#include "formats/answers/recorded_question.hpp"
#include "formats/answers/sizes.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

const JsonValue& solution_member(const JsonValue& object, std::string_view key) {
  if (const JsonValue* member = object.find(key)) return *member;
  throw InputError(fmt::format(
      R"(a solution needs "{}"; values or a policy from elsewhere are for `judge`)", key));
}

/// The `entry` of each state. The hidden end, and the states that `may_lack` one, get the `usual`.
template <class Item>
std::vector<Item> read_by_state(const JsonValue& table, const NameIndex& names, const auto& usual,
                                const auto& may_lack, const auto& entry) {
  const Model& model = names.model();
  std::vector<Item> items;
  std::vector<bool> given(model.state_count());
  items.reserve(model.state_count());
  for (const State state : model.states()) items.push_back(usual(state));
  for_each_state_entry(table, names, [&](State state, const JsonValue& value) {
    items[state] = entry(state, value);
    given[state] = true;
  });
  for (const State state : model.visible_states()) {
    if (given[state] || may_lack(state)) continue;
    throw MisfitError(fmt::format("{} has no entry for state {}", quote(table.key),
                                  quote(model.state_name(state))));
  }
  return items;
}

template <class Number>
std::vector<Number> read_numbers(const JsonValue& table, const NameIndex& names,
                                 Number (*parse)(std::string_view)) {
  return read_by_state<Number>(
      table, names, [](State) { return Number(); }, [](State) { return false; },
      [&](State, const JsonValue& value) { return parse(value.number_text("the entry")); });
}

Policy read_policy(const JsonValue& table, const NameIndex& names) {
  const Model& model = names.model();
  const auto first = [&](State state) { return model.choices(state).front(); };
  const auto terminal = [&](State state) { return model.is_terminal(state); };
  return read_by_state<Choice>(
      table, names, first, terminal, [&](State state, const JsonValue& value) {
        return terminal(state) ? first(state) : names.choice(state, value.name("an action"));
      });
}

std::vector<std::vector<Choice>> read_greedy(const JsonValue& table, const NameIndex& names) {
  const Model& model = names.model();
  const auto usual = [&](State state) {
    return model.is_terminal(state) ? std::vector{model.choices(state).front()}
                                    : std::vector<Choice>{};
  };
  const auto entry = [&](State state, const JsonValue& list) {
    if (list.kind != JsonValue::Kind::array) list.refuse("the entry", "an array of actions");
    std::vector<Choice> choices = usual(state);
    for (const JsonValue& action : list.items) {
      choices.push_back(names.choice(state, action.name("an action")));
    }
    std::ranges::sort(choices);
    return choices;
  };
  return read_by_state<std::vector<Choice>>(table, names, usual, [](State) { return true; }, entry);
}

std::optional<LaurentTerms> read_laurent_terms(const JsonValue* certificate,
                                               const NameIndex& names) {
  if (certificate == nullptr || certificate->items.empty()) return std::nullopt;
  const auto term = [&](std::string_view key) {
    return read_numbers(solution_member(*certificate, key), names, parse_number);
  };
  return LaurentTerms{.gain = term("gain"), .bias = term("bias"), .next_term = term("next_term")};
}

/// The members of an exact solution but its policy, which may stand elsewhere.
Solution read_exact(const JsonValue& object, Policy policy, const NameIndex& names) {
  return {.values = read_numbers(solution_member(object, "values"), names, parse_extended),
          .policy = std::move(policy),
          .greedy = read_greedy(solution_member(object, "greedy_actions"), names),
          .certificate = read_laurent_terms(object.find("certificate"), names)};
}

/// One end of each state's interval, where 0 is the lower.
PackedValues read_ends(const JsonValue& table, const NameIndex& names, std::size_t end) {
  return read_by_state<Extended>(
      table, names, [](State) { return Extended(); }, [](State) { return false; },
      [&](State, const JsonValue& pair) {
        if (pair.kind != JsonValue::Kind::array || pair.items.size() != 2)
          pair.refuse("an interval", "an array of two numbers");
        return parse_extended(pair.items[end].number_text("an end of the interval"));
      });
}

Solution read_bounded(const JsonValue& root, Policy policy, const NameIndex& names) {
  const JsonValue* certificate = root.find("certificate");
  const auto part = [&](std::string_view key) {
    return certificate ? certificate->find(key) : nullptr;
  };
  Solution solution{.policy = std::move(policy)};
  if (const JsonValue* exact = part("exact")) {
    solution = read_exact(*exact, solution.policy, names);
    solution.exact_values = std::move(solution.values).unpacked();
  }
  if (const JsonValue* greedy = root.find("greedy_actions")) {
    const std::vector<std::vector<Choice>> claimed = read_greedy(*greedy, names);
    if (solution.exact_values && claimed != solution.greedy)
      throw MisfitError("the greedy actions are not those of the certificate");
    solution.greedy = claimed;
  }
  if (const JsonValue* durations = part("durations")) {
    solution.durations = read_numbers(*durations, names, parse_extended);
  }
  if (const JsonValue* relative = part("relative_values")) {
    // No file states the hidden end's number, and only differences matter, so that one is 0.
    solution.relative_values = read_numbers(*relative, names, parse_extended);
  }
  if (const JsonValue* intervals = part("intervals")) {
    solution.intervals = {read_ends(*intervals, names, 0), read_ends(*intervals, names, 1)};
    if (const JsonValue* potentials = part("potentials"))
      solution.intervals->potentials = read_numbers(*potentials, names, parse_extended);
  }
  solution.values = read_numbers(solution_member(root, "values"), names, parse_extended);
  solution.accuracy = Accuracy::unknown;
  if (solution_member(root, "error_bound").kind == JsonValue::Kind::null) return solution;
  solution.accuracy = Accuracy::bounded;
  const auto bound = [&](std::string_view key) {
    const JsonValue& member = solution_member(root, key);
    return at_line(member.line, [&] { return parse_number(member.number_text(key)); });
  };
  if (root.find("q_values") != nullptr) solution.q_error_bound = bound("q_error_bound");
  solution.error_bound = bound("error_bound");
  solution.policy_loss_bound = bound("policy_loss_bound");
  return solution;
}

std::vector<Extended> read_q_values(const JsonValue& table, const NameIndex& names,
                                    const PackedValues& values) {
  const Model& model = names.model();
  std::vector<std::optional<Extended>> given(model.choice_count());
  for_each_state_entry(table, names, [&](State state, const JsonValue& row) {
    if (row.kind != JsonValue::Kind::object) row.refuse("the entry", "an object of Q-values");
    for (const JsonValue& item : row.items) {
      given[names.choice(state, item.key)] = parse_extended(item.number_text("a Q-value"));
    }
  });
  std::vector<Extended> q;
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      if (!given[choice] && !model.is_terminal(state)) {
        throw MisfitError("a Q-value of state " + quote(model.state_name(state)) + " is missing");
      }
      q.push_back(given[choice] ? *given[choice] : values.at(state));
    }
  }
  return q;
}

/// The members that only some questions have.
void read_further_members(const JsonValue& root, const NameIndex& names, Solution& solution) {
  if (const JsonValue* criterion = root.find("criterion"))
    solution.criterion = parse_criterion(criterion->text);
  if (const JsonValue* bias = root.find("bias")) {
    if (!solution.certificate ||
        read_numbers(*bias, names, parse_number) != solution.certificate->bias) {
      throw MisfitError("the bias is not that of the certificate");
    }
  }
  if (const JsonValue* policies = root.find("policies");
      policies && policies->kind != JsonValue::Kind::array) {
    policies->refuse("policies", "an array");
  }
  if (const JsonValue* horizon = root.find("horizon");
      horizon && horizon->text != std::to_string(solution.policies.size())) {
    throw MisfitError("the horizon that it states is not the number of its policies");
  }
  if (const JsonValue* q_values = root.find("q_values")) {
    solution.q_values = read_q_values(*q_values, names, solution.values);
  }
}

/// A solution must own up to the model's repairs. A model without any may be the saved form of one
/// that had them, since rows are written as repaired.
void require_same_adjustments(const JsonValue& root, const Model& model) {
  const JsonValue* rows = root.find("adjusted_rows");
  if (rows == nullptr || model.adjustments().rows == 0) return;
  if (rows->text == std::to_string(model.adjustments().rows)) return;
  throw MisfitError(fmt::format("adjusted_rows is {}, but reading the model adjusted {}",
                                quote(rows->text), model.adjustments().rows));
}

Solution read_solution(std::istream& in, const Model& model,
                       const std::function<void(const JsonValue&)>& check_record) {
  const DefaultFloatEnvironment environment;
  const NameIndex names(model);
  std::vector<Policy> policies;
  const auto read_step = [&](const JsonValue&, const JsonValue& step) {
    policies.push_back(read_policy(step, names));
  };
  const JsonDocument document(
      in,
      {.read_item = read_step, .only_of = "policies", .expected_values = most_entries(model, 0)});
  const JsonValue& root = document.root();
  if (root.kind != JsonValue::Kind::object) root.refuse("a solution", "an object");
  require_version_1(root);
  const JsonValue& exact = solution_member(root, "exact");
  if (exact.kind != JsonValue::Kind::boolean) exact.refuse(R"("exact")", "true or false");
  check_record(root);

  Policy policy = read_policy(solution_member(root, "policy"), names);
  require_same_adjustments(root, model);
  Solution solution = exact.text == "false" ? read_bounded(root, std::move(policy), names)
                                            : read_exact(root, std::move(policy), names);
  solution.policies = std::move(policies);
  read_further_members(root, names, solution);
  return solution;
}

}  // namespace

Solution read_json_solution(std::istream& in, const Model& model) {
  return read_solution(in, model, [](const JsonValue&) {});
}

Solution read_json_solution(std::istream& in, const Model& model, const Question& question,
                            std::optional<std::string_view> reward_name) {
  return read_solution(in, model, [&](const JsonValue& root) {
    require_recorded_question(root, model, question, reward_name);
  });
}

}  // namespace exactmdp
