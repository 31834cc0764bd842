#include "book/variation.hpp"

#include <algorithm>
#include <utility>

#include "exactmdp/generators/search.hpp"
#include "exactmdp/generators/shrink.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp::book {
namespace {

/// The least id that none of the states or actions has.
unsigned unused_id(const auto& items) {
  unsigned id = 0;
  while (std::ranges::any_of(items, [&](const auto& item) { return item.id == id; })) ++id;
  return id;
}

/// One random change to a sample. Each kind says whether it found something to change. No
/// expression draws twice in an order that C++ leaves open, so a seed replays with any compiler.
class Variation {
 public:
  Variation(Sample& sample, const Draws& draws, const ModelFamily& family, rc::Random& random)
      : sample_(sample), draft_(sample.draft), draws_(draws), family_(family), random_(random) {}

  void apply() {
    using Change = bool (Variation::*)();
    static constexpr std::array<std::pair<Change, unsigned>, 12> weighted{{
        {&Variation::align_number, 16},
        {&Variation::nudge_number, 16},
        {&Variation::change_vector, 6},
        {&Variation::make_tie, 10},
        {&Variation::redirect, 20},
        {&Variation::shift_probability, 3},
        {&Variation::redraw_action, 2},
        {&Variation::shrink_model, 10},
        {&Variation::grow_model, 3},
        {&Variation::change_policy, 5},
        {&Variation::change_tape, 7},
        {&Variation::change_discount, 2},
    }};
    for (bool changed = false; !changed;) {
      const auto* chosen = weighted.begin();
      for (std::size_t percent = below(100); percent >= chosen->second; ++chosen)
        percent -= chosen->second;
      changed = (this->*chosen->first)();
    }
    for (Rational* number : numbers_in(sample_, draws_)) keep_short(*number);
  }

 private:
  std::size_t below(std::size_t count) { return random_.next() % count; }
  bool one_in(std::size_t count) { return below(count) == 0; }
  Rational with_any_sign(const Rational& x) { return one_in(2) ? x : -x; }
  auto& any_of(auto& items) { return items[below(items.size())]; }
  State any_state() { return static_cast<State>(below(draft_.states.size())); }
  DraftState& acting_state() { return draft_.states[some_acting_state(draft_, random_)]; }

  /// Exact numbers would grow with each step, and the chain's time with them.
  void keep_short(Rational& x) const {
    if (x == 0 || msb(abs(numerator(x))) + msb(denominator(x)) < 2U * family_.largest_exponent + 30)
      return;
    x = parse_number(to_decimal(x, 5));
  }

  /// A step as large as some number of the sample, or down to a hundredth of that.
  Rational any_step(const std::vector<Rational*>& numbers) {
    const Rational size = abs(*any_of(numbers));
    static const std::array shares{fraction(1, 1),  fraction(1, 2),  fraction(1, 2),
                                   fraction(1, 5),  fraction(1, 10), fraction(1, 20),
                                   fraction(1, 100)};
    return with_any_sign(any_of(shares) * (size == 0 ? Rational(1) : size));
  }

  bool align_number() {
    const std::vector<Rational*> numbers = numbers_in(sample_, draws_);
    Rational& number = *any_of(numbers);
    const Rational aligned = one_in(5) ? Rational(0) : with_any_sign(*any_of(numbers));
    return std::exchange(number, aligned) != aligned;
  }

  bool nudge_number() {
    const std::vector<Rational*> numbers = numbers_in(sample_, draws_);
    const Rational step = any_step(numbers);
    *any_of(numbers) += step;
    return true;
  }

  /// Clears, shifts or scales a whole vector.
  bool change_vector() {
    if (draws_.vectors == 0) return false;
    const Rational step = any_step(numbers_in(sample_, draws_));
    const Rational factor = fraction(below(21), 10);
    const std::size_t kind = below(4);
    for (Rational& entry : sample_.values[below(draws_.vectors)])
      entry = kind == 0 ? Rational(0) : kind == 1 ? entry * factor : entry + step;
    return true;
  }

