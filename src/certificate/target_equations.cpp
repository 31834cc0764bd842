#include "exactmdp/certificate/detail/target_equations.hpp"

#include "exactmdp/certificate/detail/backup.hpp"

namespace exactmdp {
namespace {

/// The sign of Q(s, a) - V(s), for a finite V(s) and values that are never `-inf`.
int sign_of_step(const TargetEquations& question, State state, Choice choice,
                 const std::vector<Extended>& values) {
  const Model& model = question.model;
  if (model.doubles().any_successor(choice, [&](State next) { return !values[next].is_finite(); }))
    return 1;
  return ExactBackup(model, 1, question.wants_reward())
      .advantage(state, choice, entries_of(values))
      .sign();
}

}  // namespace

TargetEquations::TargetEquations(const Model& asked_model, const Target& asked_target)
    : model(asked_model),
      target(asked_target),
      graph(model),
      outside(graph.choices_where([&](State state, Choice) { return !target.states[state]; })) {}

std::optional<std::vector<Choice>> attaining_choices(const TargetEquations& question, State state,
                                                     const std::vector<Extended>& values) {
  std::vector<Choice> attaining;
  for (const Choice choice : question.model.choices(state)) {
    const int sign = question.outside[choice] ? sign_of_step(question, state, choice, values) : 0;
    if (sign == (question.maximises() ? 1 : -1)) return std::nullopt;
    if (sign == 0) attaining.push_back(choice);
  }
  return attaining;
}

}  // namespace exactmdp
