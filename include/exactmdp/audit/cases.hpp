/// \file
/// The models of an audit.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "exactmdp/audit/options.hpp"
#include "exactmdp/generators/draft.hpp"
#include "exactmdp/model/detail/listing.hpp"
#include "exactmdp/question/question.hpp"

namespace exactmdp {

/// A model to pose, in the form in which it shrinks.
struct AuditCase {
  std::string name;  ///< What it tries, in a few words.
  ModelDraft draft;
  bool rewards_by_outcome = false;  ///< Whether an action's outcomes pay different rewards.
  /// For a step that takes values, by the id of the state. For a stopping rule they are added to the
  /// optimal values, so that they stay as near to those while the model shrinks.
  std::vector<Rational> values;
  /// For a step that takes a policy: by the id of the state, that of its action.
  std::vector<unsigned> policy;
};

/// What a step gets beside its model. A vector that it takes has an entry for each state, the hidden
/// end included, and the others are empty.
struct StepInputs {
  Step step;
  std::vector<Rational> values;       ///< They are 0 at terminal states.
  std::vector<Rational> next_values;  ///< The exact backup of `values`.
  Policy policy;
  Rational epsilon;  ///< For a stopping rule.
};

/// A model as a solver gets it.
struct PosedModel {
  Model model;
  /// The outcomes as they are sent. A successor may be repeated, and each has its own reward.
  std::vector<ListedOutcome> outcomes;
  Question question;                        ///< What the solver is to answer.
  AnswerParts parts = AnswerParts::given;   ///< Which parts of the answer are judged.
  JudgedStates states = JudgedStates::all;  ///< Where they are judged.
  std::optional<StepInputs> inputs;         ///< If one step is audited.
};

/// What a solver gets for a case.
PosedModel pose(const AuditCase& audit_case, const AuditOptions& options = {});

/// The model and any inputs on one line of JSON, newline included.
std::string to_json_line(const PosedModel& posed);

/// The fixed cases, each aimed at a known fault, the simplest first.
std::vector<AuditCase> trap_cases(const AuditOptions& options);

/// A hostile model, which depends only on the options and the index.
AuditCase random_case(const AuditOptions& options, std::uint32_t index);

/// The cases that do not depend on the solver: the traps, and then the random ones.
class CaseSequence {
 public:
  /// The options must outlive it. Throws InputError unless they are valid.
  explicit CaseSequence(const AuditOptions& options) : options_(options) {
    validate(options);
    traps_ = trap_cases(options);
  }

  [[nodiscard]] std::uint32_t size() const { return trap_count() + options_.cases; }
  AuditCase operator[](std::uint32_t index) const {
    return index < trap_count() ? traps_[index] : random_case(options_, index - trap_count());
  }

 private:
  [[nodiscard]] std::uint32_t trap_count() const {
    return static_cast<std::uint32_t>(traps_.size());
  }

  const AuditOptions& options_;
  std::vector<AuditCase> traps_;
};

/// The outcome of shrink_case().
struct ShrunkCase {
  AuditCase smallest;
  std::uint32_t steps = 0;
  bool finished = true;  ///< Whether no simpler case fails. If not, the time ran out.
};

/// Simplifies a failing case step by step, among the models that the options allow.
/// The last call of `fails` that returned true was on the result, unless it took no step.
ShrunkCase shrink_case(AuditCase failing, const AuditOptions& options,
                       const std::function<bool(const AuditCase&)>& fails);

}  // namespace exactmdp
