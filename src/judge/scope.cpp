#include "judge/scope.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"

namespace exactmdp {
namespace {

std::vector<State> members_of(const StateSet& set) {
  std::vector<State> members;
  for (const State state : std::views::iota(std::size_t{0}, set.size())) {
    if (set[state]) members.push_back(state);
  }
  return members;
}

bool holds(const std::vector<bool>& set, std::size_t member) {
  return member < set.size() && set[member];
}

void require_shape(const Model& model, const Question& question, const Answer& answer) {
  if (!answer.values && !answer.policy && answer.policies.empty() && !answer.q_values) {
    throw InputError("the answer has neither values nor a policy nor Q-values");
  }
  const auto require_each_state = [&](const GivenValues& values) {
    if (values.size() == model.visible_state_count()) return;
    throw InputError(fmt::format("the answer has {} values, and the model has {} states",
                                 values.size(), model.visible_state_count()));
  };
  if (answer.values) require_each_state(*answer.values);
  std::ranges::for_each(answer.later_values, require_each_state);
  if (answer.later_values.size() > (answer.values ? question.horizon.value_or(0) : 0))
    throw InputError(
        "the values of later steps need those of the first, and a horizon that holds them");
  if (answer.q_values && answer.q_values->size() != model.choice_count()) {
    throw InputError(fmt::format("the answer has {} Q-values, and the model has {} choices",
                                 answer.q_values->size(), model.choice_count()));
  }
  if (answer.policy_undefined_at >= model.visible_state_count()) {
    throw InputError("the policy is undefined at a state that the model lacks");
  }
  if (answer.policy) require_fits(model, *answer.policy);
  if (answer.policies.empty()) return;
  require_fits(model, question, answer.policies);
  if (answer.policy && *answer.policy != as_stochastic_step(model, answer.policies.front())) {
    throw InputError("the answer's policy is not the first of its policies");
  }
}

/// What is judged besides the policies' own value from the first step.
struct FurtherStarts {
  std::size_t later_steps = 0;    ///< Play may also start at these.
  bool after_any_action = false;  ///< The first action may be any, as for Q-values.
};

/// By step, or once for all steps: the states in which the policies may act after a start in `from`.
std::vector<StateSet> states_played(const Model& model, const Question& question,
                                    const PolicySequence& policies, const StateSet& from,
                                    FurtherStarts further = {}) {
  const StateSet is_final = final_states(model, question);
  std::vector<StateSet> played(policies.size(), StateSet(model.state_count()));
  const std::vector<State> starts = members_of(from);
  std::vector<State> current = starts;
  // With one policy for all steps, a state is followed only when it is first reached.
  for (std::uint64_t step = 0; !current.empty() && step != question.horizon; ++step) {
    const std::size_t index = policies.size() == 1 ? 0 : step;
    const bool takes_any = step == 0 && further.after_any_action;
    for (const State state : std::exchange(current, {})) {
      if (is_final[state] || played[index][state]) continue;
      played[index][state] = true;
      for (const Choice choice : model.choices(state)) {
        if (!takes_any && !may_take(policies[index], state, choice)) continue;
        for (const State next : model.doubles().successors(choice)) current.push_back(next);
      }
    }
    if (step < further.later_steps) current.insert(current.end(), starts.begin(), starts.end());
  }
  return played;
}

/// A state in which the policies may act, and for which they have no entry.
std::optional<State> first_omission(const std::vector<StateSet>& played,
                                    const std::vector<StateSet>& omitted) {
  for (std::size_t step = 0; step < std::min(played.size(), omitted.size()); ++step) {
    for (const State state : members_of(omitted[step])) {
      if (holds(played[step], state)) return state;
    }
  }
  return std::nullopt;
}

/// Readies an answer whose numbers are held against those of its own policy.
void fit_to_own_policy(const Model& model, Answer& answer) {
  if ((!answer.policy && answer.policies.empty()) || (!answer.values && !answer.q_values))
    throw InputError(spelt_flag("of-policy") + " needs a policy, and values or Q-values to judge");
  if (answer.policy_undefined_at) {
    throw InputError("the policy has no values, as its probabilities at state " +
                     quote(model.state_name(*answer.policy_undefined_at)) + " are NaN or infinite");
  }
  answer.notes.emplace_back("The right values are those of the given policy, which was not judged");
  if (std::exchange(answer.policy_loss_bound, std::nullopt))
    answer.notes.emplace_back("Nor was the claimed policy_loss_bound");
}

/// Throws InputError if the policy lacks an action that it needs. It stays undefined only where it is played.
void require_played_actions(const Trial& trial, Answer& answer) {
  if (answer.omitted.actions.empty() && answer.omitted.undefined_actions.empty()) return;
  const std::vector<StateSet> played =
      states_played(trial.model, trial.question, answer.played(), trial.judged,
                    {answer.later_values.size(), trial.options.of_policy && answer.q_values});
  if (!answer.omitted.undefined_actions.empty()) {
    answer.policy_undefined_at = first_omission(played, answer.omitted.undefined_actions);
    if (answer.policy_undefined_at) return;
  }
  if (const std::optional<State> state = first_omission(played, answer.omitted.actions))
    throw InputError("the policy has no action for state " + quote(trial.model.state_name(*state)));
}

}  // namespace

JudgedStates parse_judged_states(std::string_view name) {
  if (name == "all") return JudgedStates::all;
  if (name == "reachable") return JudgedStates::reachable;
  if (name == "start") return JudgedStates::start;
  throw InputError(quote(name) + " names no states to judge: those are all, reachable and start");
}

StateSet states_that_matter(const Model& model, const Question& question, const StateSet& judged) {
  if (std::all_of(judged.begin(), judged.begin() + model.visible_state_count(), std::identity()))
    return StateSet(model.state_count(), true);
  const StateSet is_final = final_states(model, question);
  const ChoiceGraph graph(model);
  return graph.reachable_from(members_of(judged), graph.choices_where([&](State state, Choice) {
    return !is_final[state];
  }));
}

StateSet judged_states(const Model& model, const Question& question, JudgedStates which) {
  StateSet judged(model.state_count());
  if (which == JudgedStates::all) {
    std::fill_n(judged.begin(), model.visible_state_count(), true);
    return judged;
  }
  if (model.starts().empty()) {
    throw InputError(
        "the states to judge depend on where episodes start, and the model does not say: give " +
        spelt_option("start"));
  }
  for (const Successor& start : model.starts()) judged[start.next] = true;
  if (which == JudgedStates::start) return judged;
  const StateSet is_final = final_states(model, question);
  const StateSet reached = states_that_matter(model, question, judged);
  for (const State state : model.states()) {
    if (reached[state] && !is_final[state]) judged[state] = true;
  }
  return judged;
}

std::optional<PolicySequence> greedy_policy_of(const Trial& trial) {
  if (trial.question.horizon || trial.question.temperature) return std::nullopt;
  const Model& model = trial.model;
  const GivenValues& q = *trial.answer.q_values;
  const std::vector<double> near = q.nearest_doubles();
  const auto is_more = [&](Choice a, Choice b) {
    return near[a] == near[b] ? a != b && q.at(a) > q.at(b) : near[a] > near[b];
  };
  Policy policy = first_choices(model);
  StateSet unknown(model.state_count());
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      if (std::isnan(near[choice]) || holds(trial.answer.omitted.q_values, choice))
        unknown[state] = true;
      if (model.objective() == Objective::max ? is_more(choice, policy[state])
                                              : is_more(policy[state], choice))
        policy[state] = choice;
    }
  }
  PolicySequence policies{std::move(policy)};
  if (has_any(unknown) &&
      first_omission(states_played(model, trial.question, policies, trial.judged), {unknown}))
    return std::nullopt;
  return policies;
}

