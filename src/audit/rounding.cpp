#include "audit/rounding.hpp"

#include <algorithm>
#include <vector>

#include "exactmdp/number/scalar.hpp"

namespace exactmdp {

Rational unit_roundoff_of(const AuditTerms& terms) {
  if (terms.tolerance == 0) return 0;
  return power(2, terms.precision == Precision::float32 ? -24 : -53);
}

Rational largest_listed_reward(const PosedModel& posed) {
  Rational largest;
  for (const ListedOutcome& outcome : posed.outcomes) largest = max(largest, abs(outcome.reward));
  return largest;
}

Rational backup_rounding(const PosedModel& posed, const Rational& size, const AuditTerms& terms) {
  std::vector<unsigned> outcomes(posed.model.choice_count());
  for (const ListedOutcome& outcome : posed.outcomes) ++outcomes[outcome.choice];
  return 2 * (std::ranges::max(outcomes) + 8) * unit_roundoff_of(terms) *
         (largest_listed_reward(posed) + size);
}

}  // namespace exactmdp
