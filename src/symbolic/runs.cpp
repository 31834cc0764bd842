#include "exactmdp/symbolic/detail/runs.hpp"

#include <stdexcept>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "exactmdp/symbolic/detail/proof.hpp"

namespace exactmdp::book::symbolic {
namespace {

/// An example that meets the hypotheses of the case, and the other clauses.
std::optional<Example> find_example(Case& in_case, const Given<Symbolic>& given,
                                    std::vector<Clause> clauses = {}) {
  for (const Inequality& hypothesis : in_case.facts().hypotheses) clauses.push_back({hypothesis});
  const std::optional<Point> point = in_case.prover().solver().find_point(clauses);
  return point ? std::optional(given.example_at(*point)) : std::nullopt;
}

/// Shows that a proof is not empty: each thing that the chain speaks of happens in some example.
/// Only what the exact replay itself reaches counts, since it need not take the way of its case.
class Substance {
 public:
  /// Replays an example of this case, if the case holds something that none has shown yet.
  void visit(const Run& run, Case& in_case, const Given<Symbolic>& given,
             const SymbolicProof& proof) {
    bool is_new = false;
    for (const std::string& conclusion : proof.conclusions()) {
      conclusions_.insert(conclusion);
      is_new |= !replayed_.reached.contains(conclusion);
    }
    for (const auto& [hypothesis, met] : proof.supposed()) {
      hypotheses_.insert(hypothesis);
      is_new |= met && !was_met(hypothesis);
    }
    if (!is_new) return;
    const std::optional<Example> example = find_example(in_case, given);
    if (!example) return;
    const Trial trial =
        try_case(run.chain.on_numbers, *example, replayed_, {.is_twin = run.is_twin});
    if (trial.faults.any())
      throw std::logic_error("exact arithmetic refutes what Z3 proved\n" + describe(trial));
  }

  void require() const {
    const auto require_that = [](bool shown, const std::string& item) {
      if (!shown) throw Unproved("no model was found that reaches: " + item);
    };
    for (const std::string& item : hypotheses_) require_that(was_met(item), item);
    for (const std::string& item : conclusions_)
      require_that(replayed_.reached.contains(item), item);
    if (conclusions_.empty()) throw Unproved("no model was found that reaches a conclusion");
  }

 private:
  [[nodiscard]] bool was_met(const std::string& hypothesis) const {
    const auto found = replayed_.cases_meeting.find(hypothesis);
    return found != replayed_.cases_meeting.end() && found->second > 0;
  }

  std::set<std::string> conclusions_;
  std::set<std::string> hypotheses_;
  Tally replayed_;
};

std::optional<Trial> refute(const Run& run, Target target) {
  Prover prover(run.scope.resource_limit);
  std::optional<Trial> found;
  Case::explore(prover, [&](Case& in_case) {
    Clause violation;
    Given<Symbolic> given(in_case, run.shape, run.objective, run.scope.sweeps);
    SymbolicProof proof(run.is_twin, [&](const Obligation& obligation) {
      if (target == Target::conclusion && obligation.role == Role::step) return;
      violation.push_back(obligation.inequality.negated());
    });
    run.chain.on_unknowns(given, proof);
    if (violation.empty()) return true;

    const std::optional<Example> example = find_example(in_case, given, {violation});
    if (!example) return true;
    Tally tally;
    Trial trial = try_case(run.chain.on_numbers, *example, tally, {.is_twin = run.is_twin});
    if (target == Target::conclusion ? trial.faults.conclusion.has_value() : trial.faults.any()) {
      found = std::move(trial);
    }
    return !found;
  });
  return found;
}

}  // namespace

std::vector<Objective> objectives_of(const Scope& scope) {
  if (scope.objective) return {*scope.objective};
  return {Objective::max, Objective::min};
}

void prove(const Run& run, Prover& prover, Coverage& coverage) {
  Substance substance;
  Case::explore(prover, [&](Case& in_case) {
    Given<Symbolic> given(in_case, run.shape, run.objective, run.scope.sweeps);
    SymbolicProof proof(run.is_twin, [&](const Obligation& obligation) {
      ++coverage.obligations;
      if (in_case.establish(obligation.inequality, obligation.reason)) return;
      throw UnprovedStep(fmt::format("Z3 found no proof of: {}", obligation.reason));
    });
    run.chain.on_unknowns(given, proof);
    substance.visit(run, in_case, given, proof);

    ++coverage.cases;
    coverage.conclusions.insert(proof.conclusions().begin(), proof.conclusions().end());
    coverage.ranges.insert(given.ranges().begin(), given.ranges().end());
    coverage.uses_sweeps |= given.uses_sweeps();
    return true;
  });
  substance.require();
}

std::optional<Trial> find_counterexample(const GenericChain& chain, const Scope& scope,
                                         bool is_twin, Target target) {
  for (State states = 1; states <= scope.shapes.back().states; ++states) {
    for (Choice actions = 1; actions <= scope.shapes.back().actions; ++actions) {
      for (const Objective objective : objectives_of(scope)) {
        const Run run{chain, scope, is_twin, {states, actions}, objective};
        if (auto found = refute(run, target)) return found;
      }
    }
  }
  return std::nullopt;
}

}  // namespace exactmdp::book::symbolic
