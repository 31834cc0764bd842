#include "exactmdp/model/model.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/pool.hpp"
#include "model/written_row.hpp"

namespace exactmdp {
namespace {

bool same_choice(const Model& a, const Model& b, Choice choice) {
  const auto same_transition = [](const Transition<Rational>& x, const Transition<Rational>& y) {
    return x.next == y.next && x.probability == y.probability;
  };
  return a.action_name(choice) == b.action_name(choice) && a.reward(choice) == b.reward(choice) &&
         std::ranges::equal(a.transitions(choice), b.transitions(choice), same_transition);
}

Rational checked_discount(Rational discount) {
  if (discount >= 0 && discount <= 1) return discount;
  throw InputError(fmt::format("the discount must be from 0 to 1, not {}",
                               to_decimal(discount, 20, Rounding::up)));
}

}  // namespace

std::uint32_t checked_model_size(std::size_t size) {
  if (size <= max_model_size) return static_cast<std::uint32_t>(size);
  throw LimitError(
      fmt::format("a model holds at most {} states, and as many transitions", max_model_size));
}

void ModelShape::add_end_state() {
  actions.push_back(static_cast<std::uint32_t>(action_names.size()));
  action_names.emplace_back();
  first_choice.push_back(first_choice.back() + 1);
  terminal.push_back(true);
  has_end_state = true;
}

Model::Model(std::shared_ptr<const ModelShape> shape, std::shared_ptr<const Rows> rows,
             Rational discount, Objective objective)
    : shape_(std::move(shape)),
      rows_(std::move(rows)),
      discount_(checked_discount(std::move(discount))),
      objective_(objective) {}

Rational Model::exact_reward_alone(Choice choice) const {
  const WrittenRows* rows = written();
  if (rows == nullptr) return doubles().rewards[choice] == 0 ? 0 : reward(choice);
  return expected_reward(
      *rows, choice,
      rows->outcome_rewards.empty() ? std::vector<Rational>() : WrittenRow{*rows, choice}.meant());
}

State Model::state_of(Choice choice) const {
  const auto after = std::ranges::upper_bound(shape_->first_choice, choice);
  return static_cast<State>(after - shape_->first_choice.begin() - 1);
}

std::string Model::state_name(State state) const {
  if (state >= visible_state_count()) return "(end of episode)";
  return shape_->state_names.empty() ? std::to_string(state) : shape_->state_names[state];
}

Model Model::with_discount(const Rational& discount, Binary kind) const {
  Model result = *this;
  result.discount_ = checked_discount(discount);
  result.discount_binary_ = kind;
  return result;
}

Model Model::with_objective(Objective objective) const {
  Model result = *this;
  result.objective_ = objective;
  return result;
}

Model Model::with_labels(Labels labels) const {
  for (const auto& [name, states] : labels) {
    if (states.empty() || std::ranges::max(states) < visible_state_count()) continue;
    throw InputError("the label " + quote(name) + " is on a state that the model lacks");
  }
  Model result = *this;
  result.labels_ = std::make_shared<Labels>(std::move(labels));
  return result;
}

Model Model::with_starts(const std::vector<Successor>& starts) const {
  std::map<State, Rational> merged;
  Rational sum;
  for (const auto& [state, probability] : starts) {
    if (state >= visible_state_count()) throw InputError("a start is not a state of the model");
    if (probability < 0) throw InputError("the probability of a start is negative");
    if (probability > 0) merged[state] += probability;
    sum += probability;
  }
  if (!starts.empty() && sum != 1)
    throw InputError("the probabilities of the starts do not sum to 1");
  const auto rising = std::make_shared<std::vector<Successor>>();
  for (const auto& [state, probability] : merged) rising->push_back({state, probability});
  Model result = *this;
  result.starts_ = rising;
  return result;
}

Model Model::starting_at(std::vector<State> states) const {
  std::ranges::sort(states);
  states.erase(std::unique(states.begin(), states.end()), states.end());
  std::vector<Successor> starts;
  starts.reserve(states.size());
  for (const State state : states) starts.push_back({state, fraction(1, states.size())});
  return with_starts(starts);
}

Model Model::counting_steps() const {
  UnfilledVector<double> counts(choice_count());
  for (const State state : states()) {
    for (const Choice choice : choices(state)) counts[choice] = is_terminal(state) ? 0 : 1;
  }
  return paying(std::move(counts));
}

Model Model::paying(const SharedArray<double>& amounts) const {
  const auto in_doubles = [source = rows_, amounts] {
    DoubleRows rows = *source->doubles;
    rows.rewards = amounts;
    rows.reward_radii = {};
    return rows;
  };
  const auto exactly = [source = rows_, amounts] {
    ExactRows rows = *source->exact;
    const auto first = static_cast<NumberId>(rows.numbers.size());
    Pool<double> distinct;
    std::ranges::transform(amounts, rows.rewards.begin(),
                           [&](double x) { return first + distinct.intern(x); });
    for (const double x : distinct.values()) rows.numbers.push_back(exact_value(x));
    return rows;
  };
  return {shape_, derived_rows(rows_, in_doubles, exactly), 1, Objective::max};
}

bool Model::operator==(const Model& other) const {
  const auto same_name = [&](State state) { return state_name(state) == other.state_name(state); };
  const auto same_row = [&](Choice choice) { return same_choice(*this, other, choice); };
  return discount_ == other.discount_ && objective_ == other.objective_ &&
         shape_->has_end_state == other.shape_->has_end_state &&
         shape_->terminal == other.shape_->terminal &&
         shape_->first_choice == other.shape_->first_choice &&
         std::ranges::all_of(states(), same_name) &&
         std::ranges::all_of(std::views::iota(Choice{0}, choice_count()), same_row);
}

}  // namespace exactmdp
