#include <fmt/format.h>

#include "exactmdp/audit/audit.hpp"
#include "exactmdp/errors.hpp"

namespace exactmdp {
namespace {

/// Reaches a function in this process.
class FunctionDriver : public Respondent {
 public:
  /// A whole solver does not take the inputs of a step.
  FunctionDriver(const std::function<SolverReply(const PosedModel&)>& function,
                 bool is_whole_solver)
      : function_(function), is_whole_solver_(is_whole_solver) {}

  SolverReply reply_to(const PosedModel& posed, Seconds /*timeout*/,
                       const std::function<void()>& /*while_waiting*/) override {
    if (is_whole_solver_ && posed.inputs)
      throw InputError("a step is audited by audit_step(), and not by audit()");
    try {
      return function_(posed);
    } catch (const Unsupported&) {
      throw;
    } catch (const std::exception& error) {
      throw SolverError(FaultKind::crash, fmt::format("the solver threw: {}", error.what()),
                        gist_of(error.what()));
    }
  }

 private:
  std::function<SolverReply(const PosedModel&)> function_;
  bool is_whole_solver_;
};

}  // namespace

AuditReport audit(const Solver& solver, const AuditOptions& options) {
  FunctionDriver driver([&](const PosedModel& posed) { return SolverReply{solver(posed.model)}; },
                        true);
  return run_audit(driver, options);
}

AuditReport audit_posed(const std::function<SolverReply(const PosedModel&)>& solver,
                        const AuditOptions& options) {
  FunctionDriver driver(solver, false);
  return run_audit(driver, options);
}

}  // namespace exactmdp
