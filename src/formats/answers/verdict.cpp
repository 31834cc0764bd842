#include "exactmdp/formats/verdict.hpp"

#include <fmt/format.h>

#include "exactmdp/formats/solution.hpp"
#include "exactmdp/judge/parts.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

using enum JsonWriter::Layout;

void write_finding(JsonWriter& json, const Model& model, const Finding& finding) {
  json.key("verdict").value(finding.passed ? "pass" : "fail");
  json.key("worst_state").value(model.state_name(finding.worst_state));
  if (finding.worst_step) json.key("worst_step").value(*finding.worst_step);
  if (finding.worst_action)
    json.key("worst_action").value(model.action_name(*finding.worst_action));
  json.key("error").value(to_text(finding.error));
  json.key("given").value(finding.given ? to_text(*finding.given) : "nan");
  json.key("right").value(to_text(finding.right));
  if (finding.regret) json.key("regret").value(to_text(*finding.regret));
  json.key("tolerance").value(to_fraction(finding.tolerance));
  json.key("uncertainty").value(to_fraction(finding.uncertainty));
  json.key("causes").array(one_line, [&] {
    for (const Cause& cause : finding.causes) {
      json.object(one_line, [&] {
        json.key("kind").value(name_of(cause.kind));
        json.key("description").value(cause.description);
      });
    }
  });
}

}  // namespace

void write_json_verdict(JsonWriter& json, const Model& model, const Verdict& verdict) {
  json.object(item_per_line, [&] {
    json.key("version").value(1U);
    json.key("verdict").value(verdict.passed() ? "pass" : "fail");
    json.key("tolerance").value(to_fraction(verdict.tolerance));
    json.key("relative").value(verdict.relative);
    json.key("adjusted_rows").value(model.adjustments().rows);
    json.key("reading").value(name_of(verdict.reading));
    for (const AnswerPart& part : answer_parts()) {
      const std::optional<Finding>& finding = verdict.*part.finding;
      if (finding)
        json.key(part.key).object(one_line, [&] { write_finding(json, model, *finding); });
    }
    if (const std::optional<Finding>& greedy = verdict.greedy_policy) {
      json.key("greedy_policy").object(one_line, [&] {
        json.key("loss").value(to_text(greedy->error));
        json.key("worst_state").value(model.state_name(greedy->worst_state));
        if (greedy->regret) json.key("regret").value(to_text(*greedy->regret));
        json.key("uncertainty").value(to_fraction(greedy->uncertainty));
      });
    }
    json.key("notes").array(one_line, [&] {
      for (const std::string& note : verdict.notes) json.value(note);
    });
  });
}

void write_json_verdict(JsonWriter& json, const Model& model, const Verification& verification) {
  json.object(one_line, [&] {
    json.key("version").value(1U);
    json.key("verdict").value(verification.accepted() ? "pass" : "fail");
    if (verification.accepted()) return;
    const auto& [state, cause] = *verification.rejection;
    json.key("state").token(state ? json_string(model.state_name(*state)) : "null");
    json.key("cause").value(cause);
  });
}

std::string describe_accepted(const Solution& solution) {
  const bool has_steps = solution.step_count() > 1;
  if (solution.accuracy == Accuracy::exact) {
    return fmt::format("the values are optimal, and the {} them{}{}",
                       has_steps ? "policies attain" : "policy attains",
                       solution.q_values ? "; the Q-values are exact" : "",
                       solution.occupancy ? "; the occupancies are exact" : "");
  }
  const bool has_infinity = solution.values.has_infinity(1) || solution.values.has_infinity(-1);
  const std::string loss = solution.policy_loss_bound == 0
                               ? "nothing"
                               : "at most " + to_plain_text(solution.policy_loss_bound);
  std::string sentence = fmt::format(
      "each {}value is within {} of the optimal one, and {}the {} {}",
      has_infinity ? "finite " : "", to_plain_text(solution.error_bound),
      has_infinity ? "in those states " : "", has_steps ? "policies lose" : "policy loses", loss);
  if (has_infinity)
    sentence +=
        "; the infinite values are right and the policy attains them, with no bound on its loss "
        "there";
  if (solution.q_values)
    sentence +=
        "; each Q-value is within " + to_plain_text(solution.q_error_bound) + " of the true one";
  if (solution.occupancy) {
    sentence += "; the errors of the occupancies add up to at most " +
                to_plain_text(solution.occupancy->error_bound);
  }
  return sentence;
}

}  // namespace exactmdp
