#include "exactmdp/model/detail/mixture.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/model/detail/exact_rows_builder.hpp"
#include "exactmdp/support/detail/slices.hpp"

namespace exactmdp {
namespace {

/// In place of a choice: the one that stays in state `term - model.choice_count()` and pays 0.
bool is_loop(const Model& model, Choice term) {
  return term >= model.choice_count();
}

/// Rows that each take one term for sure.
std::shared_ptr<const Rows> sure_rows(const std::vector<Choice>& terms) {
  ExactRows rows{.rewards = std::vector<NumberId>(terms.size()), .numbers = {0, 1}};
  rows.first_entry.resize(terms.size() + 1);
  std::iota(rows.first_entry.begin(), rows.first_entry.end(), 0);
  rows.entries.reserve(terms.size());
  for (const Choice term : terms) rows.entries.push_back({term, 1});
  return rows_of(std::move(rows));
}

ExactRows exact_mixture(const Model& model, const ExactRows& weights) {
  const ExactRows& source = model.exact_rows();
  ExactRowsBuilder rows;
  std::vector<std::optional<NumberId>> ids(source.numbers.size());
  const auto copied = [&](NumberId id) {
    if (!ids[id]) ids[id] = rows.intern(source.numbers[id]);
    return *ids[id];
  };
  for (Choice choice = 0; choice < weights.rewards.size(); ++choice) {
    const std::span<const Entry> terms = weights.row(choice);
    if (is_loop(model, terms[0].next)) {
      rows.add_loop(terms[0].next - model.choice_count());
    } else if (terms.size() == 1) {
      for (const auto [next, p] : source.row(terms[0].next)) rows.add(next, copied(p));
      rows.end_row(copied(source.rewards[terms[0].next]));
    } else {
      Rational reward;
      for (const auto& [term, weight] : look_up(terms, weights.numbers)) {
        reward += weight * model.reward(term);
        for (const auto& [next, p] : model.transitions(term))
          rows.add(next, rows.intern(weight * p));
      }
      rows.end_row(rows.intern(std::move(reward)));
    }
  }
  return std::move(rows).build();
}

/// The mean reward of some terms, with its exact sign.
Ball mixed_reward(const Model& model, const Rows& weights, Choice choice) {
  const DoubleRows& source = model.doubles();
  const std::span<const Choice> terms = weights.doubles->successors(choice);
  if (terms.size() == 1) return is_loop(model, terms[0]) ? Ball{} : source.reward(terms[0]);
  Ball reward;
  weights.doubles->for_each(choice, [&](Choice term, double weight) {
    reward = reward + weights.doubles->radius.around(weight) * source.reward(term);
  });
  if (reward.is_zero() || magnitude(reward).is_surely_positive()) return reward;
  Rational exact;
  for (const auto& [term, weight] : look_up(weights.exact->row(choice), weights.exact->numbers))
    exact += weight * model.exact_reward_alone(term);
  return Ball::around(exact);
}

DoubleRows mixture_in_doubles(const Model& model, const Rows& weights) {
  const DoubleRows& source = model.doubles();
  const DoubleRows& terms = *weights.doubles;
  UnfilledVector<std::uint32_t> first_entry(terms.row_count() + 1);
  std::size_t count = first_entry[0] = 0;
  for (Choice choice = 0; choice < terms.row_count(); ++choice) {
    for (const Choice term : terms.successors(choice))
      count += is_loop(model, term) ? 1 : source.successors(term).size();
    first_entry[choice + 1] = checked_model_size(count);
  }
  UnfilledVector<State> next(count);
  UnfilledVector<double> probabilities(count);
  UnfilledVector<double> rewards(terms.row_count());
  UnfilledVector<double> radii(terms.row_count());
  Slices(terms.row_count(), count).for_each([&](Slice slice) {
    for (const Choice choice : slice.each()) {
      std::uint32_t entry = first_entry[choice];
      const bool is_sure = terms.successors(choice).size() == 1;
      terms.for_each(choice, [&](Choice term, double weight) {
        const auto add = [&](State state, double p) {
          next[entry] = state;
          probabilities[entry++] =
              is_sure ? p : std::max(weight * p, std::numeric_limits<double>::min());
        };
        is_loop(model, term) ? add(term - model.choice_count(), 1) : source.for_each(term, add);
      });
      const Ball reward = mixed_reward(model, weights, choice);
      rewards[choice] = reward.center;
      radii[choice] = reward.radius;
    }
  });
  const auto& [a, b] = std::pair(source.radius, terms.radius);
  const ProbabilityRadius of_products{1.01 * (a.share + b.share + unit_roundoff),
                                      1.01 * (a.capped_share + b.capped_share),
                                      1.01 * (a.cap + b.cap)};
  return {.first_entry = std::move(first_entry),
          .next = std::move(next),
          .probabilities = std::move(probabilities),
          .rewards = std::move(rewards),
          .reward_radii = std::move(radii),
          .radius = terms.next.size() == terms.row_count() ? a : of_products};
}

std::shared_ptr<const Rows> mixed_rows(const Model& model,
                                       const std::shared_ptr<const Rows>& weights) {
  return derived_rows(
      model.rows(), [=] { return mixture_in_doubles(model, *weights); },
      [=] { return exact_mixture(model, *weights->exact); });
}

std::shared_ptr<const Rows> policy_rows(const Model& model, const Policy& policy) {
  require_fits(model, policy);
  return sure_rows(policy);
}

std::shared_ptr<const Rows> policy_rows(const Model& model,
                                        const StochasticPolicy<Rational>& policy) {
  require_fits(model, policy);
  ExactRowsBuilder rows;
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state))
      rows.add(choice, rows.intern(policy.probability[choice]));
    rows.end_row(rows.intern(0));
  }
  return rows_of(std::move(rows).build());
}

