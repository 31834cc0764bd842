#include "formats/model_source.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/detail/wording.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/normal_form.hpp"
#include "formats/positional_rows.hpp"

namespace exactmdp {
namespace {

Labels in_normal_form(const Labels& written) {
  Labels labels;
  for (const auto& [name, states] : written) {
    std::vector<State>& merged = labels[normal_form(name)];
    merged.insert(merged.end(), states.begin(), states.end());
    sort_and_merge(merged);
  }
  return labels;
}

std::vector<State> states_labelled(const Labels& labels, const std::string& label) {
  if (const auto place = labels.find(label); place != labels.end()) return place->second;
  std::vector<std::string> known;
  for (const auto& entry : labels) known.push_back(entry.first);
  throw InputError(fmt::format("there is no label {}; the labels are {}", quote(label),
                               known.empty() ? "missing" : quote_all(known)));
}

State state_named(const Model& model, const std::string& name) {
  std::vector<std::string> known;
  for (const State state : model.visible_states()) {
    if (known.emplace_back(model.state_name(state)) == name) return state;
  }
  throw InputError(
      fmt::format("there is no label {}; in this format the labels are the states' names: {}",
                  quote(name), quote_all(known)));
}

Rational choose_discount(ModelSource& source, const ReadOptions& options) {
  if (options.target) {
    if (options.discount.value_or(1) != 1) {
      throw InputError("--target asks an undiscounted question, so it takes no --discount below 1");
    }
    if (source.discount.value_or(1) != 1) {
      source.notes.emplace_back("--target asks an undiscounted question: the discount is not used");
    }
    return 1;
  }
  if (options.discount) return *options.discount;
  if (source.discount || !options.needs_discount) return source.discount.value_or(1);
  throw InputError(fmt::format("the file has no discount: give one, such as --discount 0.99{}",
                               source.labels ? ", or ask about a label with --target" : ""));
}

}  // namespace

ModelFile finish_model(ModelSource source, const ReadOptions& options) {
  const std::optional<std::size_t> reward = choose_reward(source.reward_names, options);
  if (source.reward_names.empty() && !options.target)
    source.notes.emplace_back("the file has no rewards, so all are 0");
  for (const std::string& state : options.terminal) source.builder.mark_terminal(state);
  const BuildOptions build{
      .discount = choose_discount(source, options),
      .objective = options.objective.value_or(source.objective),
      .repair = chosen_repair(source.repair, options.strict, options.normalize),
      .drop_zero_rows = options.drop_zero_rows};
  ModelFile file{.model = std::move(source.builder).build(build),
                 .has_discount = source.discount || options.discount,
                 .notes = std::move(source.notes)};
  if (source.labels) source.labels = in_normal_form(*source.labels);
  if (options.target) {
    const std::string label = normal_form(*options.target);
    file.question.target = {.states = std::vector<bool>(file.model.state_count()),
                            .measure = options.reward ? Measure::reward : Measure::probability};
    const std::vector<State> states = source.labels ? states_labelled(*source.labels, label)
                                                    : std::vector{state_named(file.model, label)};
    for (const State state : states) file.question.target->states[state] = true;
  }
  for (std::size_t i = 0; i < source.reward_names.size(); ++i) {
    (i == reward ? file.reward_name : file.other_rewards.emplace_back()) = source.reward_names[i];
  }
  if (source.labels) file.labels = *std::move(source.labels);
  return file;
}

std::optional<std::size_t> choose_reward(std::span<const std::string> names,
                                         const ReadOptions& options) {
  if (!options.reward) {
    if (options.target || names.empty()) return std::nullopt;
    if (names.size() == 1) return 0;
    throw InputError("choose a reward with --reward; the rewards are " + quote_all(names));
  }
  const std::string wanted = normal_form(*options.reward);
  const auto matches = std::ranges::count(names, wanted, normal_form);
  if (matches == 1) return std::ranges::find(names, wanted, normal_form) - names.begin();
  if (matches > 1) throw InputError("several rewards are named " + quote(*options.reward));
  throw InputError(
      fmt::format("there is no reward {}; {}", quote(*options.reward),
                  names.empty() ? "the model has none" : "the rewards are " + quote_all(names)));
}

}  // namespace exactmdp
