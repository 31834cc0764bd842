/// \file
/// GoogleTest matchers. They are all inline, so they use the GoogleTest of the including project.
///
///     EXPECT_THAT(values, AreOptimalValues(model));
///     EXPECT_THAT(actions, IsEpsilonOptimal(model, 1e-3));
///     EXPECT_THAT(my_solver, PassesAudit());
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

/// Matches a Solver that passes audit(). If it declined a model, or a known finding is gone or
/// lacks a record, the summary goes to `std::clog`.
inline auto PassesAudit(const AuditOptions& options = {}) {
  return ObjectionMatcher("passes the audit", [=](const Solver& solver) {
    const AuditReport report = audit(solver, options);
    const bool has_news = !report.gone.empty() || !report.unsupported.empty() ||
                          std::ranges::any_of(report.findings, &Counterexample::unwatched_models);
    if (report.passed() && has_news) std::clog << summarize(report);
    return report.passed() ? std::nullopt : std::optional(describe(report));
  });
}

/// Matches a Backup against which find_violation() finds nothing.
inline auto Obeys(Law law, const AuditOptions& options = {}) {
  return ObjectionMatcher(
      "obeys the law", [=](const Backup& backup) { return find_violation(law, backup, options); });
}

}  // namespace exactmdp
