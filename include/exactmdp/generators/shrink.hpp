/// \file
/// The steps by which a counterexample gets smaller. Every sequence of them ends.
#pragma once

#include <functional>
#include <vector>

#include "exactmdp/generators/draft.hpp"

namespace exactmdp {

/// Numbers that are simpler to read than x, the simplest first.
std::vector<Rational> simpler_numbers(const Rational& x);

/// Removes a state, and sends what led to it to `heir`.
void remove_state(ModelDraft& draft, State removed, State heir);

/// A change to a draft. A large draft has so many that their results would fill the memory.
using DraftEdit = std::function<void(ModelDraft&)>;

/// The steps that make a draft simpler within its family, the boldest first: fewer states, fewer
/// actions, fewer outcomes, and then simpler numbers.
std::vector<DraftEdit> simplifications(const ModelDraft& draft, const ModelFamily& family);

/// The result of each of those steps.
std::vector<ModelDraft> simpler_drafts(const ModelDraft& draft, const ModelFamily& family);

/// Shrinks a failing case until no step keeps the failure, and returns whether it got so far.
/// `list_edits()` gives the steps for the smallest case so far, and `try_edit(edit)` says whether it
/// took one. After a step it goes on from the same position, since those before it have just been
/// tried on much the same case.
bool shrink_greedily(const auto& list_edits, const auto& try_edit, const auto& may_go_on) {
  auto edits = list_edits();
  for (std::size_t position = 0, untried = edits.size(); untried > 0;) {
    if (!may_go_on()) return false;
    position %= edits.size();
    if (try_edit(edits[position])) {
      edits = list_edits();
      untried = edits.size();
    } else {
      ++position;
      --untried;
    }
  }
  return true;
}

}  // namespace exactmdp
