/// \file
/// A steered search: it keeps the cases with the highest scores, varies them, and goes on from the
/// best. A *lead* is any type with a case and its `score`, such as how near it came to a bound.
#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include <rapidcheck/Random.h>

#include "exactmdp/generators/draft.hpp"

namespace exactmdp {

/// Adds a lead to a list that holds so many of the best, the highest score first.
template <class AnyLead>
void keep_if_among_best(std::vector<AnyLead>& best, AnyLead lead, std::size_t most) {
  const auto place = std::ranges::upper_bound(best, lead.score, std::greater(), &AnyLead::score);
  best.insert(place, std::move(lead));
  if (best.size() > most) best.pop_back();
}

/// Hill climbing. `try_variant(lead)` varies the lead's case and gives the result with its score.
template <class AnyLead>
AnyLead climb(AnyLead lead, int steps, const auto& try_variant) {
  for (int step = 0; step < steps; ++step) {
    AnyLead variant = try_variant(std::as_const(lead));
    if (variant.score > lead.score) lead = std::move(variant);
  }
  return lead;
}

/// A random action without any trick, as people draw them for their own tests: it has up to three
/// successors among so many states, and a reward from -10 to 10.
DraftAction plain_action(State states, rc::Random& random);

/// A random state that has actions. The first state must be one.
State some_acting_state(const ModelDraft& draft, rc::Random& random);

/// The draft with one action's reward or outcomes drawn anew.
ModelDraft varied(ModelDraft draft, rc::Random& random);

}  // namespace exactmdp