std::shared_ptr<const Rows> policy_rows(const Model& model,
                                        const StochasticPolicy<double>& policy) {
  const std::vector<double>& shares = policy.probability;
  if (shares.size() != model.choice_count()) {
    throw InputError(fmt::format("the policy has {} entries, and the model needs {}", shares.size(),
                                 model.choice_count()));
  }
  const auto refuse = [&](State state, const std::string& cause) {
    throw InputError(fmt::format("the policy at state {}: {}", quote(model.state_name(state)),
                                 cause.substr(0, cause.find(';'))));
  };
  const auto wild = std::ranges::find_if_not(shares, is_finite<double>);
  if (wild != shares.end())
    refuse(model.state_of(wild - shares.begin()), "a probability is NaN or infinite");
  const std::vector<Choice>& first = model.shape().first_choice;
  WrittenRows written{.first_entry = {first.begin(), first.end()},
                      .next = UnfilledVector<State>(shares.size()),
                      .probabilities = {std::make_shared<const NumberList>(
                          NumberList{{shares.begin(), shares.end()}})},
                      .repair = RowRepair::float32};
  std::iota(written.next.begin(), written.next.end(), 0);
  return rows_of(std::move(written), refuse);
}

}  // namespace

std::shared_ptr<const Rows> rows_of(const Model& model, const StepPolicy& policy) {
  return std::visit([&](const auto& kind) { return policy_rows(model, kind); }, policy);
}

Model induced_chain(const Model& model, const StepPolicy& policy) {
  const std::shared_ptr<const Rows> weights = rows_of(model, policy);
  ModelShape shape{.terminal = model.shape().terminal,
                   .action_names = model.shape().action_names,
                   .state_names = model.shape().state_names,
                   .has_end_state = model.shape().has_end_state};
  const Policy* sure = std::get_if<Policy>(&policy);
  if (sure == nullptr) shape.action_names = {"policy", ""};
  for (const State state : model.states()) {
    shape.first_choice.push_back(state + 1);
    shape.actions.push_back(sure != nullptr ? model.shape().actions[(*sure)[state]]
                                            : static_cast<int>(model.is_terminal(state)));
  }
  return {std::make_shared<const ModelShape>(std::move(shape)), mixed_rows(model, weights),
          model.discount(), model.objective()};
}

Model Model::stopped_at(const std::vector<bool>& stops) const {
  checked_model_size(std::size_t{choice_count()} + state_count());
  std::vector<Choice> terms;
  terms.reserve(choice_count());
  for (const State state : states()) {
    for (const Choice choice : choices(state))
      terms.push_back(stops[state] ? choice_count() + state : choice);
  }
  return {shape_, mixed_rows(*this, sure_rows(terms)), discount_, objective_};
}

}  // namespace exactmdp