Answer fitted(const Trial& trial) {
  const Model& model = trial.model;
  const Question& question = trial.question;
  const StateSet& judged = trial.judged;
  Answer answer = trial.answer;
  require_shape(model, question, answer);
  const StateSet is_final = final_states(model, question);
  const bool omits = !answer.omitted.values.empty() || !answer.omitted.q_values.empty();
  for (const State state : omits ? members_of(judged) : std::vector<State>()) {
    const auto name = [&] { return quote(model.state_name(state)); };
    if (answer.values && holds(answer.omitted.values, state)) {
      throw InputError("there is no value for state " + name());
    }
    for (const Choice choice : model.choices(state)) {
      if (!answer.q_values || is_final[state] || !holds(answer.omitted.q_values, choice)) continue;
      throw InputError("there is no Q-value for state " + name() + ", action " +
                       quote(model.action_name(choice)));
    }
  }
  if (answer.error_bound && !answer.values)
    answer.notes.emplace_back(
        "The claimed error_bound was not judged, as the answer has no values");
  if (answer.policy_loss_bound && !answer.policy && answer.policies.empty())
    answer.notes.emplace_back(
        "The claimed policy_loss_bound was not judged, as the answer has no policy");
  const auto acts = [&](State state) { return !is_final[state]; };
  if (answer.q_values && (answer.values || answer.policy || !answer.policies.empty()) &&
      std::ranges::none_of(members_of(judged), acts)) {
    answer.q_values.reset();
    answer.notes.emplace_back(
        "The Q-values were not judged, as no action is taken in those states");
  }
  if (!answer.later_values.empty()) {
    answer.notes.push_back(
        fmt::format("The values of steps 0 to {} were judged, in the order of play",
                    answer.later_values.size()));
  }
  require_played_actions(trial, answer);
  if (trial.options.of_policy) fit_to_own_policy(model, answer);
  return answer;
}

}  // namespace exactmdp
