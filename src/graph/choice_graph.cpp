#include "exactmdp/graph/detail/choice_graph.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace exactmdp {
namespace {

/// Most searches end within so many rounds, before looking for pockets would repay.
constexpr int plain_rounds = 2;

/// Searches forwards for the pockets of ChoiceGraph::cut_off_pockets(), and finds each once.
class PocketSearch {
 public:
  PocketSearch(const Model& model, const ChoiceSet& usable, StateSet goal)
      : model_(model), usable_(usable), spoils_(std::move(goal)), reached_(model.state_count()) {}

  /// Whether all that a state can reach is a new pocket. It gives up past so many states.
  bool finds_pocket(State start, std::size_t most_states) {
    for (const State state : states_) reached_[state] = false;
    states_.clear();
    const auto fails_at = [&](State state) {
      if (reached_[state]) return false;
      reached_[state] = true;
      states_.push_back(state);
      return spoils_[state] || states_.size() > most_states;
    };
    if (fails_at(start)) return false;
    for (std::size_t searched = 0; searched < states_.size();) {  // The list grows meanwhile.
      for (const Choice choice : model_.choices(states_[searched++])) {
        if (usable_[choice] && model_.doubles().any_successor(choice, fails_at)) return false;
      }
    }
    for (const State state : states_) spoils_[state] = true;
    return true;
  }

  /// Those that the latest search reached.
  [[nodiscard]] const std::vector<State>& states() const { return states_; }
  [[nodiscard]] bool has_reached(State state) const { return reached_[state]; }

 private:
  const Model& model_;
  const ChoiceSet& usable_;
  StateSet spoils_;  // The goal, and the pockets found so far.
  StateSet reached_;
  std::vector<State> states_;
};

}  // namespace

ChoiceGraph::ChoiceGraph(const Model& model)
    : model_(model),
      rows_(model.doubles()),
      incoming_(std::make_shared<Lazy<Incoming>>([&model] { return incoming_choices(model); })) {
  owner_.reserve(model.choice_count());
  for (const State state : model.states()) owner_.resize(model.choices(state).back() + 1, state);
}

ChoiceGraph::Incoming ChoiceGraph::incoming_choices(const Model& model) {
  const DoubleRows& rows = model.doubles();
  LongVector<std::uint32_t> first(std::size_t{model.state_count()} + 1);
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    for (const State next : rows.successors(choice)) ++first[next];
  }
  // Each state's range is filled backwards from its end, which leaves its start behind.
  std::partial_sum(first.begin(), first.end(), first.begin());
  UnfilledVector<Choice> choices(first.back());
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    for (const State next : rows.successors(choice)) choices[--first[next]] = choice;
  }
  return {std::move(first), std::move(choices)};
}

StateSet ChoiceGraph::owners_of(const ChoiceSet& choices, Policy* way) const {
  StateSet owners(model_.state_count());
  for (Choice choice = 0; choice < choices.size(); ++choice) {
    if (!choices[choice] || owners[owner_[choice]]) continue;
    owners[owner_[choice]] = true;
    if (way != nullptr) (*way)[owner_[choice]] = choice;
  }
  return owners;
}

StateSet ChoiceGraph::can_reach(StateSet goal, const ChoiceSet& usable, Policy* way) const {
  std::vector<State> queue;
  for (const State state : model_.states()) {
    if (goal[state]) queue.push_back(state);
  }
  for (std::size_t head = 0; head < queue.size(); ++head) {
    for (const Choice choice : choices_into(queue[head])) {
      const State state = owner_[choice];
      if (goal[state] || !usable[choice]) continue;
      goal[state] = true;
      if (way != nullptr) (*way)[state] = choice;
      queue.push_back(state);
    }
  }
  return goal;
}

StateSet ChoiceGraph::reachable_from(std::vector<State> starts, const ChoiceSet& usable) const {
  StateSet reached(model_.state_count());
  std::vector<State> queue = std::move(starts);
  for (const State state : queue) reached[state] = true;
  for (std::size_t head = 0; head < queue.size(); ++head) {
    for (const Choice choice : model_.choices(queue[head])) {
      if (!usable[choice]) continue;
      std::ranges::for_each(rows_.successors(choice), [&](State next) {
        if (!reached[next]) queue.push_back(next);
        reached[next] = true;
      });
    }
  }
  return reached;
}

