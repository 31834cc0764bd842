#include "formats/answers/json_answer.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/formats/detail/headings.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

// JavaScript and most JSON libraries write NaN as null.
std::string text_or_nan(const JsonValue& entry, std::string_view role) {
  return entry.kind == JsonValue::Kind::null ? "nan" : entry.number_text(role);
}

std::vector<WeightedAction> actions_of_entry(const JsonValue& entry) {
  if (entry.kind == JsonValue::Kind::string || entry.kind == JsonValue::Kind::number) {
    return {{.action = entry.name("an action")}};
  }
  if (entry.kind != JsonValue::Kind::object) {
    entry.refuse("the entry", "an action's name or an object of action probabilities");
  }
  std::vector<WeightedAction> actions;
  actions.reserve(entry.items.size());
  for (const JsonValue& item : entry.items) {
    actions.push_back({item.key, text_or_nan(item, "a probability")});
  }
  return actions;
}

/// Whether a string is what `str()` or a second `json.dumps()` makes of an array or a dict.
bool is_table_as_text(const JsonValue& value) {
  const std::string& text = value.text;
  return value.kind == JsonValue::Kind::string &&
         (text.starts_with('[') || text.starts_with('{') || text.starts_with("array("));
}

/// An answer's members that are not null, with the part that each holds.
class Members {
 public:
  Members(const JsonValue& root, Criterion criterion) {
    std::vector<std::string> keys;
    for (const JsonValue& member : root.items) {
      if (member.kind == JsonValue::Kind::null || member.key == "version") continue;
      members_.push_back(&member);
      keys.push_back(member.key);
    }
    Roles roles = answer_key_roles();
    if (criterion == Criterion::average) {
      std::ranges::find(roles, "values", &Role::name)->headings.emplace_back("gain");
    }
    parts_ = assign_roles(roles, keys, "keys");
  }

  [[nodiscard]] const JsonValue* part(std::string_view name) const {
    const auto place = std::ranges::find(parts_, name);
    return place == parts_.end() ? nullptr : members_[place - parts_.begin()];
  }

  [[nodiscard]] std::vector<std::string> keys_besides(
      const std::vector<const JsonValue*>& judged) const {
    std::vector<std::string> keys;
    for (const JsonValue* member : members_) {
      if (std::ranges::count(judged, member) == 0) keys.push_back(member->key);
    }
    return keys;
  }

  /// Other keys may carry a solver's own remarks. But a table under one of them may be the missing
  /// part misspelt, and an answer must not pass because half of it was skipped.
  void refuse_misspelt_part() const {
    for (const JsonValue* member : members_) {
      const std::string& key = member->key;
      const bool known = role_headed(answer_key_roles(), key) != nullptr ||
                         member == part("values") || key == "greedy_actions" || key == "bias" ||
                         key == "certificate";
      if (known || !(member->is_container() || is_table_as_text(*member))) continue;
      refuse_line(
          member->line,
          fmt::format(
              R"(unknown key {}; an answer has "values", "policy" or both, and may have "q_values")",
              quote(key)));
    }
  }

 private:
  std::vector<const JsonValue*> members_;
  std::vector<std::string> parts_;
};

GivenValue value_of_entry(const JsonValue& entry) {
  return parse_given_value(text_or_nan(entry, "a value"));
}

void read_values(const JsonValue& table, AnswerBuilder& answer) {
  answer.expect_values();
  if (table.kind == JsonValue::Kind::number ||
      (table.kind == JsonValue::Kind::string && !is_table_as_text(table))) {
    return at_line(table.line, [&] { answer.set_all_values(value_of_entry(table)); });
  }
  for_each_state_entry(table, answer.names(), [&](State state, const JsonValue& entry) {
    answer.set_value(state, value_of_entry(entry));
  });
}

void read_actions(const JsonValue& table, AnswerBuilder& answer) {
  if (table.kind == JsonValue::Kind::array) answer.note_state_order();
  for_each_state_entry(table, answer.names(), [&](State state, const JsonValue& entry) {
    if (!answer.needs_action(state) || (answer.may_omit() && entry.kind == JsonValue::Kind::null))
      return;
    answer.set_actions(state, actions_of_entry(entry));
  });
}

