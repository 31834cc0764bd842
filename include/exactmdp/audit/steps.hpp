/// \file
/// Audits one step of a solver, given as a function on plain vectors. See \ref audit_steps.
///
/// | Step | Gets, after the Model | Returns |
/// |---|---|---|
/// | `backup` | `values` | a range of numbers |
/// | `greedy` | `values` | a range of positions |
/// | `evaluation` | `policy` | a range of numbers |
/// | `improvement` | `policy` | a range of positions |
/// | `stopping` | `values`, `next_values`, `epsilon` | a `bool` |
///
/// Values are a `std::vector` of `double`, or of `float` if the function takes only that. A policy
/// is a `std::vector<std::size_t>` with the position of each state's action. Both have an entry for
/// the hidden end.
#pragma once

#include <concepts>
#include <ranges>
#include <type_traits>
#include <vector>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/audit/audit.hpp"

namespace exactmdp {
namespace detail {

/// The numbers as the step takes them, whichever way the caller's environment rounds.
template <class Float>
std::vector<Float> floats_for_step(const std::vector<Rational>& numbers) {
  const DefaultFloatEnvironment environment;
  std::vector<Float> floats;
  floats.reserve(numbers.size());
  for (const Rational& x : numbers) floats.push_back(static_cast<Float>(nearest<double>(x)));
  return floats;
}

/// Calls a step with the inputs that are posed.
template <Step step, class Float>
auto call_step(const auto& function, const PosedModel& posed) {
  const StepInputs& inputs = posed.inputs.value();
  const std::vector<Float> values = floats_for_step<Float>(inputs.values);
  if constexpr (step == Step::evaluation || step == Step::improvement) {
    const std::vector<std::size_t> policy = positions_of(posed.model, inputs.policy);
    return function(posed.model, policy);
  } else if constexpr (step == Step::stopping) {
    const std::vector<Float> next_values = floats_for_step<Float>(inputs.next_values);
    const Float epsilon = floats_for_step<Float>({inputs.epsilon}).front();
    return function(posed.model, values, next_values, epsilon);
  } else {
    return function(posed.model, values);
  }
}

template <Step step, class Function>
constexpr bool takes_only_floats() {
  using Doubles = const std::vector<double>&;
  if constexpr (step == Step::evaluation || step == Step::improvement) {
    return false;
  } else if constexpr (step == Step::stopping) {
    return !std::invocable<const Function&, const Model&, Doubles, Doubles, const double&>;
  } else {
    return !std::invocable<const Function&, const Model&, Doubles>;
  }
}

template <class Result>
concept RangeOfFloats = std::same_as<std::ranges::range_value_t<Result>, float>;

}  // namespace detail

/// Audits a function as this step. One that takes or returns `float` is audited in single
/// precision, whatever the options say. Otherwise it is as audit().
template <Step step, class Function>
AuditReport audit_step(const Function& function, AuditOptions options = {}) {
  constexpr bool takes_floats = detail::takes_only_floats<step, Function>();
  const auto call = [&](const PosedModel& posed) {
    return detail::call_step<step, std::conditional_t<takes_floats, float, double>>(function,
                                                                                    posed);
  };
  options.step = step;
  if (takes_floats || detail::RangeOfFloats<std::invoke_result_t<decltype(call), PosedModel>>)
    options.precision = Precision::float32;
  const auto reply = [&](const PosedModel& posed) -> SolverReply {
    if constexpr (step == Step::stopping) {
      return {.answer = {}, .stop = call(posed)};
    } else if constexpr (step == Step::backup || step == Step::evaluation) {
      return {.answer = values_answer(posed.model, call(posed)), .stop = {}};
    } else {
      return {.answer = policy_answer(posed.model, call(posed)), .stop = {}};
    }
  };
  return audit_posed(reply, options);
}

}  // namespace exactmdp
