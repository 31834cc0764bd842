#include <algorithm>
#include <unordered_map>

#include "exactmdp/formats/detail/answer_builder.hpp"
#include "exactmdp/formats/files.hpp"
#include "formats/answers/other_forms.hpp"
#include "formats/text_lines.hpp"

namespace exactmdp {
namespace {

class StrategyReader {
 public:
  StrategyReader(const Model& model, const AnswerOptions& options,
                 const std::filesystem::path& model_path)
      : model_(model),
        answer_(model, options),
        horizon_(options.question.horizon),
        state_file_(unpacked_name(model_path).replace_extension(".sta")) {
    std::error_code ignored;
    if (model_path.empty() || !exists(state_file_, ignored)) state_file_.clear();
  }

  Answer read(std::istream& in) && {
    for (TextLines lines(in, "#"); lines.next();)
      lines.parse([&](std::string_view text) { read_line(text, lines.number()); });
    std::ranges::stable_sort(decisions_, {}, &Decision::place);
    if (const auto twice = std::ranges::adjacent_find(decisions_, {}, &Decision::place);
        twice != decisions_.end())
      refuse_line(twice[1].line, "the state has an action on line {} already", twice->line);
    std::uint64_t steps = 0;
    for (const Decision& decision : decisions_) {
      const auto [step, state] = decision.place;
      if (step > steps) refuse_line(decision.line, "step {} has no line", steps);
      if (step == steps) has_steps_ == true ? answer_.expect_step() : answer_.expect_policy();
      steps = step + 1;
      if (answer_.needs_action(state))
        answer_.set_actions(state, {{{model_.action_name(decision.choice)}}});
    }
    Answer answer = std::move(answer_).build();
    if (took_values_for_numbers_) {
      answer.notes.emplace_back(
          "There is no .sta file beside the model, so each (n) was read as state n");
    }
    return answer;
  }

 private:
  struct Decision {
    std::pair<std::uint64_t, State> place;  // The step and the state.
    Choice choice;
    Place line;
  };

  void read_line(std::string_view text, Place line) {
    if (decisions_.size() > most_entries(model_, horizon_.value_or(0)))
      refuse<MisfitError>("there are far more lines than the model has use for");
    const std::optional<std::string_view> place = take_until(text, '=');
    if (!place) refuse(R"(a line of PRISM's strategy must read "state=action")");
    const std::size_t comma = place->find(',', place->starts_with('(') ? place->find(')') : 0);
    const bool has_step = comma != place->npos;
    if (std::exchange(has_steps_, has_step) == !has_step) refuse("only some lines have a step");
    if (has_step && !horizon_) {
      refuse<MisfitError>("a strategy with memory is read only where that counts the steps of a {}",
                          spelt_option("horizon"));
    }
    const std::uint64_t step =
        has_step ? parse_index(place->substr(comma + 1), "the step", *horizon_) : 0;
    const State state = state_of(place->substr(0, comma));
    decisions_.push_back(
        {{step, state}, answer_.needs_action(state) ? choice_of(state, text) : 0, line});
  }

  State state_of(std::string_view text) {
    if (!text.starts_with('(') || !text.ends_with(')')) return answer_.names().state(text);
    if (state_file_.empty()) {
      // PRISM gives a model that it imports without states one variable, which holds their numbers.
      const std::string_view number = text.substr(1, text.size() - 2);
      if (!as_count(number)) {
        refuse(
            "the state {} is given by its variables: put the model's .sta file beside the model, "
            R"(or export with "-exportstrat FILE:states=false")",
            quote(text));
      }
      took_values_for_numbers_ = true;
      return answer_.names().state(number);
    }
    if (states_.empty()) read_file(state_file_, [this](std::istream& in) { read_states(in); });
    const auto found = states_.find(std::string(text));
    if (found == states_.end())
      refuse<MisfitError>("{} has no state {}", printable(state_file_.string()), quote(text));
    return found->second;
  }

  /// Reads the variables' names, and then lines such as `7:(2,false)`.
  void read_states(std::istream& in) {
    TextLines lines(in, "#");
    for (lines.next(); lines.next();) {
      lines.parse([&](std::string_view text) {
        const std::optional<std::string_view> number = take_until(text, ':');
        if (!number) refuse(R"x(a line must read "state:(values)")x");
        if (answer_.names().state(*number) != states_.size() ||
            !states_.emplace(text, states_.size()).second)
          refuse("the states must be listed once each, in rising order");
      });
    }
    require_claimed("the model's count of states", model_.visible_state_count(), states_.size());
  }

  /// The action is a label, which is empty for a choice without one, or under `type=indices` a position.
  Choice choice_of(State state, std::string_view action) {
    const auto choices = model_.choices(state);
    if (const auto position = as_count(action); position && *position < choices.size()) {
      const Choice choice = choices.front() + static_cast<Choice>(*position);
      if (!as_count(model_.action_name(choice))) return choice;
    }
    const std::vector<Choice> labelled = choices_labelled(model_, state, action);
    if (labelled.size() > 1) {
      refuse(
          R"({} choices of the state have the label {}: export with "-exportstrat FILE:type=indices")",
          labelled.size(), quote(action));
    }
    return labelled.empty() ? answer_.names().choice(state, action) : labelled.front();
  }

  const Model& model_;
  AnswerBuilder answer_;
  std::optional<std::uint64_t> horizon_;
  std::filesystem::path state_file_;               // Empty if there is none.
  std::unordered_map<std::string, State> states_;  // By the values of their variables.
  std::vector<Decision> decisions_;
  std::optional<bool> has_steps_;  // The first line decides.
  bool took_values_for_numbers_ = false;
};

}  // namespace

std::vector<Choice> choices_labelled(const Model& model, State state, std::string_view label) {
  std::vector<Choice> labelled;
  for (const Choice choice : model.choices(state)) {
    const std::string& name = model.action_name(choice);
    const Choice position = choice - model.choices(state).front();
    if (name == label || name == fmt::format("{}{}{}", label, label.empty() ? "" : "#", position))
      labelled.push_back(choice);
  }
  return labelled;
}

Answer read_prism_strategy(std::istream& in, const Model& model, const AnswerOptions& options,
                           const std::filesystem::path& model_path) {
  return StrategyReader(model, options, model_path).read(in);
}

}  // namespace exactmdp
