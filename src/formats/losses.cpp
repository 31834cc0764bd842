#include "formats/losses.hpp"

#include <algorithm>
#include <functional>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/formats/solution.hpp"
#include "exactmdp/support/detail/wording.hpp"

namespace exactmdp {

void note_lost_question(const ModelFile& file, std::string_view format,
                        std::vector<std::string>& notes) {
  const auto note = [&](std::string_view option, std::string_view value) {
    notes.push_back(fmt::format("{} cannot hold the {}: read it with {}", format, option,
                                spelt_option(option, value)));
  };
  if (file.has_discount) note("discount", to_plain_text(file.model.discount()));
  if (file.model.objective() == Objective::min) note("objective", "min");
  if (file.question.horizon) note("horizon", std::to_string(*file.question.horizon));
  if (file.question.criterion == Criterion::average) note("criterion", "average");
}

void note_renamed_reward(const ModelFile& file, std::string_view name,
                         std::vector<std::string>& notes) {
  if (name != file.reward_name) notes.push_back("the reward is now called " + quote(name));
}

void note_lost_names(const Model& model, std::string_view format,
                     bool (*holds_action_name)(std::string_view), std::vector<std::string>& notes) {
  const ModelShape& table = model.shape();
  if (!table.state_names.empty()) {
    notes.push_back(fmt::format(
        "{} cannot hold the states' names: they are numbered from 0 in their order", format));
  }
  if (std::find(table.terminal.begin(), table.terminal.end(), true) != table.terminal.end()) {
    notes.push_back(fmt::format(
        "{} cannot hold terminal states: they become absorbing states that pay 0{}", format,
        table.has_end_state
            ? fmt::format(", and ended episodes go to a new one, {}", model.visible_state_count())
            : ""));
  }
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    if (holds_action_name(model.action_name(choice)) || model.is_terminal(model.state_of(choice)))
      continue;
    notes.push_back(fmt::format("{} cannot hold an action name such as {}: its index stands for it",
                                format, quote(model.action_name(choice))));
    break;
  }
}

Labels labels_with_start_and_ends(const ModelFile& file) {
  Labels labels = file.model.labels();
  labels["init"].clear();
  for (const Successor& start : file.model.starts()) labels["init"].push_back(start.next);
  if (labels["init"].empty()) labels["init"] = {0};
  if (!labels.contains("terminal")) {
    for (const State state : file.model.states()) {
      if (file.model.is_terminal(state)) labels["terminal"].push_back(state);
    }
  }
  return labels;
}

void note_unweighted_starts(const Model& model, std::string_view format,
                            std::vector<std::string>& notes) {
  if (model.starts().empty())
    notes.push_back(fmt::format("{} needs a start, so the first state is marked as one", format));
  note_lost_weights(model, format, notes);
}

void note_lost_weights(const Model& model, std::string_view format,
                       std::vector<std::string>& notes) {
  const std::vector<Successor>& starts = model.starts();
  if (std::ranges::adjacent_find(starts, std::not_equal_to(), &Successor::probability) !=
      starts.end()) {
    notes.push_back(fmt::format("{} cannot hold the probabilities of the starts", format));
  }
}

void note_lost_labels(const ModelFile& file, std::string_view format,
                      std::vector<std::string>& notes) {
  std::vector<std::string> names;
  for (const auto& label : file.model.labels()) {
    if (label.first != "init") names.push_back(label.first);
  }
  if (!names.empty())
    notes.push_back(fmt::format("{} cannot hold the labels {}", format, quote_all(names)));
}

}  // namespace exactmdp
