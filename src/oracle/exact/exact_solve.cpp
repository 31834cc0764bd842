#include <stdexcept>

#include "exactmdp/certificate/verify.hpp"
#include "oracle/exact/steps.hpp"
#include "oracle/solvers.hpp"

namespace exactmdp::oracle {

Solution solve_exactly(const Model& model, const Question& question, WorkMonitor& monitor) {
  Solution solution = question.target ? solve_by_reduction(model, *question.target, monitor)
                                      : iterate_exactly(model, guess_policy(model, monitor),
                                                        monitor, question.criterion);
  monitor.report("checking the certificate");
  if (const auto rejection = verify(model, question, solution).rejection) {
    throw std::logic_error("the solver's answer failed its check: " + describe(model, *rejection));
  }
  return solution;
}

}  // namespace exactmdp::oracle
