#include "exactmdp/generators/models.hpp"

#include <ostream>

#include "exactmdp/dp/policy_iteration.hpp"
#include "exactmdp/formats/detail/tables.hpp"
#include "exactmdp/generators/shrink.hpp"

namespace exactmdp {
namespace {

/// Draws from RapidCheck's stream of random bits. Parts that RapidCheck drew and shrank one by one
/// would stop fitting each other, so a draft is drawn whole and shrunk whole.
class Dice {
 public:
  explicit Dice(const rc::Random& random) : random_(random) {}

  unsigned below(std::size_t count) { return static_cast<unsigned>(random_.next() % count); }
  int between(int low, int high) { return low + static_cast<int>(below(high - low + 1)); }
  bool one_in(unsigned count) { return below(count) == 0; }
  int sign() { return one_in(2) ? 1 : -1; }

 private:
  rc::Random random_;
};

Rational draw_number(Dice& dice, int largest_exponent) {
  switch (dice.below(8)) {
    case 0:
      return dice.sign() * power(10, dice.between(-largest_exponent, largest_exponent));
    case 1:
      return fraction(dice.between(-100, 100), 10);
    case 2:
      return fraction(dice.between(-20, 20), 4);
    default:
      return dice.between(-3, 3);
  }
}

/// Draws one draft. Its style is drawn first, so that extreme models are common.
class DraftDrawer {
 public:
  DraftDrawer(const ModelFamily& family, const rc::Random& random)
      : family_(family),
        dice_(random),
        state_count_(draw_count(family.max_states)),
        action_count_(draw_count(family.max_actions)),
        deterministic_(dice_.one_in(4)),
        episodic_(family.terminal_states && dice_.one_in(2)) {}

  ModelDraft draw() {
    ModelDraft draft{.discount = family_.discounts[dice_.below(family_.discounts.size())]};
    draft.objective = family_.objective.value_or(dice_.one_in(3) ? Objective::min : Objective::max);
    for (State state = 0; state < state_count_; ++state) draft.states.push_back(draw_state(state));
    if (dice_.one_in(3)) plant_tie(draft);
    return draft;
  }

 private:
  /// From 1 to `most`, favouring the larger counts: shrinking supplies the small ones.
  unsigned draw_count(unsigned most) {
    const unsigned first = dice_.below(most);
    return 1 + std::max(first, dice_.below(most));
  }

  DraftState draw_state(State state) {
    DraftState drawn{.id = state};
    if (episodic_ && state > 0 && dice_.one_in(4)) return drawn;
    const bool absorbing = dice_.one_in(8);
    const unsigned count = family_.uneven_actions ? draw_count(family_.max_actions) : action_count_;
    for (unsigned id = 0; id < count; ++id) {
      drawn.actions.push_back(
          {.id = id,
           .reward = draw_number(dice_, family_.largest_exponent),
           .outcomes = absorbing ? std::vector<Successor>{{state, 1}} : draw_row()});
    }
    return drawn;
  }

  State draw_successor() {
    return episodic_ && dice_.one_in(8) ? end_of_episode : dice_.below(state_count_);
  }

  std::vector<Successor> draw_row() {
    if (deterministic_ || dice_.one_in(3)) return {{draw_successor(), 1}};
    const bool dense = dice_.one_in(3);
    const unsigned count = dense ? state_count_ : 2 + dice_.below(2);
    std::vector<Successor> row;
    for (const Rational& probability : draw_distribution(count)) {
      row.push_back({dense ? static_cast<State>(row.size()) : draw_successor(), probability});
    }
    return row;
  }

  /// `count` positive multiples of a common fraction that sum to 1.
  std::vector<Rational> draw_distribution(unsigned count) {
    unsigned total = family_.decimal_probabilities ? 10 : count + dice_.below(8);
    if (dice_.one_in(8)) total = 1000;
    while (total < count) total *= 10;
    std::vector<Rational> distribution;
    unsigned rest = total;
    for (unsigned later = count - 1; later > 0; --later) {
      const unsigned share = dice_.one_in(4) ? 1 : 1 + dice_.below(rest - later);
      distribution.push_back(fraction(share, total));
      rest -= share;
    }
    distribution.push_back(fraction(rest, total));
    return distribution;
  }

  /// Makes one action as good as an optimal one, or better or worse by a hair. Copying the optimal
  /// action keeps numbers short; changing the reward alone ties two actions that differ.
  void plant_tie(ModelDraft& draft) {
    const State state = dice_.below(state_count_);
    std::vector<DraftAction>& actions = draft.states[state].actions;
    if (actions.size() < 2) return;
    const Model model = to_model(draft).with_discount(min(draft.discount, fraction(9999, 10000)));
    const RunResult<Rational> optimum = policy_iteration(model);
    const Choice first = model.choices(state).front();
    const std::size_t best = optimum.policy[state] - first;
    const auto rival =
        static_cast<Choice>((best + 1 + dice_.below(actions.size() - 1)) % actions.size());

    if (family_.decimal_probabilities || draft.discount == 1 || dice_.one_in(2)) {
      actions[rival].outcomes = actions[best].outcomes;
      actions[rival].reward = actions[best].reward;
    } else {
      actions[rival].reward +=
          optimum.values[state] - q_value(model, first + rival, optimum.values);
    }
    if (dice_.one_in(2)) {
      actions[rival].reward += dice_.sign() * power(10, -family_.largest_exponent);
    }
  }

  const ModelFamily& family_;
  Dice dice_;
  unsigned state_count_;
  unsigned action_count_;  // Of every state, unless the family has uneven actions.
  bool deterministic_;
  bool episodic_;
};

/// A generator that draws a whole value and shrinks it by `simpler`.
template <class Value>
rc::Gen<Value> drawn_whole(const auto& draw, const auto& simpler) {
  return [=](const rc::Random& random, int /*size*/) {
    return rc::shrinkable::shrinkRecur(
        draw(random), [=](const Value& value) { return rc::seq::fromContainer(simpler(value)); });
  };
}

}  // namespace

rc::Gen<Rational> hostile_numbers(int largest_exponent) {
  const auto draw = [=](const rc::Random& random) {
    Dice dice(random);
    return draw_number(dice, largest_exponent);
  };
  return drawn_whole<Rational>(draw, &simpler_numbers);
}

rc::Gen<ModelDraft> model_drafts(const ModelFamily& family) {
  return drawn_whole<ModelDraft>(
      [=](const rc::Random& random) { return DraftDrawer(family, random).draw(); },
      [=](const ModelDraft& draft) { return simpler_drafts(draft, family); });
}

std::ostream& operator<<(std::ostream& out, const ModelDraft& draft) {
  return out << model_table(to_model(draft));
}

}  // namespace exactmdp
