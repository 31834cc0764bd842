#include "audit/law_checks.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "audit/pages.hpp"
#include "audit/rounding.hpp"
#include "audit/step_inputs.hpp"
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

/// A vector, and the backup's answer for it.
struct BackedUp {
  std::vector<Rational> input;
  GivenValues output;
};

/// The differences U - V. A constant attains the bound of the contraction, and a small one finds a
/// jump. A rise in one state can change which action is best.
std::vector<std::vector<Rational>> differences_to_try(const PosedModel& posed) {
  const State count = posed.model.state_count();
  const Rational size = max(largest_listed_reward(posed), sup_norm(posed.inputs->values));
  const Rational scale = power(10, decimal_exponent(max(size, Rational(1))));
  std::vector<std::vector<Rational>> differences;
  for (const Rational& constant : {scale, -7 * scale, 7 * scale / 10'000})
    differences.emplace_back(count, constant);
  if (count == 1) return differences;
  for (State state = 0; state < min(count, State{4}); ++state)
    differences.emplace_back(count)[state] = state % 2 == 0 ? scale : scale / 2;
  std::vector<Rational>& zigzag = differences.emplace_back(count, scale);
  for (State state = 0; state < count; state += 2) zigzag[state] = -scale;
  return differences;
}

/// A sweep in place hands each state's error on to the later ones, which makes at most min(n, H) δ.
/// The operator may have constants of its own, such as a temperature, so the size counts its
/// results, and is at least 1.
Rational rounding_of_sweep(const PosedModel& posed, const BackedUp& sweep,
                           const AuditTerms& terms) {
  Rational size = max(Rational(1), sup_norm(sweep.input));
  for (const State state : posed.model.visible_states()) {
    const GivenValue value = sweep.output.at(state);
    if (value && value->is_finite()) size = max(size, abs(value->finite()));
  }
  return min(Rational(posed.model.state_count()), horizon(posed.model.discount())) *
         backup_rounding(posed, size, terms);
}

/// Nothing if the law says nothing about these two vectors.
std::optional<Inequality> law_between(Law law, const PosedModel& posed, const BackedUp& u,
                                      const BackedUp& v, const Rational& rounding) {
  const Rational& discount = posed.model.discount();
  const std::vector<Rational> rise = difference(u.input, v.input);
  const auto inequality = [&](const char* left_name, const char* limit_name, const Rational& limit,
                              const auto& left) {
    return at_worst_state(posed, left_name, limit_name, [&](State s) {
      const GivenValue fu = u.output.at(s);
      const GivenValue fv = v.output.at(s);
      const bool are_numbers = fu && fv && fu->is_finite() && fv->is_finite();
      return Sides{are_numbers ? Extended(left(fu->finite() - fv->finite())) : Extended::infinity(),
                   limit};
    });
  };
  if (law == Law::contraction) {
    return inequality("|FU(s) - FV(s)|", "discount * max|U - V| + rounding",
                      discount * sup_norm(rise) + rounding,
                      [](const Rational& change) { return abs(change); });
  }
  if (law == Law::monotonicity && smallest(rise) >= 0)
    return inequality("U >= V, so FV(s) - FU(s)", "rounding", rounding, std::negate());
  if (law == Law::monotonicity && largest(rise) <= 0)
    return inequality("U <= V, so FU(s) - FV(s)", "rounding", rounding,
                      [](const Rational& change) { return change; });
  if (law == Law::shift && span_of(rise) == 0) {
    return inequality(
        "U = V + c, so |FU(s) - FV(s) - discount * c|", "rounding", rounding,
        [&](const Rational& change) { return abs(change - discount * rise.front()); });
  }
  return std::nullopt;
}

std::string describe_breach(Law law, const Model& model, const BackedUp& u, const BackedUp& v) {
  const auto listed = [&](const std::vector<Rational>& x) {
    return listed_values(model, std::vector<GivenValue>(x.begin(), x.end()));
  };
  return fmt::format(
      "This backup F breaks the law of {}:\n  V = {} gives FV = {}\n  U = {} gives FU = {}",
      name_of(law), listed(v.input), listed_values(model, v.output), listed(u.input),
      listed_values(model, u.output));
}

}  // namespace

std::vector<LawCheck> check_laws(std::span<const Law> laws, const PosedModel& posed,
                                 const GivenValues& answer, const AuditTerms& terms,
                                 const BackupProbe& probe) {
  const BackedUp v{posed.inputs->values, answer};
  std::vector<std::pair<BackedUp, Rational>> others;  // Each with the rounding of both sweeps.
  PosedModel other = posed;
  for (std::vector<Rational>& values : differences_to_try(posed)) {
    std::ranges::transform(values, v.input, values.begin(), std::plus());
    other.inputs =
        inputs_with_values(Step::backup, posed.model, std::move(values), terms.tolerance);
    const BackedUp u{other.inputs->values, probe(other)};
    others.emplace_back(u, rounding_of_sweep(posed, u, terms) + rounding_of_sweep(posed, v, terms));
  }

  constexpr std::array theorems{pages::contraction_optimal, pages::monotonicity,
                                pages::constant_shift};
  std::vector<LawCheck> checks;
  for (const Law law : laws) {
    std::optional<StepCheck> worst;
    for (const auto& [u, rounding] : others) {
      std::optional<Inequality> found = law_between(law, posed, u, v, rounding);
      if (!found ||
          (worst && found->left - found->limit <= worst->inequality.left - worst->inequality.limit))
        continue;
      worst = {AnswerParts::values, found->holds() ? "" : describe_breach(law, posed.model, u, v),
               theorems.at(static_cast<std::size_t>(law)), std::move(*found)};
    }
    if (worst) checks.push_back({law, std::move(*worst)});
  }
  return checks;
}

std::string listed_values(const Model& model, const GivenValues& values) {
  std::vector<std::string> texts;
  for (const State state : model.visible_states()) texts.push_back(value_text(values.at(state)));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

}  // namespace exactmdp
