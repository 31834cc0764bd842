/// \file
/// The book's witnesses and counterexamples. Its pages check them, and the audit poses them as traps.
#pragma once

#include <vector>

#include "exactmdp/generators/draft.hpp"

namespace exactmdp {

/// A small model on which a bound is attained, or a plausible claim fails.
struct BookCase {
  ModelDraft draft;
  std::vector<Rational> values;  ///< The vector V from which the page starts. None stands for 0.
  /// The policy that V misleads a solver into, by the positions of its actions, if there is one.
  std::vector<unsigned> policy;
  /// That policy's loss, or else the error that the page derives. It is 0 where no size matters.
  Rational harm;
};

/// LOOP, `1>0`: one state that pays 1 for ever.
ModelDraft loop_draft(const Rational& discount);

/// FORK(a, b), `a>1, b>2; 1>1; -1>2`: a choice between a good loop and a bad one.
ModelDraft fork_draft(const Rational& a, const Rational& b, const Rational& discount);

/// LEAVE(a, b), `a>0, b>1; 0>1`: stay for a each step, or leave once for b.
ModelDraft leave_draft(const Rational& a, const Rational& b, const Rational& discount);

/// Each is named after the page that explains it.
namespace book_cases {

/// \cond
// The witnesses of theorems, at any discount below 1.
BookCase contraction_optimal(const Rational& discount);
BookCase a_posteriori_bound(const Rational& discount);
BookCase greedy_loss_value(const Rational& discount);
BookCase greedy_loss_residual(const Rational& discount);
BookCase epsilon_optimal_stopping(const Rational& discount);
BookCase policy_improvement(const Rational& discount);

// What refutes their false twins.
BookCase monotonicity();
BookCase constant_shift();

// The counterexamples of refutations.
BookCase stopping_index();
BookCase error_below_threshold(const Rational& discount);
BookCase async_skip();
BookCase in_place_bracket();
BookCase span_stop_in_place();
BookCase stable_policy_optimal();
BookCase greedy_improves_with_k();
BookCase same_policy();
BookCase pi_any_ties();
BookCase pi_inexact_evaluation();
BookCase truncation_cold_start(unsigned sweeps);
BookCase improvement_undiscounted(bool exit_pays);
BookCase relative_iteration_periodic();
/// \endcond

}  // namespace book_cases
}  // namespace exactmdp
