#include "exactmdp/certificate/detail/stages.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exactmdp/certificate/detail/action_values.hpp"
#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/certificate/detail/soft_backup.hpp"
#include "exactmdp/model/detail/model_slices.hpp"

namespace exactmdp {
namespace {

/// Steps in balls, each of which carries its own error.
///
/// Over a long horizon the values grow far beyond their differences, and so would their rounding.
/// So each is held as a level, which all share, plus its ball. A step commutes with that shift.
class BallSteps {
 public:
  using Number = Ball;
  struct Vector {
    EnclosedValues above_level;
    double level = 0;
    double next_level = 0;  ///< Any number would do.

    [[nodiscard]] Ball at(State state) const {
      return level == 0 ? above_level.balls[state] : Ball{level, 0} + above_level.balls[state];
    }
  };

  /// The value of a final state takes no step, so beside one the level stays 0.
  BallSteps(const BackwardPass& pass, bool has_final_state)
      : pass_(pass), discounting_(pass.discount), has_final_state_(has_final_state) {}

  static Balls& numbers(Vector& v) { return v.above_level.balls; }
  static Ball number(const Rational& x) { return x == 1 ? Ball{1, 0} : Ball::around(x); }
  /// Makes `best` the larger of the two, and says whether that is the other.
  static bool take_larger(Ball& best, Ball other) {
    return std::exchange(best, larger_of(best, other)).center < other.center;
  }

  /// Gives r + discount P v by choice.
  [[nodiscard]] EnclosedBackup backup_of(const Vector& v) const {
    return {pass_.model, discounting_, pass_.question.pays_rewards(), v.above_level};
  }

  /// Returns false once doubles have overflowed.
  bool end_step(Vector& optimal, Vector& attained) {
    for (Vector* v : {&optimal, &attained}) {
      if (numbers(*v).empty()) continue;
      const Range range = move_level(*v);
      const Ball largest =
          Ball{std::abs(v->level), 0} + Ball{std::max(range.high, -range.low), range.radius};
      // The truth is so far from the shortest decimal of a center.
      error_ = std::max(error_, distance(Ball::around(largest.center), largest).upper());
      if (!std::isfinite(range.total)) return false;
      // The level follows the value nearest to 0, so that small values keep their digits.
      if (!has_final_state_)
        v->next_level = std::clamp(0.0, v->level + range.low, v->level + range.high);
    }
    for (State state = 0; state < std::min(numbers(optimal).size(), numbers(attained).size());
         ++state) {
      const double gap = distance(optimal.at(state), attained.at(state)).upper();
      if (gap > std::exchange(loss_, std::max(loss_, gap))) worst_state_ = state;
    }
    return std::isfinite(error_ + loss_);
  }

  [[nodiscard]] Stages stages(Vector first, Vector second) const {
    for (Vector* v : {&first, &second}) {
      for (State state = 0; state < numbers(*v).size(); ++state) numbers(*v)[state] = v->at(state);
    }
    return {decimals_of(numbers(first)),
            decimals_of(numbers(second)),
            exact_value(error_),
            exact_value(loss_),
            worst_state_,
            std::move(numbers(first)),
            std::move(numbers(second))};
  }

 private:
  /// The extremes of some balls.
  struct Range {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double radius = 0;
    double total = 0;  ///< Of the radii. It keeps a NaN, which comparisons would drop.

    void merge(const Range& other) {
      *this = {std::min(low, other.low), std::max(high, other.high), std::max(radius, other.radius),
               total + other.total};
    }
  };

  /// The step has left the level out. This adds it, discounted, and takes the next one off.
  Range move_level(Vector& v) const {
    const Ball shift =
        Ball::around(pass_.discount * exact_value(v.level) - exact_value(v.next_level));
    v.level = v.next_level;
    Balls& balls = numbers(v);
    return Slices(balls.size(), balls.size()).fold([&](Slice slice) {
      Range range;
      for (const State state : slice.each()) {
        const Ball ball = shift.is_zero() ? balls[state] : balls[state] = balls[state] + shift;
        range.merge({ball.center, ball.center, ball.radius, ball.radius});
      }
      return range;
    });
  }

