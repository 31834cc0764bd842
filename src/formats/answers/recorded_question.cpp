#include "formats/answers/recorded_question.hpp"

#include <algorithm>

#include "exactmdp/formats/answer.hpp"
#include "exactmdp/model/detail/normal_form.hpp"
#include "formats/float_names.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

using States = std::vector<bool>;

/// Nothing if the model has no such label. A table may have spelt an integer as a float.
std::optional<States> states_of_label(const Model& model, const std::string& label) {
  for (const std::string& spelling : {label, integer_saved_as_float(label).value_or(label)}) {
    try {
      return states_labelled(model, {spelling});
    } catch (const InputError&) {
      continue;
    }
  }
  return std::nullopt;
}

/// Whether a list of labels has just these states. A comma and a space stand between labels, and
/// may stand within them too, as in `(0, 1), (2, 2)`.
bool lists_states(const Model& model, std::string_view list, const States& states) {
  constexpr std::string_view separator = ", ";
  if (states_of_label(model, std::string(list)) == states) return true;
  States listed(model.state_count());
  for (std::size_t first = 0, end = list.find(separator);; end = list.find(separator, end + 1)) {
    const auto found = states_of_label(model, std::string(list.substr(first, end - first)));
    for (const State state : model.states())
      listed[state] = listed[state] || (found && (*found)[state]);
    if (end == std::string_view::npos) return found && listed == states;
    if (found) first = end + separator.size();
  }
}

}  // namespace

void require_recorded_question(const JsonValue& root, const Model& model, const Question& question,
                               std::optional<std::string_view> reward_name) {
  const auto require = [&](std::string_view key, const auto& fits) {
    const JsonValue* member = root.find(key);
    if (member == nullptr || at_line(member->line, [&] { return fits(*member); })) return;
    refuse<MisfitError>("the file answers another question, whose {} is {}", key,
                        quote(member->text));
  };
  const std::optional<Target>& target = question.target;
  require("criterion",
          [&](const JsonValue& x) { return parse_criterion(x.text) == question.criterion; });
  require("horizon", [&](const JsonValue& x) {
    return question.horizon && x.name("the horizon") == std::to_string(*question.horizon);
  });
  require("target", [&](const JsonValue& x) {
    return target && states_of_label(model, x.name("the target")) == target->states;
  });
  require("avoid", [&](const JsonValue& x) {
    return target && lists_states(model, x.name("the labels to avoid"), target->avoid);
  });
  require("reward", [&](const JsonValue& x) {
    const std::string name = x.name("the reward");
    return (!target || target->measure == Measure::reward) &&
           normal_form(reward_name.value_or(name)) == normal_form(name);
  });
  require("discount", [&](const JsonValue& x) {
    return !question.is_discounted() ||
           parse_number(x.number_text("the discount")) == model.discount();
  });
  require("objective", [&](const JsonValue& x) {
    return x.text == (model.objective() == Objective::max ? "max" : "min");
  });

  // The record of a target is whole, so what it leaves out was not asked.
  if (root.find("target") == nullptr) return;
  if (root.find("avoid") == nullptr && std::ranges::count(target->avoid, true) > 0)
    refuse<MisfitError>("the file answers another question, which has nothing to avoid");
  if (root.find("reward") == nullptr && target->measure == Measure::reward)
    refuse<MisfitError>("the file answers another question, about a probability");
}

}  // namespace exactmdp
