/// \file
/// A steered search: it keeps the cases with the highest scores, varies them, and goes on from the
/// best. The audit steers it towards a solver's errors, and the book towards the edge of a bound.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include <rapidcheck/Random.h>

#include "exactmdp/generators/draft.hpp"

namespace exactmdp {

/// Hill climbing with restarts. A *lead* is any type with a case and its `score`.
template <class AnyLead>
class SteeredSearch {
 public:
  /// Remembers a lead for a later round, if it is among the most promising.
  void consider(AnyLead lead) {
    constexpr std::size_t most_leads = 10;
    const auto place =
        std::ranges::upper_bound(leads_, lead.score, std::greater(), &AnyLead::score);
    leads_.insert(place, std::move(lead));
    if (leads_.size() > most_leads) leads_.pop_back();
  }

  /// One round, which returns its best lead. Rounds start in turn from the best remembered lead,
  /// which they use up, and from `try_fresh()`. While `goes_on(best, cases_so_far)`, they call
  /// `try_variant(best)`, and keep its result if that has a higher score.
  AnyLead climb(const auto& try_fresh, const auto& try_variant, const auto& goes_on) {
    const bool is_fresh = rounds_++ % 2 == 1 || leads_.empty();
    AnyLead best = is_fresh ? try_fresh() : take_best();
    for (int cases = is_fresh ? 1 : 0; goes_on(std::as_const(best), cases); ++cases) {
      AnyLead variant = try_variant(std::as_const(best));
      if (variant.score > best.score) best = std::move(variant);
    }
    return best;
  }

 private:
  AnyLead take_best() {
    AnyLead best = std::move(leads_.front());
    leads_.erase(leads_.begin());
    return best;
  }

  std::vector<AnyLead> leads_;  // The highest score first.
  std::size_t rounds_ = 0;
};

/// Random states without any trick, as people draw them for their own tests: each action has up to
/// three successors, and a reward from -10 to 10.
std::vector<DraftState> plain_states(State states, std::size_t actions, rc::Random& random);

/// The first state that has actions. Shrinking may leave none.
std::optional<State> first_acting_state(const ModelDraft& draft);

/// A random state that has actions. There must be one.
State some_acting_state(const ModelDraft& draft, rc::Random& random);

/// The draft with one action's reward or outcomes drawn anew.
ModelDraft varied(ModelDraft draft, rc::Random& random);

}  // namespace exactmdp
