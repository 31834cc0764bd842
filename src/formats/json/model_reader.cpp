#include <array>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/formats/detail/headings.hpp"
#include "exactmdp/formats/detail/name_index.hpp"
#include "exactmdp/formats/json_model.hpp"
#include "formats/json/tree.hpp"
#include "formats/model_source.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

class JsonModelReader {
 public:
  explicit JsonModelReader(ReadOptions options)
      : options_(std::move(options)),
        keeps_outcomes_(options_.keep_outcomes && !options_.drop_zero_rows) {}

  ModelFile read(std::istream& in) && {
    const JsonValue root = read_json(
        in, [this](const JsonValue& list, const JsonValue& item) { read_list_item(list, item); });
    if (root.kind != Kind::object) root.refuse("a model", R"(an object with "transitions")");
    require_version_1(root);
    for (const JsonValue& member : root.items) at_line(member.line, [&] { read_member(member); });
    if (root.find("transitions") == nullptr) throw InputError(R"(the model has no "transitions")");
    if (!options_.criterion && !options_.horizon && !options_.target) {
      options_.criterion = asked_.criterion;
      options_.horizon = asked_.horizon;
    }
    ModelFile file = finish_model(std::move(source_), options_);
    if (keeps_outcomes_) file.outcomes = listed_outcomes(file.model);
    file.is_one_line = latest_line_ == root.line;
    return file;
  }

 private:
  using Kind = JsonValue::Kind;
  struct KeyAndRole {
    std::string key;
    std::size_t role;
  };
  struct KeptOutcome {
    std::string state;
    std::string action;
    std::optional<std::string> next;
    Rational probability;
    Rational reward;
  };

  [[nodiscard]] std::vector<ListedOutcome> listed_outcomes(const Model& model) const {
    const NameIndex names(model);
    std::vector<ListedOutcome> outcomes;
    for (const auto& [state, action, next, probability, reward] : kept_) {
      if (probability == 0) continue;
      outcomes.push_back({names.choice(names.state(state), action),
                          next ? names.state(*next) : model.visible_state_count(), probability,
                          reward});
    }
    return outcomes;
  }

  void read_list_item(const JsonValue& list, const JsonValue& item) {
    const std::string_view key = list.key;
    if (key == "initial") initial_.push_back(item);
    if (list.kind != Kind::array) return;
    at_line(item.line, [&] {
      if (key == "transitions") read_transition(item);
      if (key == "states") source_.builder.declare_state(item.name("a state"), item.line);
      if (key == "terminal") source_.builder.mark_terminal(item.name("a state"), item.line);
    });
  }

  void read_member(const JsonValue& member) {
    const std::string& key = member.key;
    if (key == "transitions" || key == "states" || key == "terminal") {
      if (member.kind != Kind::array) member.refuse(quote(key), "an array");
    } else if (key == "initial") {
      with_context([] { return "initial"; }, [&] { read_starts(member); });
    } else if (key == "discount") {
      const std::string& text = member.number_text("the discount");
      source_.discount =
          with_context([] { return "the discount"; }, [&] { return parse_number(text); });
    } else if (key == "objective") {
      if (member.text != "max" && member.text != "min") {
        member.refuse("the objective", R"("max" or "min")");
      }
      source_.objective = member.text == "max" ? Objective::max : Objective::min;
    } else if (key == "criterion") {
      asked_.criterion = parse_criterion(member.name("the criterion"));
    } else if (key == "horizon") {
      asked_.horizon = horizon_of(member);
    } else if (as_count(key) && member.is_container()) {
      throw InputError("this looks like a Gymnasium table: read it with --format gym");
    } else if (key != "version") {
      throw InputError(
          fmt::format("unknown key {}; a model has version, discount, objective, "
                      "criterion, horizon, states, terminal, initial and transitions",
                      quote(key)));
    }
  }

  static std::uint64_t horizon_of(const JsonValue& member) {
    const std::uint64_t steps = as_count(member.name("the horizon")).value_or(0);
    if (steps == 0 || steps > UINT32_MAX)
      member.refuse("the horizon", "a whole number from 1 to 4294967295");
    return steps;
  }

