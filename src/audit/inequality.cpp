#include "audit/inequality.hpp"

#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/number/scalar.hpp"

namespace exactmdp {
namespace {

StateSet judged_states_of(const PosedModel& posed) {
  const Model& model = posed.model;
  StateSet judged(model.state_count(), posed.states == JudgedStates::all);
  if (posed.states == JudgedStates::all) return judged;
  std::vector<State> starts;
  for (const Successor& start : model.starts()) {
    starts.push_back(start.next);
    judged[start.next] = true;
  }
  if (posed.states == JudgedStates::start) return judged;
  return ChoiceGraph(model).reachable_from(starts, ChoiceSet(model.choice_count(), true));
}

}  // namespace

double Inequality::closeness() const {
  return left.is_finite() && limit > 0 ? nearest<double>(left.finite() / limit) : 0;
}

Inequality at_worst_state(const PosedModel& posed, std::string left_name, std::string limit_name,
                          const std::function<Sides(State)>& sides_at) {
  const StateSet judged = judged_states_of(posed);
  Inequality worst{std::move(left_name), std::move(limit_name), 0, Extended::infinity(-1)};
  for (const State state : posed.model.visible_states()) {
    if (!judged[state]) continue;
    Sides sides = sides_at(state);
    if (sides.left - sides.limit <= worst.left - worst.limit) continue;
    worst.state = state;
    worst.left = std::move(sides.left);
    worst.limit = std::move(sides.limit);
  }
  return worst;
}

std::string in_words(const Inequality& broken, const Model& model) {
  unsigned digits = 6;
  const auto text = [&](const Extended& x) { return value_text(x, digits); };
  while (digits < 96 && text(broken.left) == text(broken.limit)) digits *= 2;
  return fmt::format("{} <= {} fails at state {}: {} > {}", broken.left_name, broken.limit_name,
                     quote(model.state_name(broken.state)), text(broken.left), text(broken.limit));
}

std::string value_text(const GivenValue& value, unsigned digits) {
  if (!value) return "nan";
  return value->is_finite() ? to_decimal(value->finite(), digits) : to_text(*value);
}

Extended distance_to(const GivenValue& given, const Rational& right) {
  return given ? magnitude(*given - right) : Extended::infinity();
}

}  // namespace exactmdp