  static PackedValues decimals_of(const Balls& balls) {
    std::vector<double> centers(balls.size());
    std::ranges::transform(balls, centers.begin(), &Ball::center);
    return PackedValues::of_doubles(std::move(centers));
  }

  const BackwardPass& pass_;
  Discounting discounting_;
  bool has_final_state_;
  double error_ = 0;
  double loss_ = 0;
  State worst_state_ = 0;
};

/// Steps in fractions, which may be cut to decimals so that they do not grow with the horizon.
class FractionSteps {
 public:
  using Number = Rational;
  using Vector = std::vector<Rational>;

  FractionSteps(const BackwardPass& pass, bool /*has_final_state*/)
      : unit_(pass.arithmetic.unit),
        units_per_step_(pass.question.temperature ? 1 : 0.5),
        discount_(Ball::around(pass.discount)),
        backup_(pass.model, pass.discount, pass.question.pays_rewards()) {}

  static Vector& numbers(Vector& v) { return v; }
  static Rational number(const Rational& x) { return x; }
  static bool take_larger(Rational& best, Rational other) {
    if (other <= best) return false;
    best = std::move(other);
    return true;
  }

  [[nodiscard]] auto backup_of(const Vector& v) const {
    return [this, &v](Choice choice) { return backup_(choice, entries_of(v)).value(); };
  }

  /// A step scales the error so far by the discount, and cutting its values adds half a unit.
  /// So do the logarithms under a temperature.
  bool end_step(Vector& optimal, Vector& attained) {
    if (unit_ != 0) {
      for (Vector* v : {&optimal, &attained}) {
        for (Rational& x : *v) x = round_to_unit(x, unit_);
      }
      error_ = discount_ * error_ + Ball{units_per_step_, 0};
    }
    for (State state = 0; state < std::min(optimal.size(), attained.size()); ++state) {
      if (optimal[state] != attained[state] &&
          take_larger(largest_gap_, abs(optimal[state] - attained[state])))
        worst_state_ = state;
    }
    return error_.is_finite();
  }

  [[nodiscard]] Stages stages(const Vector& first, const Vector& second) const {
    const Rational error = exact_value(error_.upper()) * unit_;
    return {packed(first), packed(second), error, largest_gap_ + 2 * error, worst_state_};
  }

 private:
  Rational unit_;
  double units_per_step_;
  Ball discount_;
  ExactBackup backup_;
  Ball error_;  // In units. It never falls.
  Rational largest_gap_;
  State worst_state_ = 0;
};

template <class Steps>
class Backward {
 public:
  explicit Backward(const BackwardPass& pass)
      : pass_(pass),
        model_(pass.model),
        is_final_(final_states(model_, pass.question)),
        steps_(pass, std::ranges::count(is_final_, true) > 0),
        best_(first_choices(model_)) {
    const Question& question = pass.question;
    if (!question.temperature) return;
    // In doubles the error only sets the digits of the softmax.
    soft_.emplace(model_, *question.temperature,
                  pass.arithmetic.in_doubles
                      ? question.tolerance.value_or(1) / *question.horizon / 100
                      : pass.arithmetic.unit / 2);
  }

  std::optional<Stages> run() {
    Vector optimal = pass_.optimises ? final_values() : Vector();
    Vector attained = pass_.played != nullptr ? final_values() : Vector();
    Vector& result = pass_.optimises ? optimal : attained;
    Vector second;
    if (!steps_.end_step(optimal, attained)) return std::nullopt;
    for (std::uint64_t step = *pass_.question.horizon; step-- > 0;) {
      if (step == 0) second = result;
      if (pass_.on_later_values) pass_.on_later_values(step + 1, steps_.stages(result, {}));
      if (pass_.optimises) soft_ ? soft_step(optimal, step) : best_step(optimal);
      if (pass_.played)
        policy_step(attained, (*pass_.played)[pass_.played->size() == 1 ? 0 : step]);
      if (!steps_.end_step(optimal, attained)) return std::nullopt;
      if (pass_.on_step) pass_.on_step(step, best_);
    }
    return steps_.stages(std::move(result), std::move(second));
  }

 private:
  using Number = Steps::Number;
  using Vector = Steps::Vector;

