#include "exactmdp/audit/audit.hpp"

#include <algorithm>
#include <sstream>
#include <utility>

#include <fmt/format.h>

#include "exactmdp/errors.hpp"
#include "exactmdp/oracle/solve.hpp"

namespace exactmdp {
namespace {

/// Escapes what a terminal would obey, and bytes that are not UTF-8. Unlike printable() it leaves
/// quotes and backslashes alone, which keeps a traceback readable.
std::string printable_lines(const std::string& text) {
  std::string lines;
  std::istringstream in(text);
  for (std::string line; std::getline(in, line); lines += '\n') {
    const std::string quoted = fmt::format("{:?}", line);
    for (std::size_t i = 1; i + 1 < quoted.size(); ++i) {
      if (quoted[i] == '\\' && (quoted[i + 1] == '"' || quoted[i + 1] == '\\')) ++i;
      lines += quoted[i];
    }
  }
  return lines;
}

/// One run of the engine.
class Auditor {
 public:
  Auditor(Driver& driver, const AuditOptions& options) : driver_(driver), options_(options) {}

  AuditReport run() {
    const CaseSequence cases(options_);
    AuditReport report{.options = options_};
    report.options.on_progress = nullptr;  // The report may outlive what the callback refers to.
    for (std::uint32_t index = 0; index < cases.size(); ++index) {
      progress_ = {.stage = "auditing", .done = index, .total = cases.size()};
      const AuditCase next = cases[index];
      if (std::optional<Fault> fault = try_case(next, options_.timeout)) {
        report.counterexample = investigate(next, *std::move(fault));
        break;
      }
      report.passed_cases.push_back(next.name);
      report.values_judged += latest_verdict_.values ? 1 : 0;
      report.policies_judged += latest_verdict_.policy ? 1 : 0;
    }
    return report;
  }

 private:
  std::optional<Fault> try_case(const AuditCase& audit_case, Seconds timeout) {
    const auto show_progress = [this] {
      if (options_.on_progress) options_.on_progress(progress_);
    };
    show_progress();
    const PosedModel posed = pose(audit_case);
    try {
      const auto start = std::chrono::steady_clock::now();
      Answer answer = driver_.ask(posed, timeout, show_progress);
      const Seconds taken = std::chrono::steady_clock::now() - start;
      slowest_answer_ = std::max(slowest_answer_.value_or(taken), taken);
      return find_fault(posed, std::move(answer));
    } catch (const SolverError& error) {
      return Fault{error.kind(), printable_lines(error.what())};
    }
  }

  std::optional<Fault> find_fault(const PosedModel& posed, Answer answer) {
    const Model& model = posed.model;
    const JudgeOptions judging{.tolerance = options_.tolerance};
    try {
      latest_verdict_ =
          judge(model, posed.question, only_parts(std::move(answer), options_.parts), judging);
    } catch (const InputError& error) {
      throw SolverError(FaultKind::bad_output, error.what());
    }
    if (latest_verdict_.passed()) return std::nullopt;
    return Fault{FaultKind::wrong_answer, describe(model, latest_verdict_, judging),
                 latest_verdict_};
  }

  Counterexample investigate(const AuditCase& original, Fault first_fault) {
    const FaultKind kind = first_fault.kind;
    const auto counterexample = [&](const AuditCase& failing, Fault fault, bool fully_shrunk,
                                    bool repeats) {
      PosedModel posed = pose(failing);
      Solution solution = solve(posed.model, posed.question);
      return Counterexample{.case_name = original.name,
                            .original_states = static_cast<State>(original.draft.states.size()),
                            .posed = std::move(posed),
                            .solution = std::move(solution),
                            .fault = std::move(fault),
                            .fully_shrunk = fully_shrunk,
                            .repeats = repeats};
    };
    // The first trap is as small as a model gets, and a solver that never answers teaches nothing.
    if (!slowest_answer_) return counterexample(original, std::move(first_fault), true, true);

    // Waiting out the whole timeout at each step would leave time for few of them. A step taken in
    // haste does no harm, since the result must fail again with the whole timeout.
    const Seconds short_timeout =
        std::min(options_.timeout, std::max(Seconds(1), 10 * *slowest_answer_));
    progress_ = {.stage = "shrinking"};
    const ShrunkCase shrunk = shrink_case(original, options_, [&](const AuditCase& candidate) {
      ++progress_.done;
      const std::optional<Fault> fault = try_case(candidate, short_timeout);
      return fault && fault->kind == kind;
    });

    progress_ = {.stage = "confirming"};
    if (auto fault = try_afresh(shrunk.smallest)) {
      return counterexample(shrunk.smallest, *std::move(fault), shrunk.finished, true);
    }
    if (auto fault = shrunk.steps > 0 ? try_afresh(original) : std::nullopt) {
      return counterexample(original, *std::move(fault), false, true);
    }
    return counterexample(original, std::move(first_fault), false, false);
  }

  std::optional<Fault> try_afresh(const AuditCase& audit_case) {
    driver_.start_afresh();
    return try_case(audit_case, options_.timeout);
  }

  Driver& driver_;
  const AuditOptions& options_;
  OracleProgress progress_;
  Verdict latest_verdict_;
  std::optional<Seconds> slowest_answer_;  // Nothing until the solver has answered.
};

class FunctionDriver : public Driver {
 public:
  explicit FunctionDriver(const Solver& solver) : solver_(solver) {}

  Answer ask(const PosedModel& posed, Seconds /*timeout*/,
             const std::function<void()>& /*while_waiting*/) override {
    try {
      return solver_(posed.model);
    } catch (const std::exception& error) {
      throw SolverError(FaultKind::crash, fmt::format("the solver threw: {}", error.what()));
    }
  }

 private:
  const Solver& solver_;
};

}  // namespace

AuditReport run_audit(Driver& driver, const AuditOptions& options) {
  return Auditor(driver, options).run();
}

AuditReport audit(const Solver& solver, const AuditOptions& options) {
  FunctionDriver driver(solver);
  return run_audit(driver, options);
}

}  // namespace exactmdp