void read_steps(const JsonValue& list, AnswerBuilder& answer) {
  if (list.kind != JsonValue::Kind::array || list.items.empty()) {
    refuse_line(list.line, quote(list.key) + " must be an array with a policy for each step");
  }
  for (const JsonValue& step : list.items) {
    answer.expect_step();
    with_context([&] { return list.key; }, [&] { read_actions(step, answer); });
  }
}

void read_q_values(const JsonValue& table, AnswerBuilder& answer) {
  answer.expect_q_values();
  for_each_state_entry(table, answer.names(), [&](State state, const JsonValue& row) {
    if (!answer.needs_action(state) || row.kind == JsonValue::Kind::null) return;
    if (!row.is_container()) row.refuse("the entry", "an object or an array of Q-values");
    std::vector<GivenValue> values;
    for (const JsonValue& item : row.items) {
      values.push_back(value_of_entry(item));
      if (row.kind == JsonValue::Kind::object) answer.set_q_value(state, item.key, values.back());
    }
    if (row.kind == JsonValue::Kind::array) answer.set_q_row(state, values);
  });
}

}  // namespace

void for_each_state_entry(const JsonValue& table, const NameIndex& names,
                          const std::function<void(State, const JsonValue&)>& read) {
  const Model& model = names.model();
  const bool in_order = table.kind == JsonValue::Kind::array;
  at_line(table.line, [&] {
    if (is_table_as_text(table)) {
      throw InputError(
          fmt::format("{} was saved as text, {}: save it as an array or an object, as "
                      "NumPy's tolist() gives",
                      quote(table.key), quote(table.text)));
    }
    if (!table.is_container()) table.refuse(quote(table.key), "an object or an array");
    if (in_order && table.items.size() != model.visible_state_count()) {
      throw MisfitError(fmt::format("{} has {} entries, and the model has {} states",
                                    quote(table.key), table.items.size(),
                                    model.visible_state_count()));
    }
  });
  State position = 0;
  std::vector<bool> seen(model.state_count());
  for (const JsonValue& entry : table.items) {
    const State state =
        in_order ? position++ : at_line(entry.line, [&] { return names.state(entry.key); });
    const auto place = [&] {
      return fmt::format("line {}: {} at state {}", entry.line, table.key,
                         quote(model.state_name(state)));
    };
    if (seen[state]) throw InputError(place() + ": the state is named twice, in two spellings");
    seen[state] = true;
    with_context(place, [&] { read(state, entry); });
  }
}

Answer read_json_answer(std::istream& in, const Model& model, const AnswerOptions& options) {
  const JsonValue root = read_json(in);
  if (root.kind != JsonValue::Kind::object) {
    root.refuse("an answer", R"(an object such as {"values": [...], "policy": [...]})");
  }
  require_version_1(root);
  const Members members(root, options.question.criterion);
  const auto part = [&](AnswerParts id, std::string_view key) {
    return options.parts == AnswerParts::given || options.parts == id ? members.part(key) : nullptr;
  };
  const JsonValue* values = part(AnswerParts::values, "values");
  const JsonValue* policy = part(AnswerParts::policy, "policy");
  const JsonValue* policies = part(AnswerParts::policy, "policies");
  const JsonValue* q_values = part(AnswerParts::q_values, "q_values");
  const std::vector<const JsonValue*> judged{values, policy, policies, q_values};
  const bool is_empty = std::ranges::count(judged, nullptr) == std::ssize(judged);
  const bool lacks_a_part = values == nullptr || (policy == nullptr && policies == nullptr);
  if (is_empty || (options.parts == AnswerParts::given && lacks_a_part))
    members.refuse_misspelt_part();
  if (is_empty && options.parts == AnswerParts::given) {
    throw InputError(R"(there are neither "values" nor a "policy" nor "q_values")");
  }

  AnswerBuilder answer(model, options);
  for (const JsonValue* table : {values, policy, q_values}) {
    if (table != nullptr && table->kind == JsonValue::Kind::array) answer.note_state_order();
  }
  answer.note_unjudged("keys", members.keys_besides(judged));
  if (values != nullptr) read_values(*values, answer);
  if (policy != nullptr) {
    answer.expect_policy();
    read_actions(*policy, answer);
  }
  if (policies != nullptr) read_steps(*policies, answer);
  if (q_values != nullptr) read_q_values(*q_values, answer);
  return std::move(answer).build();
}

}  // namespace exactmdp
