/// \file
/// Which models an audit's options allow.
#pragma once

#include "exactmdp/audit/cases.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {

/// The shapes and the discounts that the options allow.
ModelFamily family_of(const AuditOptions& options);

/// The size of error at which traps aim: the tolerance, or a tiny number if that is 0.
inline Rational least_error(const AuditOptions& options) {
  return tolerance_of(options) > 0 ? tolerance_of(options) : 2 * power(10, -20);
}

/// The kind of undiscounted totals that is posed: `min_discount` 1 implies at least `proper`.
Undiscounted undiscounted_of(const AuditOptions& options);

/// Whether there is a state that every policy can reach from everywhere. Every policy then has
/// one recurrent class. The converse fails, but is NP-hard to decide.
bool has_common_recurrent_state(const Model& model);

/// Whether the numbers of a case of that family are allowed too. At discount 1 it must be of the
/// kind that was asked for. Unless the options waive it, it must be fair to the floats:
/// \f$64\,u \max|r| H^2\f$ is within the tolerance, where \f$H = 1/(1-\gamma)\f$ and u is their unit
/// roundoff. A relative tolerance is taken of smallest_optimal_size().
/// Under the average, value iteration with half steps must also find the gains in 2000 sweeps.
bool is_allowed(const AuditCase& audit_case, const AuditOptions& options);

/// The case, changed just enough to be allowed: its discount is moved into the range, ways to end
/// or to start again are added at discount 1, and all rewards are divided by a power of 10, which keeps every tie.
/// Under a relative tolerance, the rewards are moved away from 0 instead, and the discount is lowered.
AuditCase made_allowed(AuditCase audit_case, const AuditOptions& options);

/// The nearest discount that the options allow. 1 stays as it is.
Rational allowed_discount(const Rational& discount, const AuditOptions& options);

/// The largest reward that is fair to a positive absolute tolerance.
Rational largest_fair_reward(const Rational& discount, const AuditOptions& options);

/// The least relative tolerance to which made_allowed() can make any model fair, at the allowed
/// discount that is nearest to 1/2.
Rational least_relative_tolerance(const AuditOptions& options);

/// The smallest size of a finite optimal value in a state that is not terminal, or 1 if there is none.
Rational smallest_optimal_size(const Model& model, const AuditOptions& options);

/// Multiplies the rewards and the values.
void scale_case(AuditCase& audit_case, const Rational& factor);

/// x with so many significant decimal digits.
Rational round_to_digits(const Rational& x, unsigned digits, Rounding rounding = Rounding::nearest);

/// Calls `visit` with each action of a draft.
void for_each_draft_action(auto& draft, const auto& visit) {
  for (auto& state : draft.states) {
    for (auto& action : state.actions) visit(action);
  }
}

}  // namespace exactmdp
