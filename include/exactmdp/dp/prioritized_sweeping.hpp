/// \file
/// Value iteration that always updates the state that would change most.
#pragma once

#include <set>
#include <utility>
#include <vector>

#include "exactmdp/dp/iteration_driver.hpp"

namespace exactmdp {

/// The states with a positive Bellman residual \f$|(TV)(s) - V(s)|\f$, the largest first.
template <Mdp M>
class ResidualQueue {
 public:
  /// The model must outlive this object.
  ResidualQueue(const M& model, const Values<M>& v)
      : model_(model), affected_(v.size()), swept_(v), residual_(v.size(), ScalarOf<M>(0)) {
    for (const State state : model.states()) {
      note_reader(state, state);
      for (const Choice choice : model.choices(state)) {
        for (const auto& transition : model.transitions(choice))
          note_reader(transition.next, state);
      }
      refresh(state, v);
    }
  }

  [[nodiscard]] bool empty() const { return queue_.empty(); }
  /// The first of the states with the largest residual. The queue must not be empty.
  [[nodiscard]] State front() const { return queue_.begin()->second; }
  /// \f$TV\f$.
  [[nodiscard]] const Values<M>& swept() const { return swept_; }

  /// Follows a change of v in one state, by backing up that state and its predecessors.
  void follow(State changed, const Values<M>& v) {
    for (const State state : affected_[changed]) refresh(state, v);
  }

 private:
  void note_reader(State read, State reader) {
    std::vector<State>& readers = affected_[read];
    if (readers.empty() || readers.back() != reader) readers.push_back(reader);
  }

  // The tests for a positive residual also keep NaN, which has no order, away from the queue.
  void refresh(State state, const Values<M>& v) {
    if (residual_[state] > 0) queue_.erase({-residual_[state], state});
    swept_[state] = optimal_backup(model_, state, v);
    residual_[state] = abs(swept_[state] - v[state]);
    if (residual_[state] > 0) queue_.emplace(-residual_[state], state);
  }

  const M& model_;
  std::vector<std::vector<State>> affected_;  // By state: those whose residual depends on it.
  Values<M> swept_;
  Values<M> residual_;
  std::set<std::pair<ScalarOf<M>, State>> queue_;
};

/// Repeats \f$V(s) \leftarrow (TV)(s)\f$ at the first state with the largest residual.
/// An iteration is one update, and costs one backup of that state and of each predecessor.
template <NumericMdp M>
RunResult<ScalarOf<M>> prioritized_sweeping(const M& model,
                                            const RunOptions<ScalarOf<M>>& options = {}) {
  IterationDriver driver(model, options);
  Values<M> v = driver.start();
  for (ResidualQueue queue(model, v); !queue.empty();) {
    if (!driver.may_continue()) return driver.give_up(v);
    const State state = queue.front();
    v[state] = queue.swept()[state];
    queue.follow(state, v);
    driver.count(v);
    // The stopping test reads every state, so it runs once in n updates.
    if (driver.iterations() % model.state_count() != 0) continue;
    if (auto run = driver.try_to_finish(queue.swept(), v)) return *std::move(run);
  }
  return driver.finish(v);
}

}  // namespace exactmdp
