#include "exactmdp/certificate/detail/stages.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exactmdp/certificate/detail/action_values.hpp"
#include "exactmdp/number/detail/fraction_sum.hpp"

namespace exactmdp {
namespace {

/// At least x, if x is the result of a few operations on doubles that are not negative.
double upwards(double x) {
  return x * (1 + 0x1p-48);
}

/// Steps in doubles. A sum of n products of rounded numbers is off by less than (n + 3) 2^-52 times
/// the sum of their sizes, and the last term of `size` below covers underflow.
class DoubleSteps {
 public:
  using Number = double;

  explicit DoubleSteps(const BackwardPass& pass)
      : table_(pass.model.table()), growth_(upwards(nearest<double>(pass.discount)) + 0x1p-900) {
    for (const Rational& x : table_.numbers) {
      weights_.push_back(nearest<double>(pass.discount * x));
      rewards_.push_back(pass.question.target ? 0 : nearest<double>(x));
    }
    for (const State state : pass.model.states()) {
      const auto choices = pass.model.choices(state);
      for (const Choice choice : choices) {
        largest_reward_ = std::max(largest_reward_, std::abs(rewards_[table_.rewards[choice]]));
        // A policy's mean over the choices is one more sum.
        terms_ =
            std::max(terms_, static_cast<double>(table_.row(choice).size() + choices.size() + 4));
      }
    }
  }

  [[nodiscard]] double q_value(Choice choice, const std::vector<double>& v) const {
    double sum = rewards_[table_.rewards[choice]];
    for (const auto [next, probability] : table_.row(choice))
      sum += weights_[probability] * v[next];
    return sum;
  }

  /// Leaves the values as they are, and returns a bound on the error that they add to the next
  /// step. That also bounds their own rounding, if they are the final ones.
  double settle(const std::vector<double>& v) const {
    double largest = 0;
    for (const double x : v) largest = std::isfinite(x) ? std::max(largest, std::abs(x)) : HUGE_VAL;
    const double size = largest_reward_ + std::max(growth_, 1.0) * largest + 0x1p-900;
    return size < 0x1p1000 ? upwards(terms_ * 0x1p-52 * size) : HUGE_VAL;
  }

  [[nodiscard]] double growth() const { return growth_; }

 private:
  const ModelTable& table_;
  double growth_;
  std::vector<double> weights_;  // By number: times the discount.
  std::vector<double> rewards_;  // By number.
  double largest_reward_ = 0;
  double terms_ = 0;
};

/// Steps in fractions, which may be cut to decimals so that they do not grow with the horizon.
/// Errors are counted in units of that cut.
class FractionSteps {
 public:
  using Number = Rational;

  explicit FractionSteps(const BackwardPass& pass)
      : pass_(pass), is_discounted_(pass.discount != 1) {}

  Rational q_value(Choice choice, const std::vector<Rational>& v) {
    const ModelTable& table = pass_.model.table();
    const std::span<const Entry> row = table.row(choice);
    Rational q = v[row.front().next];  // Right for a move that is certain.
    if (row.size() > 1) {
      sum_.clear();
      for (const auto [next, probability] : row) sum_.add(table.numbers[probability], v[next]);
      q = sum_.value();
    }
    if (is_discounted_) q *= pass_.discount;
    if (!pass_.question.target) q += pass_.model.reward(choice);
    return q;
  }

  double settle(std::vector<Rational>& v) const {
    if (pass_.arithmetic.unit == 0) return 0;
    for (Rational& x : v) x = round_to_unit(x, pass_.arithmetic.unit);
    return 0.5;
  }

  [[nodiscard]] double growth() const { return upwards(nearest<double>(pass_.discount)); }

 private:
  const BackwardPass& pass_;
  bool is_discounted_;
  FractionSum sum_;
};

template <class Steps>
class Backward {
 public:
  explicit Backward(const BackwardPass& pass)
      : pass_(pass),
        model_(pass.model),
        steps_(pass),
        is_final_(final_states(model_, pass.question)),
        best_(first_choices(model_)) {}

