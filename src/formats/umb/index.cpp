#include "formats/json/tree.hpp"
#include "formats/positional_rows.hpp"
#include "formats/reading.hpp"
#include "formats/text_lines.hpp"
#include "formats/umb/contents.hpp"

namespace exactmdp::umb {
namespace {

const JsonValue& required(const JsonValue& object, std::string_view key) {
  if (const JsonValue* value = object.find(key)) return *value;
  refuse("{} is missing", quote(key));
}

/// A member that may be left out, which some writers express by null.
const JsonValue* given(const JsonValue& object, std::string_view key) {
  const JsonValue* value = object.find(key);
  return value != nullptr && value->kind != JsonValue::Kind::null ? value : nullptr;
}

std::uint64_t count_at(const JsonValue& object, std::string_view key) {
  return parse_count(required(object, key).number_text(key), key);
}

ValueType read_type(const JsonValue& json) {
  ValueType type{.name = required(json, "type").name("a type")};
  type.bits = type.name == "rational" ? 128 : 64;
  if (given(json, "size") != nullptr) type.bits = count_at(json, "size");
  return type;
}

/// No field holds the model's type. It follows from the time, the players and the observations.
std::string model_type(const JsonValue& system) {
  const std::string time = required(system, "time").name("the time");
  const std::uint64_t players = count_at(system, "#players");
  if (players > 1) return "game";
  if (time == "urgent-stochastic") return "Markov automaton";
  if (time == "stochastic") return players == 0 ? "CTMC" : "CTMDP";
  if (time != "discrete") refuse("there is no kind of time {}", quote(time));
  if (count_at(system, "#observations") > 0) return "POMDP";
  if (given(system, "branch-probability-type") == nullptr) return "LTS";
  return players == 0 ? "DTMC" : "MDP";
}

Annotation read_annotation(const JsonValue& json, std::string_view group) {
  const JsonValue* alias = given(json, "alias");
  Annotation annotation{.name = alias != nullptr ? alias->name("an alias") : std::string(json.key),
                        .folder = fmt::format("annotations/{}/{}", group, json.key),
                        .type = read_type(required(json, "type")),
                        .is_distribution = given(json, "probability-type") != nullptr};
  const JsonValue& entities = required(json, "applies-to");
  if (entities.kind != JsonValue::Kind::array) entities.refuse("applies-to", "an array");
  for (const JsonValue& entity : entities.items)
    annotation.applies_to.insert(entity.name("an item of applies-to"));
  return annotation;
}

std::vector<Annotation> read_annotations(const JsonValue& root, std::string_view group) {
  const JsonValue* groups = given(root, "annotations");
  const JsonValue* members = groups != nullptr ? given(*groups, group) : nullptr;
  if (members == nullptr) return {};
  if (members->kind != JsonValue::Kind::object) members->refuse(group, "an object");
  std::vector<Annotation> annotations;
  annotations.reserve(members->items.size());
  for (const JsonValue& json : members->items) {
    annotations.push_back(with_context([&] { return quote(json.key); },
                                       [&] { return read_annotation(json, group); }));
  }
  return annotations;
}

}  // namespace

Index read_index(std::istream& in) {
  const JsonDocument document(in);
  const JsonValue& root = document.root();
  // Early versions of the umbi package wrote 0 for version 1.
  if (const std::uint64_t version = count_at(root, "format-version"); version > 1)
    refuse("this is version {} of UMB; only version 1 is read", version);
  const JsonValue& system = required(root, "transition-system");
  const std::string type = model_type(system);
  require_mdp_or_chain(type);
  return {.is_chain = type == "DTMC",
          .states = count_at(system, "#states"),
          .initial_states = count_at(system, "#initial-states"),
          .choices = count_at(system, "#choices"),
          .choice_actions = count_at(system, "#choice-actions"),
          .branches = count_at(system, "#branches"),
          .probability_type = read_type(required(system, "branch-probability-type")),
          .labels = read_annotations(root, "aps"),
          .rewards = read_annotations(root, "rewards")};
}

}  // namespace exactmdp::umb
