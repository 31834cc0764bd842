#include "exactmdp/generators/shrink.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>
#include <utility>

#include "audit/family.hpp"
#include "audit/state_rewards.hpp"
#include "audit/step_inputs.hpp"
#include "exactmdp/audit/cases.hpp"

namespace exactmdp {
namespace {

using CaseEdit = std::function<void(AuditCase&)>;

std::vector<CaseEdit> simplifications(const AuditCase& failing, const ModelFamily& family) {
  std::vector<CaseEdit> edits;
  if (failing.rewards_by_outcome) {
    edits.emplace_back([](AuditCase& edited) { edited.rewards_by_outcome = false; });
  }
  for (DraftEdit& edit : simplifications(failing.draft, family)) {
    edits.emplace_back([edit = std::move(edit)](AuditCase& edited) { edit(edited.draft); });
  }
  std::ranges::move(simpler_inputs(failing), std::back_inserter(edits));
  return edits;
}

}  // namespace

ShrunkCase shrink_case(AuditCase failing, const AuditOptions& options,
                       const std::function<bool(const AuditCase&)>& fails) {
  const auto start = std::chrono::steady_clock::now();
  const ModelFamily family = family_of(options);
  ShrunkCase result{.smallest = std::move(failing)};
  // Many steps lead to the same line, and some change nothing.
  const auto hash_of = [&](const AuditCase& audit_case) {
    return std::hash<std::string>{}(to_json_line(pose(audit_case, options)));
  };
  std::unordered_set<std::size_t> tried{hash_of(result.smallest)};
  const auto try_edit = [&](const CaseEdit& edit) {
    AuditCase candidate = result.smallest;
    edit(candidate);
    if (options.state_rewards) copy_first_rewards(candidate.draft);
    if (!tried.insert(hash_of(candidate)).second || !is_allowed(candidate, options) ||
        !fails(candidate))
      return false;
    result.smallest = std::move(candidate);
    ++result.steps;
    return true;
  };
  result.finished = shrink_greedily(
      [&] { return simplifications(result.smallest, family); }, try_edit,
      [&] { return std::chrono::steady_clock::now() - start < options.shrink_time; });
  return result;
}

}  // namespace exactmdp
