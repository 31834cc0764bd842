#include "exactmdp/model/model.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"

namespace exactmdp {
namespace {

bool same_choice(const Model& a, const Model& b, Choice choice) {
  const auto same_transition = [](const Transition<Rational>& x, const Transition<Rational>& y) {
    return x.next == y.next && x.probability == y.probability;
  };
  return a.action_name(choice) == b.action_name(choice) && a.reward(choice) == b.reward(choice) &&
         std::ranges::equal(a.transitions(choice), b.transitions(choice), same_transition);
}

/// Prepares a copy of a table for other rows or rewards. Returns where 0 stands, with 1 after it.
NumberId add_zero_and_one(ModelTable& table) {
  table.written = nullptr;
  table.numbers.insert(table.numbers.end(), {0, 1});
  return static_cast<NumberId>(table.numbers.size() - 2);
}

}  // namespace

Model::Model(std::shared_ptr<const ModelTable> table, Rational discount, Objective objective)
    : table_(std::move(table)), discount_(std::move(discount)), objective_(objective) {
  if (discount_ < 0 || discount_ > 1) {
    throw InputError(fmt::format("the discount must be from 0 to 1, not {}",
                                 to_decimal(discount_, 20, Rounding::up)));
  }
}

State Model::state_of(Choice choice) const {
  const auto after = std::ranges::upper_bound(table_->first_choice, choice);
  return static_cast<State>(after - table_->first_choice.begin() - 1);
}

std::string Model::state_name(State state) const {
  if (state >= visible_state_count()) return "(end of episode)";
  return table_->state_names.empty() ? std::to_string(state) : table_->state_names[state];
}

Model Model::with_discount(const Rational& discount) const {
  Model result(table_, discount, objective_);
  result.labels_ = labels_;
  result.starts_ = starts_;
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

Model Model::stopped_at(const std::vector<bool>& stops) const {
  const auto table = std::make_shared<ModelTable>(*table_);
  const NumberId zero = add_zero_and_one(*table);
  table->entries.clear();
  for (const State state : states()) {
    for (const Choice choice : choices(state)) {
      if (stops[state]) {
        table->entries.push_back({state, zero + 1});
        table->rewards[choice] = zero;
      } else {
        std::ranges::copy(table_->row(choice), std::back_inserter(table->entries));
      }
      table->first_entry[choice + 1] = static_cast<std::uint32_t>(table->entries.size());
    }
  }
  Model result = *this;
  result.table_ = table;
  return result;
}

Model Model::counting_steps() const {
  const auto table = std::make_shared<ModelTable>(*table_);
  const NumberId zero = add_zero_and_one(*table);
  for (const State state : states()) {
    for (const Choice choice : choices(state))
      table->rewards[choice] = is_terminal(state) ? zero : zero + 1;
  }
  return {table, 1, Objective::max};
}

bool Model::operator==(const Model& other) const {
  const auto same_name = [&](State state) { return state_name(state) == other.state_name(state); };
  const auto same_row = [&](Choice choice) { return same_choice(*this, other, choice); };
  return discount_ == other.discount_ && objective_ == other.objective_ &&
         table_->has_end_state == other.table_->has_end_state &&
         table_->terminal == other.table_->terminal &&
         table_->first_choice == other.table_->first_choice &&
         std::ranges::all_of(states(), same_name) &&
         std::ranges::all_of(std::views::iota(Choice{0}, choice_count()), same_row);
}

}  // namespace exactmdp
