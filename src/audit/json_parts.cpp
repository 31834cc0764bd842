#include "audit/json_parts.hpp"

#include <algorithm>

#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

void write_each(JsonWriter& json, const auto& items, const auto& write) {
  json.array(JsonWriter::Layout::one_line, [&] { std::ranges::for_each(items, write); });
}

/// A JSON number if it is a decimal, and otherwise a string such as "1/3", "inf" or "nan".
void write_number(JsonWriter& json, const GivenValue& x) {
  const auto decimal = x && x->is_finite() ? to_exact_decimal(x->finite()) : std::nullopt;
  decimal ? json.token(*decimal) : json.value(x ? to_text(*x) : "nan");
}

void write_values(JsonWriter& json, const Model& model, const auto& values) {
  write_each(json, model.visible_states(),
             [&](State state) { write_number(json, GivenValue(values.at(state))); });
}

/// A state has its action, or else an object with the probability of each.
void write_policy(JsonWriter& json, const Model& model, const StepPolicy& policy) {
  const std::vector<Rational> shares = as_stochastic_step(model, policy).probability;
  write_each(json, model.visible_states(), [&](State state) {
    if (model.is_terminal(state)) return json.token("null");
    for (std::size_t position = 0; const Choice choice : model.choices(state)) {
      const std::string& name = model.action_name(choice);
      const bool is_numbered = name == std::to_string(position++);
      if (shares[choice] == 1) return is_numbered ? json.token(name) : json.value(name);
    }
    json.object(JsonWriter::Layout::one_line, [&] {
      for (const Choice choice : model.choices(state))
        write_number(json.key(model.action_name(choice)), Extended(shares[choice]));
    });
  });
}

}  // namespace

void write_step_inputs(JsonWriter& json, const Model& model, const StepInputs& inputs) {
  json.object(JsonWriter::Layout::one_line, [&] {
    json.key("step").value(name_of(inputs.step));
    if (!inputs.values.empty()) write_values(json.key("values"), model, inputs.values);
    if (!inputs.policy.empty()) write_policy(json.key("policy"), model, inputs.policy);
    if (inputs.step != Step::stopping) return;
    write_values(json.key("next_values"), model, inputs.next_values);
    write_number(json.key("epsilon"), Extended(inputs.epsilon));
  });
}

void write_reply(JsonWriter& json, const Model& model, const SolverReply& reply) {
  const Answer& answer = reply.answer;
  json.object(JsonWriter::Layout::one_line, [&] {
    if (reply.stop) json.key("stop").value(*reply.stop);
    if (answer.values) write_values(json.key("values"), model, *answer.values);
    const PolicySequence played = answer.played();
    if (played.size() == 1) write_policy(json.key("policy"), model, played.front());
    if (played.size() > 1) {
      write_each(json.key("policies"), played,
                 [&](const StepPolicy& policy) { write_policy(json, model, policy); });
    }
    if (answer.q_values) {
      write_each(json.key("q_values"), model.visible_states(), [&](State state) {
        if (model.is_terminal(state)) return json.token("null");
        write_each(json, model.choices(state),
                   [&](Choice choice) { write_number(json, answer.q_values->at(choice)); });
      });
    }
    if (answer.error_bound) write_number(json.key("error_bound"), answer.error_bound);
    if (answer.policy_loss_bound)
      write_number(json.key("policy_loss_bound"), answer.policy_loss_bound);
  });
}

}  // namespace exactmdp
