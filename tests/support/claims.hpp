/// \file
/// What an exact solution claims, held against the enumeration of all policies.
#pragma once

#include <vector>

#include <rapidcheck.h>

#include "exactmdp/generators/draft.hpp"
#include "exactmdp/question/solution.hpp"

namespace exactmdp::test {

/// Drafts at discount 1. Half have rewards of -1, 0 and 1 only, which makes ties, free loops and
/// gains that cancel common.
rc::Gen<ModelDraft> undiscounted_drafts(ModelFamily family = {});

/// The solution that claims a policy to be optimal: its true values and terms, and the choices that
/// are greedy for them.
Solution claim_for(const Model& model, const Policy& policy);

/// The same at discount 1 for any terms, the policy's or not.
Solution claim_for(const Model& model, const Policy& policy, const LaurentTerms& terms);

/// The truth about one small model.
class Truth {
 public:
  explicit Truth(Model model);

  /// Whether the values, the greedy sets, the gain and the bias are the optimal ones, and the policy
  /// attains the values. The solution may have any shape.
  [[nodiscard]] bool confirms(const Solution& solution) const;

 private:
  Model model_;
  Solution optimum_;  // Without a policy.
};

}  // namespace exactmdp::test