  std::optional<Stages> run() {
    Vector optimal = final_values();
    Vector attained = optimal;
    Vector& result = pass_.optimises ? optimal : attained;
    const auto settle = [&] { return std::max(steps_.settle(optimal), steps_.settle(attained)); };
    // A step scales the error so far by the discount, and adds that of its own arithmetic, which
    // comes from the values that it reads (doubles) or from cutting those that it gives (decimals).
    double added = settle();
    double error = added;
    double largest_error = error;
    Stages stages;
    Vector second;
    for (std::uint64_t step = *pass_.question.horizon; step-- > 0 && std::isfinite(error);) {
      if (step == 0) second = result;
      if (pass_.optimises) optimal = best_step(optimal);
      if (pass_.played)
        attained = policy_step(attained, (*pass_.played)[pass_.played->size() == 1 ? 0 : step]);
      const double before = std::exchange(added, settle());
      error = upwards(steps_.growth() * error + std::max(before, added));
      largest_error = std::max(largest_error, error);
      if (pass_.optimises && pass_.played && std::isfinite(error))
        note_gap(optimal, attained, stages);
      if (pass_.on_step) pass_.on_step(step, best_);
    }
    if (!std::isfinite(error)) return std::nullopt;
    for (const Number& x : result) stages.first.emplace_back(exact_value(x));
    for (const Number& x : second) stages.second.emplace_back(exact_value(x));
    stages.error =
        exact_value(largest_error) * (pass_.arithmetic.in_doubles ? 1 : pass_.arithmetic.unit);
    return stages;
  }

 private:
  using Number = typename Steps::Number;
  using Vector = std::vector<Number>;

  [[nodiscard]] Vector final_values() const {
    const Question& question = pass_.question;
    Vector v(model_.state_count());
    for (const State state : model_.visible_states()) {
      if (question.target) v[state] = question.target->states[state] ? 1 : 0;
      if (!question.final_values.empty()) v[state] = nearest<Number>(question.final_values[state]);
    }
    return v;
  }

  Vector best_step(const Vector& v) {
    const bool maximises = model_.objective() == Objective::max;
    Vector result = v;
    for (const State state : model_.states()) {
      if (is_final_[state]) continue;
      const auto choices = model_.choices(state);
      for (const Choice choice : choices) {
        Number q = steps_.q_value(choice, v);
        if (choice != choices.front() && (maximises ? q <= result[state] : q >= result[state]))
          continue;
        result[state] = std::move(q);
        best_[state] = choice;
      }
    }
    return result;
  }

  Vector policy_step(const Vector& v, const StepPolicy& policy) {
    Vector result = v;
    for (const State state : model_.states()) {
      if (is_final_[state]) continue;
      if (const Policy* sure = std::get_if<Policy>(&policy)) {
        result[state] = steps_.q_value((*sure)[state], v);
        continue;
      }
      result[state] = 0;
      for (const Choice choice : model_.choices(state)) {
        const Rational& share = std::get<1>(policy).probability[choice];
        if (!share.is_zero()) result[state] += nearest<Number>(share) * steps_.q_value(choice, v);
      }
    }
    return result;
  }

  void note_gap(const Vector& optimal, const Vector& attained, Stages& stages) const {
    for (const State state : model_.states()) {
      if (optimal[state] == attained[state]) continue;
      Rational gap = abs(exact_value(optimal[state]) - exact_value(attained[state]));
      if (gap <= stages.largest_gap) continue;
      stages.largest_gap = std::move(gap);
      stages.worst_state = state;
    }
  }

  const BackwardPass& pass_;
  const Model& model_;
  Steps steps_;
  std::vector<bool> is_final_;
  Policy best_;
};

}  // namespace

std::optional<Stages> run(const BackwardPass& pass) {
  return pass.arithmetic.in_doubles ? Backward<DoubleSteps>(pass).run()
                                    : Backward<FractionSteps>(pass).run();
}

StepArithmetic decimals_within(const Rational& error, std::uint64_t horizon) {
  return {.unit = error == 0
                      ? 0
                      : power(10, -std::max<std::int64_t>(0, places_for(error / (horizon + 1))))};
}

std::vector<std::vector<Choice>> first_greedy_choices(const Model& model, const Question& question,
                                                      const Stages& stages) {
  const std::vector<Extended> q = action_values(model, question, stages.second, std::nullopt);
  std::vector<std::vector<Choice>> greedy(model.state_count());
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      if (q[choice] == stages.first[state]) greedy[state].push_back(choice);
    }
  }
  return greedy;
}

}  // namespace exactmdp
