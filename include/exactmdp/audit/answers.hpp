/// \file
/// Answers from the plain vectors that solvers return.
#pragma once

#include <cstdint>
#include <ranges>
#include <type_traits>
#include <vector>

#include "exactmdp/errors.hpp"
#include "exactmdp/judge/answer.hpp"
#include "exactmdp/model/model.hpp"
#include "exactmdp/number/scalar.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {

/// Values as an answer: one for each visible state, and perhaps one for the hidden end.
/// Throws InputError on any other number of them.
Answer answer_of_given_values(const Model& model, std::vector<GivenValue> values);

/// The policy that takes the action at the given position, from 0, in each state. It needs as many
/// entries as values do, and ignores those at terminal states. Throws InputError if it does not fit.
Policy policy_of_positions(const Model& model, const std::vector<std::int64_t>& positions);

/// For each state, the hidden end included, the position of the policy's action.
std::vector<std::size_t> positions_of(const Model& model, const Policy& policy);

/// An answer with values alone, which may be floats, Rational or Extended.
/// A `float` or a `double` means its own shortest decimal.
template <std::ranges::range Numbers>
Answer values_answer(const Model& model, const Numbers& values) {
  const DefaultFloatEnvironment environment;
  std::vector<GivenValue> given;
  for (const auto& value : values) {
    using Number = std::ranges::range_value_t<Numbers>;
    if constexpr (std::is_same_v<Number, float>) {
      given.push_back(given_value(static_cast<float>(value)));
    } else if constexpr (std::is_floating_point_v<Number>) {
      given.push_back(given_value(static_cast<double>(value)));
    } else {
      given.emplace_back(Extended(value));
    }
  }
  return answer_of_given_values(model, std::move(given));
}

/// An answer with a policy alone: for each state, the position of its action, from 0.
template <std::ranges::range Positions>
Answer policy_answer(const Model& model, const Positions& actions) {
  std::vector<std::int64_t> positions;
  for (const auto& action : actions) {
    if constexpr (std::is_floating_point_v<std::ranges::range_value_t<Positions>>) {
      if (action != std::trunc(action) || std::abs(action) > 0x1p62) {
        throw InputError("the position of an action must be a whole number");
      }
    }
    positions.push_back(static_cast<std::int64_t>(action));
  }
  Answer answer{.policy = as_stochastic(model, policy_of_positions(model, positions))};
  note_state_order(answer, model);
  return answer;
}

/// An answer with both.
template <std::ranges::range Numbers, std::ranges::range Positions>
Answer full_answer(const Model& model, const Numbers& values, const Positions& actions) {
  Answer answer = values_answer(model, values);
  answer.policy = policy_answer(model, actions).policy;
  return answer;
}

}  // namespace exactmdp
