#include "exactmdp/dp/run.hpp"

#include <stdexcept>

namespace exactmdp {

std::string_view describe(Stop stop) {
  switch (stop) {
    case Stop::converged:
      return "the bounds are within the tolerance";
    case Stop::iteration_cap:
      return "the iteration cap was reached";
    case Stop::precision_exhausted:
      return "this arithmetic is too coarse to reach the tolerance";
    case Stop::no_bound:
      return "no bound: at discount 1, values that have settled need not be right";
    case Stop::improper_policy:
      return "a policy is improper: from some state it never reaches a terminal state";
    case Stop::gain_not_bounded:
      return "the bounds on the gain stay apart: the states' gains differ, or this arithmetic is "
             "too coarse";
  }
  throw std::logic_error("unknown stop");
}

}  // namespace exactmdp
