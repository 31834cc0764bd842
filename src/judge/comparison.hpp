/// \file
/// Holding one vector of numbers against another, where the right ones may be known only within
/// bounds.
#pragma once

#include <functional>
#include <optional>
#include <ranges>
#include <string>
#include <vector>

#include "exactmdp/judge/judge.hpp"
#include "judge/reference.hpp"

namespace exactmdp {

/// The tolerance where none is given, before it is scaled to the values.
Rational usual_tolerance();

/// Where an answer gives a number.
struct ClaimPlace {
  State state;
  std::uint32_t index;  ///< The state again or, of a Q-value, the choice.
};

/// One given number beside the right one, in doubles. For a policy, it is what that attains.
struct Claim : ClaimPlace {
  double given;
  Ball right;
  Ball gap;  ///< The error or the loss, which is `inf` for NaN.
};

/// The same in fractions.
struct ExactClaim {
  GivenValue given;
  Estimate right;
  Estimate gap;
  Rational given_radius;  ///< What a policy attains may be known only through the optimum.
};

/// All claims of one part of an answer. Each is worked out when it is asked for.
struct Claims {
  LongVector<ClaimPlace> places;
  std::function<Claim(ClaimPlace)> in_doubles;
  std::function<ExactClaim(ClaimPlace)> exactly;
  bool is_exact = false;  ///< Whether all radii are 0 in fractions.
  bool is_loss = false;   ///< Whether the gaps are a policy's.
  bool is_by_choice = false;

  [[nodiscard]] auto near() const { return places | std::views::transform(std::cref(in_doubles)); }
};

/// What becomes of a claim, from the best to the worst.
enum class Decision : std::uint8_t { passes, open, fails };

/// The one rule for when a number is close enough to the right one.
class ToleranceRule {
 public:
  /// Works the default out from the right numbers.
  ToleranceRule(const JudgeOptions& options, const Claims& claims);

  /// The one that was given, or what the default comes to.
  [[nodiscard]] const Rational& value() const { return value_; }
  /// About the largest gap that passes beside this right number.
  [[nodiscard]] double allowed(double right) const;
  /// A gap as it is reported: relative if the tolerance is.
  [[nodiscard]] Extended error(const ExactClaim& claim) const;
  [[nodiscard]] double error(
      const Claim& claim) const;  ///< \copydoc error(const ExactClaim&) const

  /// Whether a claim passes, wherever the truth lies. It is open if that depends on where.
  [[nodiscard]] Decision decide(const ExactClaim& claim) const;
  /// The same, but it is also open where doubles cannot tell.
  [[nodiscard]] Decision decide(const Claim& claim) const;

 private:
  /// The rule's constants in one arithmetic.
  template <class Number>
  struct Constants {
    Number least;  // The default depends on the right values, and so shares their uncertainty.
    Number most;
    Number floor;
    Number last_bits;
  };

  template <class Number>
  Number allowed(const Constants<Number>& constants, const Number& tolerance, const Number& size,
                 bool counts_as_it_is) const;

  bool is_relative_;
  bool is_default_;
  bool is_loss_;
  Rational value_;
  Constants<Rational> exact_;
  Constants<Ball> near_;
};

/// A state that fails, or may by the bounds.
struct Failure {
  State state;
  double gap;     ///< About its error or loss,
  double excess;  ///< how far that passes the allowed one,
  double size;    ///< and the larger of the given and the right number in size.
};

/// A finding without causes, and all that fails.
struct Comparison {
  Finding finding;
  std::vector<Failure> failures;
};

/// Nothing if bounds leave the verdict open.
std::optional<Comparison> compare(const Model& model, const Claims& claims,
                                  const ToleranceRule& tolerance);

/// Takes in the finding on the same part at a later step. The worse of the two stands.
void merge_later_step(Finding& finding, Finding later);

/// A number for a sentence.
std::string brief(const GivenValue& x, unsigned digits = 12);

}  // namespace exactmdp
