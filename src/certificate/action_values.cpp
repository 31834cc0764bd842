#include "exactmdp/certificate/detail/action_values.hpp"

#include <algorithm>
#include <utility>

#include "certificate/checkers.hpp"
#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/model_slices.hpp"

namespace exactmdp {
namespace {

/// No file states it. An episode that ends has missed the target.
Extended worth_of_the_end(const Question& question) {
  return question.target && question.pays_rewards() ? Extended::infinity() : Extended();
}

/// `back_up(choice)` serves where no successor is infinite.
template <class Vector>
Vector by_choice(const Model& model, const Question& question, const Vector& ahead,
                 const auto& is_infinite, const auto& back_up) {
  const std::vector<bool> is_final = final_states(model, question);
  const bool has_infinity = std::ranges::any_of(ahead, is_infinite);
  const auto value_of = [&](Choice choice) -> Vector::value_type {
    if (!has_infinity) return back_up(choice);
    for (const State next : model.doubles().successors(choice)) {
      if (is_infinite(ahead[next])) return ahead[next];
    }
    return back_up(choice);
  };
  Vector q(model.choice_count());
  state_slices(model).for_each([&](Slice slice) {
    for (const State state : slice.each()) {
      for (const Choice choice : model.choices(state))
        q[choice] = is_final[state] ? ahead[state] : value_of(choice);
    }
  });
  return q;
}

}  // namespace

std::vector<Extended> action_values(const Model& model, const Question& question,
                                    const Rational& discount, std::vector<Extended> ahead,
                                    const LaurentTerms* terms) {
  if (model.shape().has_end_state) ahead.back() = worth_of_the_end(question);
  const ExactBackup backup(model, discount, question.pays_rewards());
  const ExactBackup mean(model, 1, false);
  const auto is_infinite = [&](const Extended& x) { return terms == nullptr && !x.is_finite(); };
  return by_choice(model, question, ahead, is_infinite, [&](Choice choice) -> Extended {
    if (terms == nullptr) return backup(choice, entries_of(ahead)).value();
    const int gain_sign = mean(choice, entries_of(terms->gain)).sign();
    if (gain_sign != 0) return Extended::infinity(gain_sign);
    return backup(choice, entries_of(terms->bias)).value();
  });
}

Balls enclosed_action_values(const Model& model, const Question& question, const Rational& discount,
                             Balls ahead) {
  if (model.shape().has_end_state) ahead.back() = Ball::around(worth_of_the_end(question));
  const EnclosedValues x{std::move(ahead)};
  return by_choice(
      model, question, x.balls, [](Ball value) { return value.is_no_real_number(); },
      EnclosedBackup(model, Discounting(discount), question.pays_rewards(), x));
}

Objection check_q_values(const Check& check, const PackedValues& ahead, const LaurentTerms* terms,
                         const Rational& uncertainty) {
  const auto& [model, question, solution, filter] = check;
  const Rational room = solution.q_error_bound - uncertainty;
  const auto first_choice_where = [&](const auto& is_wrong) -> Objection {
    for (const State state : check.model.visible_states()) {
      for (const Choice choice : check.model.choices(state)) {
        if (check.model.is_terminal(state) || !is_wrong(choice)) continue;
        return Rejection{state, "the Q-value of action " + quote(check.model.action_name(choice)) +
                                    " does not follow from the values"};
      }
    }
    return std::nullopt;
  };
  const PackedValues& stated = *solution.q_values;
  if (filter == Filter::enclosures && terms == nullptr && room > 0) {
    const Balls known =
        enclosed_action_values(model, question, model.discount(), ahead.enclosures());
    const Balls given = stated.enclosures();
    const double most = Ball::around(room).lower();
    if (!first_choice_where([&](Choice c) { return distance(given[c], known[c]).upper() > most; }))
      return std::nullopt;
  }
  const std::vector<Extended> known =
      action_values(model, question, model.discount(), ahead, terms);
  return first_choice_where([&](Choice c) { return magnitude(stated[c] - known[c]) > room; });
}

}  // namespace exactmdp
