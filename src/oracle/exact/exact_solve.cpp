#include "oracle/exact/exact_solve.hpp"

#include <stdexcept>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/certificate/verify.hpp"
#include "oracle/exact/exact_iteration.hpp"
#include "oracle/exact/guess.hpp"
#include "oracle/exact/target_reduction.hpp"

namespace exactmdp::oracle {
namespace {

Solution iterate(const Model& model, Criterion criterion, WorkMonitor& monitor) {
  BlockFinder graph(model);
  const Components components = graph.components();
  Policy guess = guess_policy(model, monitor);
  return iterate_exactly(model, std::move(guess), graph, components, monitor, criterion);
}

Solution solve_target(const Model& model, const Target& target, WorkMonitor& monitor) {
  const TargetEquations equations(model, target);
  const TargetReduction reduction(equations);
  return reduction.lift(iterate(reduction.model(), Criterion::total, monitor));
}

}  // namespace

Solution solve_exactly(const Model& model, const Question& question, WorkMonitor& monitor) {
  Solution solution = question.target ? solve_target(model, *question.target, monitor)
                                      : iterate(model, question.criterion, monitor);
  monitor.report("checking the certificate");
  if (const auto rejection = verify(model, question, solution).rejection) {
    throw std::logic_error("the solver's answer failed its check: " + describe(model, *rejection));
  }
  return solution;
}

void announce_exact_work(std::size_t states, std::string_view reason, const WorkMonitor& monitor) {
  constexpr std::size_t most_solved_at_once = 50;
  if (states <= most_solved_at_once) return;
  monitor.note(
      fmt::format("{}, so {} states are solved exactly, which may take long", reason, states));
}

}  // namespace exactmdp::oracle
