/// \file
/// GoogleTest matchers. They are all inline, so they use the GoogleTest of the including project.
///
///     EXPECT_THAT(values, AreOptimalValues(model));
///     EXPECT_THAT(actions, IsEpsilonOptimal(model, 1e-3));
///     EXPECT_THAT(my_solver, PassesAudit());
///     EXPECT_THAT(my_stopping_rule, PassesStoppingAudit());
///     EXPECT_THAT(my_backup, Obeys(Law::contraction));
#pragma once

#include <algorithm>
#include <concepts>
#include <iostream>
#include <optional>
#include <string>
#include <utility>

#include <gmock/gmock.h>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/audit/audit.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/audit/steps.hpp"
#include "exactmdp/judge/judge.hpp"
#include "exactmdp/number/parse.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "exactmdp/testing/laws.hpp"

namespace exactmdp {

/// A tolerance, where a float or a double means its shortest decimal: 1e-6 is exactly a millionth.
struct Tolerance {
  Tolerance() = default;  ///< The judge's default.
  Tolerance(Rational exact) : value(std::move(exact)) {}
  Tolerance(double rounded) : value(decimal_of(rounded)) {}
  Tolerance(std::same_as<float> auto rounded) : value(decimal_of(rounded)) {}

  /// The tolerance for a sentence.
  [[nodiscard]] std::string in_words() const {
    return value ? to_decimal(*value, 6) : "the default tolerance";
  }

  std::optional<Rational> value;

 private:
  static Rational decimal_of(std::floating_point auto rounded) {
    const DefaultFloatEnvironment environment;
    return shortest_decimal(rounded).value;
  }
};

/// Matches whatever `objection` has nothing against. It returns an optional string.
template <class Objection>
class ObjectionMatcher {
 public:
  /// \cond
  using is_gtest_matcher = void;

  ObjectionMatcher(std::string claim, Objection objection)
      : claim_(std::move(claim)), objection_(std::move(objection)) {}

  template <class Subject>
  bool MatchAndExplain(const Subject& subject, std::ostream* out) const {
    const std::optional<std::string> found = objection_(subject);
    if (found && out != nullptr) *out << '\n' << *found;
    return !found;
  }
  void DescribeTo(std::ostream* out) const { *out << claim_; }
  void DescribeNegationTo(std::ostream* out) const { *out << "not: " << claim_; }
  /// \endcond

 private:
  std::string claim_;
  Objection objection_;
};

/// The judge's words on an answer that fails, or nothing.
inline std::optional<std::string> objection_to(const Model& model, const Answer& answer,
                                               const Tolerance& tolerance) {
  const DefaultFloatEnvironment environment;
  const JudgeOptions options{.tolerance = tolerance.value, .relative = false, .oracle = {}};
  const Verdict verdict = judge(model, answer, options);
  if (verdict.passed()) return std::nullopt;
  return describe(model, verdict, options);
}

/// Matches a range of floats or exact numbers, each within the tolerance of the optimal value.
inline auto AreOptimalValues(const Model& model, const Tolerance& tolerance = {}) {
  return ObjectionMatcher("are within " + tolerance.in_words() + " of the optimal values",
                          [=](const auto& values) {
                            return objection_to(model, values_answer(model, values), tolerance);
                          });
}

/// Matches a policy that loses at most epsilon in every state. The policy is a range that has, for
/// each state, the position of its action, from 0.
inline auto IsEpsilonOptimal(const Model& model, const Tolerance& epsilon = {}) {
  return ObjectionMatcher("is a policy that loses at most " + epsilon.in_words(),
                          [=](const auto& actions) {
                            return objection_to(model, policy_answer(model, actions), epsilon);
                          });
}

/// The report of an audit that failed, or nothing. If it passed with a declined model, or with a
/// known finding that is gone or lacks a record, the summary goes to `std::clog`.
inline std::optional<std::string> objection_to(const AuditReport& report) {
  const bool has_news = !report.gone.empty() || !report.unsupported.empty() ||
                        std::ranges::any_of(report.findings, &Counterexample::unwatched_models);
  if (report.passed() && has_news) std::clog << summarize(report);
  return report.passed() ? std::nullopt : std::optional(describe(report));
}

/// Matches a Solver that passes audit().
inline auto PassesAudit(const AuditOptions& options = {}) {
  return ObjectionMatcher("passes the audit", [=](const Solver& solver) {
    return objection_to(audit(solver, options));
  });
}

/// Matches a function that passes audit_step().
template <Step step>
auto PassesStepAudit(const AuditOptions& options = {}) {
  return ObjectionMatcher(
      "passes the audit of the step " + std::string(name_of(step)),
      [=](const auto& function) { return objection_to(audit_step<step>(function, options)); });
}

/// Matches a function from a Model and values V to \f$TV\f$.
inline auto PassesBackupAudit(const AuditOptions& options = {}) {
  return PassesStepAudit<Step::backup>(options);
}

/// Matches a function from a Model and values to the positions of greedy actions.
inline auto PassesGreedyAudit(const AuditOptions& options = {}) {
  return PassesStepAudit<Step::greedy>(options);
}

/// Matches a function from a Model and a policy to its values.
inline auto PassesEvaluationAudit(const AuditOptions& options = {}) {
  return PassesStepAudit<Step::evaluation>(options);
}

/// Matches a function from a Model and a policy to a better policy.
inline auto PassesImprovementAudit(const AuditOptions& options = {}) {
  return PassesStepAudit<Step::improvement>(options);
}

/// Matches a function from a Model, V, \f$TV\f$ and ε to whether value iteration may stop.
inline auto PassesStoppingAudit(const AuditOptions& options = {}) {
  return PassesStepAudit<Step::stopping>(options);
}

/// Matches a backup against which find_violation() finds nothing.
inline auto Obeys(Law law, const AuditOptions& options = {}) {
  return ObjectionMatcher("obeys the law of " + std::string(name_of(law)),
                          [=](const auto& backup) { return find_violation(law, backup, options); });
}

}  // namespace exactmdp
