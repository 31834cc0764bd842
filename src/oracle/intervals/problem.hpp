/// \file
/// What the steps that find intervals have in common.
#pragma once

#include <vector>

#include "exactmdp/certificate/detail/enclosure.hpp"
#include "oracle/numeric/doubles.hpp"
#include "oracle/plan.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// A question without a horizon about a model as_asked(). The arguments must outlive this object.
struct Problem {
  const Model& model;
  const Question& question;
  WorkMonitor& monitor;
  const DoubleRows& rows = model.doubles();
  ChoiceGraph graph{model};
  Discounting discounting{model.discount()};

  [[nodiscard]] double discount() const { return discounting.discount.center; }
  [[nodiscard]] double one_minus_discount() const { return discounting.one_minus_discount.center; }
  [[nodiscard]] bool is_average() const { return question.criterion == Criterion::average; }
  /// Whether the value is a sum of the rewards.
  [[nodiscard]] bool sums_rewards() const { return question.pays_rewards() && !is_average(); }

  /// reward + discount P x - x, if x were `own` in the choice's node.
  [[nodiscard]] Ball advantage(const Quotient& quotient, Choice choice, double reward,
                               const std::vector<double>& x, double own) const {
    // A reward that was shifted is far smaller than the model's radius, but is then rounded once.
    const Ball pay = std::abs(reward) == std::abs(rows.rewards[choice])
                         ? Ball{reward, rows.reward(choice).radius}
                         : Ball::around(reward);
    const State node = quotient.representative[graph.owner(choice)];
    const Ball base = Ball::around(own);
    const Ball mean = enclose_mean(
        rows, rows.row_of(choice), base, x.data(), [](double value) { return Ball::around(value); },
        [&](State next) { return quotient.representative[next] == node; });
    return discounting.advantage(pay, base, mean);
  }
};

}  // namespace exactmdp::oracle
