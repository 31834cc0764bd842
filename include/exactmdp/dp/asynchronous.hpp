/// \file
/// Value iteration that updates one state at a time.
#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <utility>

#include "exactmdp/dp/iteration_driver.hpp"

namespace exactmdp {

/// The state to update at each step, counted from 0.
using Schedule = std::function<State(std::uint64_t step)>;

/// Repeats \f$V(s) \leftarrow (TV)(s)\f$ at the scheduled states. An iteration is one update.
///
/// It can finish only after an epoch: a stretch that updates each state, except terminal ones that
/// already hold 0. So a schedule that leaves a state out for good ends at the cap.
template <NumericMdp M>
RunResult<ScalarOf<M>> asynchronous_value_iteration(const M& model, const Schedule& schedule,
                                                    const RunOptions<ScalarOf<M>>& options = {}) {
  IterationDriver driver(model, options);
  Values<M> v = driver.start();
  while (driver.may_continue()) {
    const Values<M> before = v;
    std::set<State> waiting;
    for (const State state : model.states()) {
      if (!model.exact().is_terminal(state) || v[state] != 0) waiting.insert(state);
    }
    while (!waiting.empty()) {
      if (!driver.may_continue()) return driver.give_up(v);
      const State state = schedule(driver.iterations());
      if (state >= model.state_count())
        throw InputError("the schedule names no state of the model");
      v[state] = optimal_backup(model, state, v);
      waiting.erase(state);
      driver.count(v);
    }
    if (auto run = driver.try_to_finish(before, v)) return *std::move(run);
  }
  return driver.give_up(v);
}

}  // namespace exactmdp
