#include "exactmdp/model/policy.hpp"

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/mixture.hpp"

namespace exactmdp {
namespace {

[[noreturn]] void refuse(const Model& model, State state, std::string_view cause) {
  throw InputError(fmt::format("the policy at state {} {}", quote(model.state_name(state)), cause));
}

void require_size(std::size_t given, std::size_t needed) {
  if (given != needed) {
    throw InputError(
        fmt::format("the policy has {} entries, and the model needs {}", given, needed));
  }
}

}  // namespace

StochasticPolicy<Rational> as_stochastic_step(const Model& model, const StepPolicy& policy) {
  const std::shared_ptr<const Rows> rows = rows_of(model, policy);
  StochasticPolicy<Rational> exact{std::vector<Rational>(model.choice_count())};
  for (const auto& [choice, share] : look_up(rows->exact->entries, rows->exact->numbers))
    exact.probability[choice] = share;
  return exact;
}

bool may_take(const StepPolicy& policy, State state, Choice choice) {
  if (const Policy* sure = std::get_if<Policy>(&policy)) return (*sure)[state] == choice;
  if (const auto* exact = std::get_if<StochasticPolicy<Rational>>(&policy))
    return exact->probability[choice].sign() > 0;
  return std::get<StochasticPolicy<double>>(policy).probability[choice] > 0;
}

Policy first_taken(const Model& model, const StepPolicy& policy) {
  if (const Policy* sure = std::get_if<Policy>(&policy)) return *sure;
  Policy first = first_choices(model);
  for (const State state : model.states()) {
    while (!may_take(policy, state, first[state])) ++first[state];
  }
  return first;
}

StochasticPolicy<Rational> uniform_policy(const Model& model) {
  StochasticPolicy<Rational> policy;
  for (const State state : model.states()) {
    const std::size_t count = model.choices(state).size();
    policy.probability.insert(policy.probability.end(), count, fraction(1, count));
  }
  return policy;
}

void require_fits(const Model& model, const Policy& policy) {
  require_size(policy.size(), model.state_count());
  for (const State state : model.states()) {
    const auto choices = model.choices(state);
    if (policy[state] < choices.front() || policy[state] > choices.back()) {
      refuse(model, state, "takes a choice of another state");
    }
  }
}

void require_fits(const Model& model, const StochasticPolicy<Rational>& policy) {
  require_size(policy.probability.size(), model.choice_count());
  for (const State state : model.states()) {
    Rational sum;
    for (const Choice choice : model.choices(state)) {
      if (policy.probability[choice] < 0) refuse(model, state, "has a negative probability");
      sum += policy.probability[choice];
    }
    if (sum != 1) refuse(model, state, "has probabilities that do not sum to 1");
  }
}

void require_fits(const Model& model, const StepPolicy& policy) {
  if (const Policy* sure = std::get_if<Policy>(&policy)) return require_fits(model, *sure);
  rows_of(model, policy);
}

}  // namespace exactmdp
