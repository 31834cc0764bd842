/// \file
/// The exact numbers by which policy iteration ranks choices, and their evaluation.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "exactmdp/certificate/detail/backup.hpp"
#include "exactmdp/certificate/detail/enclosure.hpp"
#include "exactmdp/question/solution.hpp"
#include "oracle/exact/blocks.hpp"
#include "oracle/work_monitor.hpp"

namespace exactmdp::oracle {

/// How a choice compares with the numbers of its state.
struct Advantage {
  int sign = 0;        ///< 1 if it is better, -1 if it is worse.
  bool greedy = true;  ///< Whether it ties in the value or, at discount 1, in gain and bias.
};

/// For each state, the value or, at discount 1, the gain, the bias and the next term.
/// Under a policy, each of these terms solves x = source + discount P x.
class ExactEvaluator {
 public:
  ExactEvaluator(const Model& model, WorkMonitor& monitor);

  /// Gives some states the policy's terms. Those of all their other successors must be known.
  void evaluate(States states, const Policy& policy);
  /// Compares one step of a choice with its state's terms, the first term first.
  Advantage advantage(State state, Choice choice);
  /// Gives a state the terms of one step of a choice.
  void back_up(State state, Choice choice);

  /// Moves the terms into a solution's values and certificate.
  void move_into(Solution& solution) &&;

 private:
  using Term = std::vector<Rational>;
  using Source = std::function<Rational(State)>;

  [[nodiscard]] Rational source(std::size_t term, State state, Choice choice) const;
  int sign_of_excess(const Rational& source, const Term& x, State state, Choice choice);
  Rational step(Rational source, const Term& x, Choice choice);
  void divide_by_leaving(Rational& x, State state, Choice choice) const;

  void evaluate_component(States component, const Policy& policy);
  void evaluate_recurrent_class(States component, const Policy& policy);
  void accumulate(States component, const Policy& policy, const Source& source, Term& x);

  const Model& model_;
  WorkMonitor& monitor_;
  bool undiscounted_;
  std::vector<Term> terms_;
  ExactBackup mean_{model_, model_.discount(), false};  // Without the reward.
  Discounting discounting_{model_.discount()};
  ComponentSearch search_{model_};
  BlockFinder blocks_{model_};
};

}  // namespace exactmdp::oracle
