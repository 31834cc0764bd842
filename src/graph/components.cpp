#include "exactmdp/graph/detail/components.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace exactmdp {
namespace {

constexpr std::uint32_t outside = std::numeric_limits<std::uint32_t>::max();
constexpr std::uint32_t unvisited = outside - 1;

/// A state on the path of the depth-first search.
struct Visit {
  State state;
  std::uint32_t earliest;             ///< The least mark that it is known to reach.
  std::pair<Choice, Choice> choices;  ///< Its next choice, and the end of them.
  States successors;                  ///< What is left of the row at hand.
};

}  // namespace

ComponentSearch::ComponentSearch(const Model& model)
    : model_(model), rows_(model.doubles()), mark_(model.state_count(), outside) {}

// A state's mark is its position in `open`, until its component is complete.
Components ComponentSearch::search(const auto& states, const auto& choices_of,
                                   const auto& is_usable) {
  Components result;
  std::vector<State> open;
  std::vector<Visit> path;
  const auto enter = [&](State state) {
    mark_[state] = static_cast<std::uint32_t>(open.size());
    open.push_back(state);
    path.push_back({state, mark_[state], choices_of(state)});
  };
  const auto leave = [&] {
    const Visit visit = path.back();
    path.pop_back();
    if (visit.earliest < mark_[visit.state]) {
      path.back().earliest = std::min(path.back().earliest, visit.earliest);
      return;
    }
    for (; open.size() > visit.earliest; open.pop_back()) {
      mark_[open.back()] = outside;
      result.states.push_back(open.back());
    }
    result.first.push_back(static_cast<std::uint32_t>(result.states.size()));
  };
  // Gives `outside` if no successor is left.
  const auto next_unvisited = [&](Visit& visit) -> State {
    for (auto& [choice, end] = visit.choices;; ++choice) {
      while (!visit.successors.empty()) {
        const State next = visit.successors.front();
        visit.successors = visit.successors.subspan(1);
        if (mark_[next] == unvisited) return next;
        visit.earliest = std::min(visit.earliest, mark_[next]);
      }
      if (choice == end) return outside;
      if (is_usable(choice)) visit.successors = rows_.successors(choice);
    }
  };

  for (const State state : states) mark_[state] = unvisited;
  for (const State root : states) {
    if (mark_[root] == unvisited) enter(root);
    while (!path.empty()) {
      const State next = next_unvisited(path.back());
      next == outside ? leave() : enter(next);
    }
  }
  return result;
}

Components ComponentSearch::under(const ChoiceSet& usable) {
  return search(
      std::views::iota(State{0}, static_cast<State>(mark_.size())),
      [&](State state) {
        const std::vector<Choice>& first = model_.shape().first_choice;
        return std::pair(first[state], first[state + 1]);
      },
      [&](Choice choice) { return usable[choice]; });
}

Components ComponentSearch::under(const Policy& policy, States states) {
  return search(
      states, [&](State state) { return std::pair(policy[state], policy[state] + 1); },
      [](Choice) { return true; });
}

}  // namespace exactmdp