  /// The Q-value of an action for a vector of the unchanged model.
  [[nodiscard]] Rational worth(const DraftAction& action, const std::vector<Rational>& v) const {
    Rational mean;
    for (const auto& [next, probability] : action.outcomes) {
      if (next < v.size()) mean += probability * v[next];
    }
    return action.reward + draft_.discount * mean;
  }

  /// Mostly a vector for which the chain took a greedy policy, and else any that it saw.
  const std::vector<Rational>* any_vector() {
    if (!draws_.greedy_for.empty() && !one_in(4)) return &any_of(draws_.greedy_for);
    std::vector<const std::vector<Rational>*> vectors;
    for (const Variable& variable : draws_.variables) {
      if (variable.kind == Variable::Kind::by_state) vectors.push_back(&variable.entries);
    }
    return vectors.empty() ? nullptr : any_of(vectors);
  }

  /// Sets an action's reward so that, for some vector, it is as good as another one. An exact tie
  /// leaves the choice to the tape, so mostly the action gets a hair more or less.
  bool tie(DraftState& state, DraftAction& action) {
    const std::vector<Rational>* const v = any_vector();
    if (v == nullptr || state.actions.size() < 2) return false;
    const DraftAction* other = &action;
    while (other == &action) other = &any_of(state.actions);
    action.reward += worth(*other, *v) - worth(action, *v);
    if (one_in(3)) return true;
    action.reward += any_step(numbers_in(sample_, draws_)) / 100;
    return true;
  }

  bool make_tie() {
    DraftState& state = acting_state();
    return tie(state, any_of(state.actions));
  }

  /// Makes an action a sure move. Its reward may change so that it keeps its Q-value, or ties.
  bool redirect() {
    const State from = some_acting_state(draft_, random_);
    DraftState& state = draft_.states[from];
    DraftAction& action = any_of(state.actions);
    const DraftAction before = action;
    const bool ends = family_.terminal_states && one_in(12);
    action.outcomes = {{ends ? end_of_episode : one_in(3) ? from : any_state(), 1}};
    if (action == before) return false;
    const std::vector<Rational>* const v = any_vector();
    if (v == nullptr || one_in(3) || (one_in(2) && tie(state, action))) return true;
    action.reward += worth(before, *v) - worth(action, *v);
    return true;
  }

  /// Moves a part of an outcome's probability to another successor.
  bool shift_probability() {
    std::vector<Successor>& outcomes = any_of(acting_state().actions).outcomes;
    Successor& source = any_of(outcomes);
    const State target = any_state();
    if (target == source.next || denominator(source.probability) > 1000) return false;
    const Rational moved = source.probability * fraction(1 + 4 * below(3), 10);
    source.probability -= moved;
    const auto listed = std::ranges::find(outcomes, target, &Successor::next);
    if (listed == outcomes.end()) {
      outcomes.push_back({target, moved});
    } else {
      listed->probability += moved;
    }
    return true;
  }

  bool redraw_action() {
    draft_ = exactmdp::varied(std::move(draft_), random_);
    return true;
  }

  /// Takes away a state or an action, which leaves fewer numbers to get right.
  bool shrink_model() {
    if (one_in(3)) {
      const State removed = any_state();
      const State heir = any_state();
      // As in a drawn model, the first state keeps its actions.
      if (removed == heir || (removed == 0 && draft_.states[1].actions.empty())) return false;
      remove_state(draft_, removed, heir);
      return true;
    }
    std::vector<DraftAction>& actions = acting_state().actions;
    if (!family_.uneven_actions || actions.size() < 2) return false;
    actions.erase(actions.begin() + static_cast<std::ptrdiff_t>(below(actions.size())));
    return true;
  }