  /// One name, a list of names of equal weight, or an object of probabilities.
  void read_starts(const JsonValue& member) {
    if (!member.is_container()) initial_ = {member};
    if (initial_.empty()) throw InputError("it names no state");
    if (member.kind != Kind::object) {
      std::set<std::string> names;
      for (const JsonValue& item : initial_) names.insert(item.name("a state"));
      for (const std::string& name : names)
        source_.starts.emplace_back(name, fraction(1, names.size()));
      return;
    }
    std::vector<WrittenNumber> written;
    written.reserve(initial_.size());
    for (const JsonValue& item : initial_)
      written.push_back(parse_written_number(item.number_text("a probability")));
    const std::vector<Rational> meant = repair_row(written, RowRepair::decimal);
    for (std::size_t i = 0; i < meant.size(); ++i)
      source_.starts.emplace_back(initial_[i].key, meant[i]);
  }

  /// The position of a key's role in transition_roles().
  static std::size_t role_of(const std::string& key) {
    const Role* role = role_headed(transition_roles(), key);
    if (role == nullptr) {
      throw InputError(fmt::format("unknown key {}; a transition has {}", quote(key),
                                   list_roles(transition_roles())));
    }
    return role - transition_roles().data();
  }

  /// A transition's members, in the order of transition_roles().
  std::array<const JsonValue*, 5> members_by_role(const JsonValue& transition) {
    if (transition.kind != Kind::object) transition.refuse("a transition", "an object");
    std::array<const JsonValue*, 5> members{};
    for (std::size_t i = 0; const JsonValue& member : transition.items) {
      // Most transitions have the keys of the one before, in the same order.
      if (i == latest_keys_.size()) latest_keys_.push_back({member.key, role_of(member.key)});
      KeyAndRole& latest = latest_keys_[i++];
      if (latest.key != member.key) {
        latest = {member.key, roles_.look_up(member.key, [&] { return role_of(member.key); })};
      }
      if (const JsonValue* other = std::exchange(members[latest.role], &member)) {
        throw InputError(
            fmt::format("the keys {} and {} mean the same", quote(other->key), quote(member.key)));
      }
    }
    return members;
  }

  static const JsonValue& required(const JsonValue* member, std::string_view role) {
    if (member != nullptr) return *member;
    throw InputError(fmt::format(R"(the transition has no "{}")", role));
  }

  void read_transition(const JsonValue& transition) {
    const auto [state, action, next, probability, reward] = members_by_role(transition);
    const std::string state_name = required(state, "state").name("the state");
    const std::string action_name = required(action, "action").name("the action");
    InternedOutcome outcome{.state = source_.builder.intern_state(state_name, transition.line),
                            .action = source_.builder.intern_action(action_name),
                            .place = transition.line};
    with_context([&] { return describe_choice(state_name, action_name); },
                 [&] {
                   read_result(required(next, "next"), required(probability, "probability"), reward,
                               outcome);
                 });
    source_.builder.add_interned(outcome);
    latest_line_ = transition.line;
    if (kept_.size() == max_listed_outcomes) keeps_outcomes_ = false;
    if (!keeps_outcomes_) return;
    kept_.push_back(
        {state_name, action_name,
         next->kind == Kind::null ? std::nullopt : std::optional(next->name("the next state")),
         source_.builder.probability(outcome.probability),
         reward != nullptr ? parse_number(reward->text) : Rational()});
  }

  void read_result(const JsonValue& next, const JsonValue& probability, const JsonValue* reward,
                   InternedOutcome& outcome) {
    if (next.kind != Kind::null)
      outcome.next = source_.builder.intern_state(next.name("the next state"), outcome.place);
    outcome.probability = numbers_.probability(probability.number_text("the probability"));
    if (reward != nullptr) outcome.reward = numbers_.reward(reward->number_text("the reward"));
  }

  ReadOptions options_;
  Question asked_;  // By the file.
  bool keeps_outcomes_;
  std::vector<KeptOutcome> kept_;
  Place latest_line_ = 0;  // Of a transition.
  TextCache roles_;
  std::vector<KeyAndRole> latest_keys_;
  ModelSource source_;
  std::vector<JsonValue> initial_;
  NumberReader numbers_{source_.builder};
};

}  // namespace

ModelFile read_json_model(std::istream& in, const ReadOptions& options) {
  return JsonModelReader(options).read(in);
}

}  // namespace exactmdp
