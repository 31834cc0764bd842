#include "exactmdp/generators/shrink.hpp"

#include <unordered_set>
#include <utility>

#include "audit/family.hpp"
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
  return edits;
}

}  // namespace

ShrunkCase shrink_case(AuditCase failing, const AuditOptions& options,
                       const std::function<bool(const AuditCase&)>& fails) {
  const auto start = std::chrono::steady_clock::now();
  const ModelFamily family = family_of(options);
  ShrunkCase result{.smallest = std::move(failing)};
  std::vector<CaseEdit> edits = simplifications(result.smallest, family);
  std::unordered_set<std::size_t> tried;  // Hashes, since many steps lead to the same model.

  // After a step the search goes on from the same position, since those before it have just been
  // tried on much the same model. It ends when a whole round brings no step.
  std::size_t position = 0;
  for (std::size_t untried = edits.size(); untried > 0;) {
    if (std::chrono::steady_clock::now() - start >= options.shrink_time) {
      result.finished = false;
      break;
    }
    position %= edits.size();
    AuditCase candidate = result.smallest;
    edits[position](candidate);
    const std::size_t hash = std::hash<std::string>{}(to_json_line(pose(candidate)));
    if (tried.insert(hash).second && is_allowed(candidate, options) && fails(candidate)) {
      result.smallest = std::move(candidate);
      ++result.steps;
      edits = simplifications(result.smallest, family);
      untried = edits.size();
    } else {
      ++position;
      --untried;
    }
  }
  return result;
}

}  // namespace exactmdp
