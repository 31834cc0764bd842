#include "exactmdp/model/model.hpp"

#include <algorithm>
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
  return {table_, discount, objective_};
}

Model Model::with_objective(Objective objective) const {
  return {table_, discount_, objective};
}

Model Model::counting_steps() const {
  const auto table = std::make_shared<ModelTable>(*table_);
  const auto zero = static_cast<NumberId>(table->numbers.size());
  table->numbers.insert(table->numbers.end(), {0, 1});
  for (const State state : states()) {
    for (const Choice choice : choices(state)) table->rewards[choice] = is_terminal(state) ? zero : zero + 1;
  }
  table->written = nullptr;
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
