// Each search against its definition, by plain closures and fixed points.
#include <gmock/gmock.h>

#include "exactmdp/graph/detail/choice_graph.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "tests/support/dice.hpp"
#include "tests/support/search.hpp"

namespace exactmdp::test {
namespace {

/// A graph, some of its choices and some of its states.
struct Drawn {
  Model model;
  ChoiceSet usable;
  StateSet goal;
};

/// Most moves go to a neighbour, which makes the chains that fall apart one round after the other.
Drawn draw_graph(Dice& dice) {
  const auto size = dice.pick<State>({1, 3, 6, 12, 30});
  const std::size_t near = dice.pick({2, 10, 100});
  RowBuilder rows(size);
  for (State state = 0; state < size; ++state) {
    const auto next = [&, state](int step) -> State {
      if (dice.one_in(near)) return dice.below(size);
      return std::clamp<std::int64_t>(std::int64_t{state} + step, 0, size - 1);
    };
    rows.add_state();
    rows.add_choice("walk", 0, {{next(-1), fraction(1, 2)}, {next(1), fraction(1, 2)}});
    if (!dice.one_in(8)) rows.add_choice("stay", 0, {{next(0), 1}});
    if (dice.one_in(8)) rows.add_choice("step", 0, {{next(dice.pick({-1, 1})), 1}});
  }
  Drawn drawn{std::move(rows).build(1), {}, StateSet(size)};
  const std::size_t rarity = dice.pick({3, 20});
  for (Choice choice = 0; choice < drawn.model.choice_count(); ++choice)
    drawn.usable.push_back(!dice.one_in(rarity));
  for (std::size_t count = dice.pick({0, 1, 1, 2}); count > 0; --count)
    drawn.goal[dice.below(size)] = true;
  return drawn;
}

void for_graphs(const std::function<void(const Drawn&, const ChoiceGraph&)>& property,
                int cases = 100) {
  check_property(
      [&] {
        Dice dice;
        const Drawn drawn = draw_graph(dice);
        property(drawn, ChoiceGraph(drawn.model));
      },
      cases);
}

/// By state, as bits: those that usable choices can lead to, itself included.
std::vector<std::uint64_t> closure(const Model& model, const ChoiceSet& usable) {
  std::vector<std::uint64_t> reach;
  for (const State state : model.states()) {
    reach.push_back(1ULL << state);
    for (const Choice choice : model.choices(state)) {
      for (const auto& [next, p] : model.transitions(choice))
        reach.back() |= usable[choice] ? 1ULL << next : 0;
    }
  }
  for (const State via : model.states()) {
    for (std::uint64_t& row : reach) row |= (row >> via & 1) != 0 ? reach[via] : 0;
  }
  return reach;
}

bool leads(const std::vector<std::uint64_t>& reach, State from, State to) {
  return (reach[from] >> to & 1) != 0;
}

StateSet plainly_reaching(const Model& model, const StateSet& goal, const ChoiceSet& usable) {
  const auto reach = closure(model, usable);
  StateSet found;
  for (const State from : model.states())
    found.push_back(std::ranges::any_of(
        model.states(), [&](State to) { return goal[to] && leads(reach, from, to); }));
  return found;
}

/// Drops choices until `may_move(usable)(state, next)` holds of every move of those that remain.
ChoiceSet largest_set(const Model& model, ChoiceSet usable, const auto& may_move) {
  for (ChoiceSet before; usable != before;) {
    before = usable;
    const auto allows = may_move(before);
    for (Choice choice = 0; choice < usable.size(); ++choice) {
      for (const auto& [next, p] : model.transitions(choice))
        usable[choice] = usable[choice] && allows(model.state_of(choice), next);
    }
  }
  return usable;
}

bool has_choice(const Model& model, const ChoiceSet& usable, State state) {
  return std::ranges::any_of(model.choices(state), [&](Choice choice) { return usable[choice]; });
}

void assert_are_components(const Model& model, const ChoiceSet& usable,
                           const std::vector<State>& component) {
  const auto reach = closure(model, usable);
  for (const State a : model.states()) {
    RC_ASSERT(component[component[a]] == component[a]);
    RC_ASSERT(std::ranges::all_of(model.states(), [&](State b) {
      return (component[a] == component[b]) == (leads(reach, a, b) && leads(reach, b, a));
    }));
  }
}

TEST(Searches, FindWhatCanBeReachedInEitherDirection) {
  for_graphs([](const Drawn& drawn, const ChoiceGraph& graph) {
    const auto& [model, usable, goal] = drawn;
    Policy way(model.state_count(), model.choice_count());
    const StateSet reaching = graph.can_reach(goal, usable, &way);
    RC_ASSERT(reaching == plainly_reaching(model, goal, usable));
    RC_ASSERT(reaching == graph.can_reach(goal, usable));
    const ChoiceSet on_the_way =
        graph.choices_where([&](State s, Choice c) { return usable[c] && way[s] == c; });
    RC_ASSERT(reaching == plainly_reaching(model, goal, on_the_way));
    RC_ASSERT(has_any(reaching) == (std::ranges::count(goal, true) > 0));

    const auto reach = closure(drawn.model, usable);
    const State last = model.state_count() - 1;
    const StateSet reached = graph.reachable_from({0, last}, usable);
    for (const State state : model.states()) {
      RC_ASSERT(reached[state] == (leads(reach, 0, state) || leads(reach, last, state)));
      RC_ASSERT(complement(reached)[state] != reached[state]);
    }
  });
}

TEST(Searches, GiveEachOwnerItsFirstChoice) {
  for_graphs(
      [](const Drawn& drawn, const ChoiceGraph& graph) {
        const Model& model = drawn.model;
        Policy way = first_choices(model);
        const StateSet owners = graph.owners_of(drawn.usable, &way);
        RC_ASSERT(owners == graph.owners_of(drawn.usable));
        RC_ASSERT(owners == graph.states_where([&](State state) {
          return has_choice(model, drawn.usable, state);
        }));
        for (Choice choice = 0; choice < model.choice_count(); ++choice) {
          const Choice given = way[model.state_of(choice)];
          if (drawn.usable[choice]) RC_ASSERT(drawn.usable[given] && given <= choice);
        }
      },
      30);
}

TEST(Searches, DropJustTheChoicesThatRiskADeadEnd) {
  for_graphs([](const Drawn& drawn, const ChoiceGraph& graph) {
    const Model& model = drawn.model;
    const auto assert_avoids = [&](const Region& found, const ChoiceSet& usable,
                                   const StateSet& safe) {
      const auto is_alive = [&](const ChoiceSet& left, State state) {
        return safe[state] || has_choice(model, left, state);
      };
      RC_ASSERT(found.choices == largest_set(model, usable, [&](const ChoiceSet& left) {
                  return [&](State, State next) { return is_alive(left, next); };
                }));
      for (const State state : model.states())
        RC_ASSERT(found.states[state] == is_alive(found.choices, state));
    };
    Region region{.choices = drawn.usable};
    region.states = graph.avoid_dead_ends(region.choices, drawn.goal);
    assert_avoids(region, drawn.usable, drawn.goal);
    assert_avoids(graph.avoiding_region(drawn.goal),
                  graph.choices_where([&](State state, Choice) { return !drawn.goal[state]; }),
                  StateSet(model.state_count()));
  });
}

TEST(Searches, FindWhereAGoalIsReachedAlmostSurely) {
  for_graphs(
      [](const Drawn& drawn, const ChoiceGraph& graph) {
        const Model& model = drawn.model;
        const ChoiceSet kept =
            largest_set(model, graph.choices_where([&](State s, Choice c) {
              return drawn.usable[c] && !drawn.goal[s];
            }),
                        [&](const ChoiceSet& left) {
                          return [hopeful = plainly_reaching(model, drawn.goal, left)](
                                     State, State next) { return hopeful[next]; };
                        });
        const Region region = graph.almost_sure_region(drawn.goal, drawn.usable);
        RC_ASSERT(region.choices == kept);
        RC_ASSERT(region.states == plainly_reaching(model, drawn.goal, kept));
      },
      500);
}

TEST(Searches, FindTheMaximalEndComponents) {
  for_graphs(
      [](const Drawn& drawn, const ChoiceGraph& graph) {
        const Model& model = drawn.model;
        const ChoiceSet kept = largest_set(model, drawn.usable, [&](const ChoiceSet& left) {
          return [reach = closure(model, left)](State state, State next) {
            return leads(reach, next, state);
          };
        });
        ChoiceSet found = drawn.usable;
        assert_are_components(model, kept, graph.end_components(found));
        RC_ASSERT(found == kept);
      },
      500);
}

TEST(Searches, GiveUpOnPocketsThatAreTooLarge) {
  // A walk falls apart from state 0 on. Each state of a ring may jump into it, and loses that late.
  constexpr State walk = 7;
  constexpr State size = 40;
  RowBuilder rows(size);
  for (State state = 0; state < size; ++state) {
    rows.add_state();
    rows.add_choice("on", 0, {{state < walk ? state : state + 1 < size ? state + 1 : walk, 1}});
    if (state >= walk)
      rows.add_choice("jump", 0, {{2, 1}});
    else if (state > 0)
      rows.add_choice("walk", 0, {{state - 1, fraction(1, 2)}, {state + 1, fraction(1, 2)}});
  }
  const Model model = std::move(rows).build(1);
  const ChoiceGraph graph(model);
  ChoiceSet usable(model.choice_count(), true);
  graph.end_components(usable);
  EXPECT_EQ(usable,
            graph.choices_where([&](State, Choice c) { return model.action_name(c) == "on"; }));
}

TEST(Searches, ListEachComponentAfterThoseThatItLeadsTo) {
  for_graphs([](const Drawn& drawn, const ChoiceGraph& graph) {
    const Model& model = drawn.model;
    assert_are_components(model, drawn.usable, graph.components(drawn.usable));
    // One search serves for several sets of states, and ignores the moves out of each.
    ComponentSearch search(model);
    const Policy policy = first_choices(model);
    for (const State gap : {4, 3}) {
      std::vector<State> states;
      std::ranges::copy_if(model.states(), std::back_inserter(states),
                           [&](State state) { return state % gap != 2; });
      const auto reach = closure(model, graph.choices_where([&](State s, Choice c) {
        return s % gap != 2 && policy[s] == c;
      }));
      const Components found = search.under(policy, states);
      std::vector<State> earlier;
      for (const States members : found.each()) {
        for (const State member : members) {
          RC_ASSERT(leads(reach, member, members[0]) && leads(reach, members[0], member));
          RC_ASSERT(std::ranges::none_of(earlier,
                                         [&](State state) { return leads(reach, state, member); }));
        }
        earlier.insert(earlier.end(), members.begin(), members.end());
      }
      std::ranges::sort(earlier);
      RC_ASSERT(earlier == states);
    }
  });
}

}  // namespace
}  // namespace exactmdp::test
