#include "tests/audit/zoo.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "tests/audit/zoo_model.hpp"

namespace exactmdp::test {
namespace {

/// The solvers for the discounted total.
class ZooRun : public ZooModel {
 public:
  using ZooModel::ZooModel;

  [[nodiscard]] Vector iterate(Method method) const {
    if (bug_ == Bug::divides_by_discount && discount_ == 0) {
      throw SolverError(FaultKind::crash, "division by zero");
    }
    Vector v(rows_.size());
    for (int sweeps = 1;; ++sweeps) {
      const Vector old = v;
      for (State state = 0; state < v.size(); ++state) {
        v[state] = backup(state, method == Method::gauss_seidel ? v : old);
      }
      const Vector change = difference(v, old);
      if (method == Method::span_stop && is_small(span_of(change))) {
        const double middle = (largest(change) + smallest(change)) / 2;
        const double offset = bug_ == Bug::span_without_offset ? 0 : middle;
        for (double& value : v) value += offset * discount_ / (1 - discount_);
        return v;
      }
      if (should_stop(sweeps, old, v)) return v;
    }
  }

  [[nodiscard]] Vector iterate_policies() const {
    Actions policy(rows_.size());
    for (int rounds = 1;; ++rounds) {
      Vector v = bug_ == Bug::evaluates_by_100_sweeps ? sweep_policy(policy) : eliminate(policy);
      const Actions best = greedy(v);
      const Actions old = policy;
      for (State state = 0; state < v.size(); ++state) {
        const double gain = q(state, best[state], v) - q(state, policy[state], v);
        if (!is_small(gain)) policy[state] = best[state];
      }
      if (policy == old || rounds == (bug_ == Bug::cap_of_20_policies ? 20 : 1000)) return v;
    }
  }

  [[nodiscard]] Answer answer(const Model& model, Vector v) const {
    Actions policy = greedy(bug_ == Bug::policy_from_rewards ? Vector(v.size()) : v);
    for (double& value : v) {
      value *= sign_;
      if (bug_ == Bug::six_significant_digits) value = std::stod(fmt::format("{:g}", value));
    }
    if (bug_ == Bug::actions_sorted_as_text) {
      for (State state = 0; state < v.size(); ++state) {
        policy[state] = std::ranges::count_if(
            std::views::iota(std::size_t{0}, rows_[state].size()), [&](std::size_t action) {
              return std::to_string(action) < std::to_string(policy[state]);
            });
      }
    }
    if (bug_ == Bug::missing_action_pays_zero) return values_answer(model, v);
    if (bug_ == Bug::span_in_place_policy_alone) return policy_answer(model, policy);
    return full_answer(model, v, policy);
  }

  [[nodiscard]] Answer q_answer(const Model& model, const Vector& v) const {
    std::vector<GivenValue> table(model.choice_count(), Extended(Rational()));
    for (const State state : model.visible_states()) {
      for (std::size_t action = 0; action < rows_[state].size(); ++action) {
        double value = q(state, action, v);
        if (bug_ == Bug::q_counts_reward_twice) value += rows_[state][action].reward;
        if (bug_ == Bug::q_is_advantage) value -= v[state];
        if (bug_ == Bug::q_of_best_action_alone && value < v[state] - epsilon) value = 0;
        table[model.choices(state).front() + action] = given_value(sign_ * value);
      }
    }
    return {.q_values = std::move(table)};
  }

 private:
  /// The textbook rule. At discount 1 it counts on an expected duration of at most 1000 steps.
  [[nodiscard]] bool is_small(double change) const {
    return 2 * change < epsilon * (discount_ < 1 ? 1 - discount_ : 1e-3);
  }

  [[nodiscard]] bool should_stop(int sweeps, const Vector& old, const Vector& v) const {
    const double change = sup_distance(old, v);
    switch (bug_) {
      case Bug::cap_of_250_sweeps:
        return is_small(change) || sweeps == 250;
      case Bug::cap_of_10000_sweeps:
        return is_small(change) || sweeps == 10'000;
      case Bug::change_below_tolerance:
        return change < epsilon;
      case Bug::relative_change:
        return is_small(change / std::max(1.0, sup_norm(v)));
      case Bug::change_without_abs:
        return is_small(largest(difference(v, old)));
      case Bug::change_of_last_state:
        return is_small(std::abs(v.back() - old.back()));
      case Bug::span_in_place:
      case Bug::span_in_place_policy_alone:
        return is_small(span_of(difference(v, old)));
      case Bug::stops_on_stable_policy:
        return greedy(old) == greedy(v) || sweeps == 100'000;
      default:
        if (sweeps == 1'000'000) throw SolverError(FaultKind::timeout, "it does not settle");
        return is_small(change);
    }
  }

  [[nodiscard]] Vector sweep_policy(const Actions& policy) const {
    Vector v(rows_.size());
    for (int sweep = 0; sweep < 100; ++sweep) {
      for (State state = 0; state < v.size(); ++state) v[state] = q(state, policy[state], v);
    }
    return v;
  }

  /// Gauss-Jordan on (I - γP | r), which is diagonally dominant and so needs no pivoting.
  [[nodiscard]] Vector eliminate(const Actions& policy) const {
    const std::size_t n = rows_.size();
    std::vector<Vector> system(n, Vector(n + 1));
    for (State state = 0; state < n; ++state) {
      const Row& row = rows_[state][policy[state]];
      system[state][state] = 1;
      system[state][n] = row.reward;
      for (const auto& [next, probability] : row.next)
        system[state][next] -= discount_ * probability;
    }
    for (std::size_t pivot = 0; pivot < n; ++pivot) {
      for (std::size_t i = 0; i < n; ++i) {
        if (i == pivot || system[i][pivot] == 0) continue;
        const double factor = system[i][pivot] / system[pivot][pivot];
        for (std::size_t j = pivot; j <= n; ++j) system[i][j] -= factor * system[pivot][j];
      }
    }
    Vector v(n);
    for (std::size_t i = 0; i < n; ++i) v[i] = system[i][n] / system[i][i];
    return v;
  }
};

}  // namespace

Answer ZooSolver::ask(const PosedModel& posed, Seconds /*timeout*/,
                      const std::function<void()>& /*while_waiting*/) {
  if (posed.question.horizon) return horizon_answer(posed, bug_);
  if (posed.question.criterion == Criterion::average) return average_answer(posed, method_, bug_);
  const Model& model = posed.model;
  const ZooRun run(posed, bug_);
  const Vector v =
      method_ == Method::policy_iteration ? run.iterate_policies() : run.iterate(method_);
  if (posed.parts == AnswerParts::q_values) return run.q_answer(model, v);
  Answer answer = run.answer(model, v);
  if (method_ == Method::span_stop) answer.error_bound = answer.policy_loss_bound = power(10, -6);
  if (bug_ == Bug::claims_a_tiny_error) answer.error_bound = power(10, -30);
  return answer;
}

}  // namespace exactmdp::test
