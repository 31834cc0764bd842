/// \file
/// Strongly connected components, by Tarjan's algorithm.
#pragma once

#include <cstdint>
#include <ranges>
#include <span>
#include <vector>

#include "exactmdp/model/policy.hpp"

namespace exactmdp {

/// Some states of a model.
using States = std::span<const State>;

/// For each state, whether it belongs to the set.
using StateSet = std::vector<bool>;

/// For each choice, whether it belongs to the set.
using ChoiceSet = std::vector<bool>;

/// Strongly connected components. Each comes after all those that it leads to.
struct Components {
  std::vector<State> states;
  std::vector<std::uint32_t> first{0};  ///< By component, with one more for the end.

  [[nodiscard]] auto each() const {
    return std::views::iota(std::size_t{1}, first.size()) |
           std::views::transform([this](std::size_t end) {
             return States(states.data() + first[end - 1], states.data() + first[end]);
           });
  }
};

/// Searches without recursion, in time linear in the part searched. The model must outlive it.
class ComponentSearch {
 public:
  explicit ComponentSearch(const Model& model);

  /// The components of all states under the usable choices.
  Components under(const ChoiceSet& usable);
  /// The components of a policy's chain among the given states.
  Components under(const Policy& policy, States states);

 private:
  Components search(const auto& states, const auto& choices_of, const auto& is_usable);

  const Model& model_;
  const DoubleRows& rows_;
  std::vector<std::uint32_t> mark_;  // By state. All are `outside` between calls.
};

}  // namespace exactmdp