StateSet ChoiceGraph::avoid_dead_ends(ChoiceSet& usable, const StateSet& safe) const {
  std::vector<Choice> remaining(model_.state_count());
  for (Choice choice = 0; choice < usable.size(); ++choice) {
    if (usable[choice]) ++remaining[owner_[choice]];
  }
  StateSet alive(model_.state_count(), true);
  std::vector<State> dead_ends;
  const auto check = [&](State state) {
    if (remaining[state] > 0 || (!safe.empty() && safe[state])) return;
    alive[state] = false;
    dead_ends.push_back(state);
  };
  for (const State state : model_.states()) check(state);
  while (!dead_ends.empty()) {
    const State dead_end = dead_ends.back();
    dead_ends.pop_back();
    for (const Choice choice : choices_into(dead_end)) {
      if (!usable[choice]) continue;
      usable[choice] = false;
      --remaining[owner_[choice]];
      check(owner_[choice]);
    }
  }
  return alive;
}

std::vector<State> ChoiceGraph::components(const ChoiceSet& usable) const {
  const Components found = ComponentSearch(model_).under(usable);
  std::vector<State> component(model_.state_count());
  for (const States members : found.each()) {
    for (const State state : members) component[state] = members.front();
  }
  return component;
}

Region ChoiceGraph::avoiding_region(const StateSet& target) const {
  Region region{.choices = choices_where([&](State state, Choice) { return !target[state]; })};
  region.states = avoid_dead_ends(region.choices);
  return region;
}

// Drops the states that cannot reach the target, then the choices that risk them, and so on.
Region ChoiceGraph::almost_sure_region(const StateSet& target, const ChoiceSet& usable) const {
  Region region{.states = StateSet(model_.state_count(), true),
                .choices = choices_where(
                    [&](State state, Choice choice) { return !target[state] && usable[choice]; })};
  for (int round = 0;; ++round) {
    const StateSet hopeful = can_reach(target, region.choices);
    if (hopeful == region.states) return region;
    const ChoiceSet before = region.choices;
    region.choices = choices_where(
        [&](State state, Choice choice) { return hopeful[state] && region.choices[choice]; });
    region.states = avoid_dead_ends(region.choices, target);
    if (round >= plain_rounds) cut_off_pockets(region.choices, before, target);
  }
}

// The maximal end components remain when no choice leaves its strongly connected component.
std::vector<State> ChoiceGraph::end_components(ChoiceSet& usable) const {
  for (int round = 0;; ++round) {
    avoid_dead_ends(usable);
    std::vector<State> component = components(usable);
    const ChoiceSet before = std::exchange(usable, choices_where([&](State, Choice choice) {
                                             return usable[choice] && !leaves(choice, component);
                                           }));
    // A component stays whole unless it has lost a move from one of its states to another.
    const auto may_split = [&](Choice choice) {
      const State own = owner_[choice];
      return before[choice] && !usable[choice] && rows_.any_successor(choice, [&](State next) {
        return next != own && component[next] == component[own];
      });
    };
    if (std::ranges::none_of(std::views::iota(Choice{0}, model_.choice_count()), may_split))
      return component;
    if (round >= plain_rounds) cut_off_pockets(usable, before, StateSet(model_.state_count()));
  }
}

// A pocket is a set of states outside the goal that the usable choices cannot leave. A choice that may
// enter one from outside can neither come back nor surely arrive. Dropping it may make a new pocket,
// and along a chain of them each would otherwise cost a whole search.
void ChoiceGraph::cut_off_pockets(ChoiceSet& usable, const ChoiceSet& before,
                                  const StateSet& goal) const {
  std::vector<State> changed;
  for (Choice choice = 0; choice < usable.size(); ++choice) {
    if (before[choice] && !usable[choice]) changed.push_back(owner_[choice]);
  }
  PocketSearch search(model_, usable, goal);
  // Small pockets come first. Searches in vain may cost one pass, and a multiple of what was found.
  std::int64_t budget = model_.state_count();
  for (std::size_t most_states = 8; !changed.empty(); most_states *= 4) {
    std::vector<State> undecided;
    while (!changed.empty() && budget > 0) {
      const State start = changed.back();
      changed.pop_back();
      if (!search.finds_pocket(start, most_states)) {
        budget -= std::ssize(search.states());
        if (search.states().size() > most_states) undecided.push_back(start);
        continue;
      }
      budget += 16 * std::ssize(search.states());
      for (const State state : search.states()) {
        for (const Choice choice : choices_into(state)) {
          if (!usable[choice] || search.has_reached(owner_[choice])) continue;
          usable[choice] = false;
          changed.push_back(owner_[choice]);
        }
      }
    }
    changed = budget > 0 ? std::move(undecided) : std::vector<State>();
  }
}

bool ChoiceGraph::leaves(Choice choice, const std::vector<State>& component) const {
  return rows_.any_successor(
      choice, [&](State next) { return component[next] != component[owner_[choice]]; });
}

}  // namespace exactmdp