  [[nodiscard]] Vector final_values() const {
    const Question& question = pass_.question;
    Vector v;
    auto& numbers = Steps::numbers(v);
    numbers.resize(model_.state_count());
    for (const State state : model_.visible_states()) {
      if (question.target && question.target->states[state]) numbers[state] = Steps::number(1);
      if (!question.final_values.empty())
        numbers[state] = Steps::number(question.final_values[state]);
    }
    return v;
  }

  /// Replaces the value of each state that is not final by `value_at(state, q_value)`.
  void take_step(Vector& v, const auto& value_at) {
    auto& next = Steps::numbers(spare_);
    next.resize(model_.state_count());
    const auto q_value = steps_.backup_of(v);
    state_slices(model_).for_each([&](Slice slice) {
      for (const State state : slice.each())
        next[state] = is_final_[state] ? Steps::numbers(v)[state] : value_at(state, q_value);
    });
    std::swap(Steps::numbers(v), next);
  }

  void best_step(Vector& v) {
    take_step(v, [this](State state, const auto& q_value) {
      const auto choices = model_.choices(state);
      Number best{};
      Choice taken = choices.front();
      for (const Choice choice : choices) {
        Number q = turned(q_value(choice));
        if (choice == choices.front()) {
          best = std::move(q);
        } else {
          taken += (choice - taken) * Steps::take_larger(best, std::move(q));  // No branch.
        }
      }
      best_[state] = taken;
      return turned(std::move(best));
    });
  }

  [[nodiscard]] Number turned(Number x) const { return maximises_ ? std::move(x) : -x; }

  void soft_step(Vector& v, std::uint64_t step) {
    // A final state keeps its one choice.
    SoftmaxOf<Number> policy;
    if (pass_.softmax != nullptr) policy.probability.assign(model_.choice_count(), 1);
    take_step(v, [&](State state, const auto& q_value) {
      const auto q =
          q_values_at<Number>(model_, state, [&](Choice c) { return turned(q_value(c)); });
      if (pass_.softmax != nullptr)
        soft_->guess_softmax(q, &policy.probability[model_.choices(state).front()]);
      return turned(soft_->maximum(q));
    });
    if (pass_.softmax != nullptr) (*pass_.softmax)[step] = std::move(policy);
  }

  void policy_step(Vector& v, const StepPolicy& policy) {
    if (const Policy* sure = std::get_if<Policy>(&policy))
      return take_step(v,
                       [&](State state, const auto& q_value) { return q_value((*sure)[state]); });
    if (std::exchange(mixed_, &policy) != &policy) shares_ = rows_of(model_, policy);
    take_step(v, [&](State state, const auto& q_value) -> Number {
      Number mean = mean_under<Number>(*shares_, state, q_value);
      return soft_ ? mean + turned(soft_->bonus<Number>(*shares_, state)) : mean;
    });
  }

  const BackwardPass& pass_;
  const Model& model_;
  bool maximises_ = direction(model_) > 0;
  std::vector<bool> is_final_;
  Steps steps_;
  Policy best_;
  std::optional<SoftBackup> soft_;
  Vector spare_;
  const StepPolicy* mixed_ = nullptr;   // The latest stochastic policy,
  std::shared_ptr<const Rows> shares_;  // and its rows.
};

}  // namespace

std::optional<Stages> run(const BackwardPass& pass) {
  return pass.arithmetic.in_doubles ? Backward<BallSteps>(pass).run()
                                    : Backward<FractionSteps>(pass).run();
}

StepArithmetic decimals_within(const Rational& error, std::uint64_t horizon) {
  return {.unit = error == 0
                      ? 0
                      : power(10, -std::max<std::int64_t>(0, places_for(error / (horizon + 1))))};
}

std::vector<std::vector<Choice>> first_greedy_choices(const Model& model, const Question& question,
                                                      const Stages& stages) {
  const std::vector<Extended> q = action_values(model, question, model.discount(), stages.second);
  std::vector<std::vector<Choice>> greedy(model.state_count());
  for (const State state : model.states()) {
    for (const Choice choice : model.choices(state)) {
      if (q[choice] == stages.first[state]) greedy[state].push_back(choice);
    }
  }
  return greedy;
}

}  // namespace exactmdp
