#include <algorithm>
#include <ostream>

#include "exactmdp/number/print.hpp"
#include "formats/losses.hpp"
#include "formats/other_tools.hpp"
#include "formats/reading.hpp"

namespace exactmdp {
namespace {

constexpr std::string_view no_label = "__NOLABEL__";

/// Whether a name can stand bare on a line and read back as itself.
bool is_drn_word(std::string_view name) {
  return !name.empty() && name != no_label && name.front() != '@' && !name.starts_with("//") &&
         std::ranges::none_of(name,
                              [](unsigned char c) { return c <= ' ' || c == '[' || c == '"'; });
}

/// Each state's labels as they are written, each after a space.
std::vector<std::string> drn_labels(const Model& model, std::vector<std::string>& notes) {
  std::vector<std::string> written(model.state_count());
  for (const auto& [label, states] : labels_with_start_and_ends(model)) {
    const bool quotable = label.find_first_of("\"\r\n") == std::string::npos;
    if (states.empty() || !quotable) {
      notes.push_back(fmt::format("DRN cannot hold the label {}{}", quote(label),
                                  states.empty() ? ", which no state has" : ""));
      continue;
    }
    for (const State state : states)
      written[state] += is_drn_word(label) ? ' ' + label : " \"" + label + '"';
  }
  return written;
}

}  // namespace

std::vector<std::string> write_drn_model(std::ostream& out, const ModelFile& file) {
  const DefaultFloatEnvironment environment;
  const Model& model = file.model;
  const std::string reward_name = is_drn_word(file.reward_name) ? file.reward_name : "reward";
  std::vector<std::string> notes = losses_in(
      {.name = "DRN", .holds_action_name = is_drn_word, .reward_name = reward_name}, file);
  const std::vector<std::string> labels = drn_labels(model, notes);
  std::vector<std::string> numbers;
  for (const Rational& number : model.exact_rows().numbers) numbers.push_back(to_fraction(number));

  // There is no @value_type: Storm up to 1.11 rejects it, and later versions do without.
  out << fmt::format(
      "@type: MDP\n@parameters\n\n@reward_models\n{}\n"
      "@nr_states\n{}\n@nr_choices\n{}\n@model\n",
      reward_name, model.state_count(), model.choice_count());
  for (const State state : model.states()) {
    out << fmt::format("state {} [0]{}\n", state, labels[state]);
    for (const Choice choice : model.choices(state)) {
      const std::string_view name = model.action_name(choice);
      out << fmt::format("\taction {} [{}]\n", is_drn_word(name) ? name : no_label,
                         numbers[model.exact_rows().rewards[choice]]);
      for (const auto [next, probability] : model.exact_rows().row(choice)) {
        out << fmt::format("\t\t{} : {}\n", next, numbers[probability]);
      }
    }
  }
  return notes;
}

}  // namespace exactmdp