  /// Adds an action that ties with another, or a copy of a state that an action then leads to.
  bool grow_model() {
    if (one_in(2)) {
      DraftState& state = acting_state();
      if (!family_.uneven_actions || state.actions.size() >= family_.max_actions) return false;
      state.actions.push_back(
          {unused_id(state.actions), any_of(state.actions).reward, {{any_state(), 1}}});
      tie(state, state.actions.back());
      return true;
    }
    const auto added = static_cast<State>(draft_.states.size());
    if (added >= family_.max_states) return false;
    const State original = some_acting_state(draft_, random_);
    DraftState copy{unused_id(draft_.states), draft_.states[original].actions};
    for (auto& by_id : sample_.values) by_id[copy.id] = by_id[draft_.states[original].id];
    for (DraftAction& action : copy.actions) {
      for (Successor& outcome : action.outcomes) {
        if (outcome.next == original) outcome.next = added;
      }
    }
    any_of(any_of(acting_state().actions).outcomes).next = added;
    draft_.states.push_back(std::move(copy));
    return true;
  }

  bool change_policy() {
    if (draws_.policies == 0) return false;
    const DraftState& state = acting_state();
    const unsigned id = any_of(state.actions).id;
    return std::exchange(sample_.policies[below(draws_.policies)][state.id], id) != id;
  }

  bool change_tape() {
    Tape& tape = sample_.tape;
    if (!tape.shares.empty() && one_in(2)) {
      Rational& share = any_of(tape.shares);
      const Rational step = with_any_sign(power(2, -static_cast<int>(below(7))));
      share = std::clamp(share + step, Rational(0), Rational(1));
      return true;
    }
    if (tape.rolls.empty()) return false;
    const std::size_t step = 1 + (one_in(2) ? 0 : below(1000));
    any_of(tape.rolls) += step;
    return true;
  }

  /// At discount 0 most bounds are attained for no reason that would help elsewhere.
  bool change_discount() {
    const Rational& discount = any_of(family_.discounts);
    return discount > 0 && std::exchange(draft_.discount, discount) != discount;
  }

  Sample& sample_;
  ModelDraft& draft_;
  const Draws& draws_;
  const ModelFamily& family_;
  rc::Random& random_;
};

}  // namespace

Sample plain_sample(const ModelFamily& family, rc::Random& random) {
  const auto below = [&](std::size_t count) {
    return static_cast<unsigned>(random.next() % count);
  };
  const auto small_number = [&] { return Rational(static_cast<int>(below(3)) - 1); };
  Sample sample{.sweeps = 1 + below(3), .seed = random.next()};
  ModelDraft& draft = sample.draft;
  draft.discount = family.discounts[below(family.discounts.size())];
  if (draft.discount == 0) draft.discount = std::ranges::max(family.discounts);
  draft.objective = family.objective.value_or(below(3) == 0 ? Objective::min : Objective::max);

  const unsigned states = std::min(family.max_states, 2 + below(2));
  for (State state = 0; state < states; ++state) {
    const unsigned wanted = state == 0 || !family.uneven_actions ? 2 : 1 + below(2);
    std::vector<DraftAction>& actions = draft.states.emplace_back(DraftState{state}).actions;
    for (unsigned id = 0; id < std::min(family.max_actions, wanted); ++id)
      actions.push_back({id, small_number(), {{below(3) == 0 ? state : below(states), 1}}});
  }
  sample.near_optimum = draft.discount < 1 && below(2) == 0;
  for (auto& values : sample.values) {
    const bool is_zero = !sample.near_optimum && below(2) == 0;
    while (values.size() <= family.max_states) values.push_back(is_zero ? 0 : small_number());
  }
  for (auto& policy : sample.policies) {
    while (policy.size() < family.max_states) policy.push_back(below(2));
  }
  return sample;
}

Sample varied(Sample sample, const Draws& draws, const ModelFamily& family, rc::Random& random) {
  constexpr unsigned most_cheap_sweeps = 6;
  if (!first_acting_state(sample.draft)) return plain_sample(family, random);
  sample.sweeps = std::min(sample.sweeps, most_cheap_sweeps);
  Variation(sample, draws, family, random).apply();
  return sample;
}

}  // namespace exactmdp::book
