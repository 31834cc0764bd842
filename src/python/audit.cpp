#include "exactmdp/audit/audit.hpp"

#include <csignal>
#include <set>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <sys/prctl.h>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/audit/detail/process_end.hpp"
#include "exactmdp/audit/report.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/number/print.hpp"
#include "exactmdp/support/detail/float_environment.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

/// Throws what a `NoAnswer` of _audit_answers.py stands for.
[[noreturn]] void throw_no_answer(const py::object& reply) {
  const auto kind = reply.attr("kind").cast<std::string>();
  const auto message = reply.attr("message").cast<std::string>();
  if (kind == "unsupported") throw Unsupported(message);
  if (kind == "timeout") throw SolverError(FaultKind::timeout, message);
  if (kind == "bad-output") throw SolverError::bad_output(message);
  if (const auto status = reply.attr("status").cast<std::optional<int>>())
    throw SolverError(FaultKind::crash, message + describe_end(*status), cause_of_end(*status));
  throw SolverError(FaultKind::crash, message, reply.attr("cause").cast<std::string>());
}

/// Values steer the search even if the policy alone is judged. Unreadable ones are then no fault.
std::optional<std::vector<GivenValue>> unjudged_values(const PosedModel& posed,
                                                       const py::object& values) {
  try {
    return to_answer(posed, {.values = values}).values;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

/// The model as Python holds it, which is without the inputs of a step.
PosedModel without_inputs(PosedModel posed) {
  posed.inputs.reset();
  return posed;
}

/// The members of a `PosedStep` of _audit_answers.py, or None for a whole solver.
py::object step_to_python(const PosedModel& posed) {
  if (!posed.inputs) return py::none();
  const DefaultFloatEnvironment environment;
  const auto& [step, values, next_values, policy, epsilon] = *posed.inputs;
  return py::make_tuple(
      name_of(step), nearest_values<double>(values), nearest_values<double>(next_values),
      policy.empty() ? std::vector<std::size_t>() : positions_of(posed.model, policy),
      nearest<double>(epsilon));
}

/// Reaches a `Caller` of _audit_answers.py.
class CallerDriver : public Respondent {
 public:
  explicit CallerDriver(const py::object& caller) : caller_(caller) {}

  SolverReply reply_to(const PosedModel& posed, Seconds timeout,
                       const std::function<void()>& /*while_waiting*/) override {
    const auto held = unless_exiting([] { return std::make_unique<py::gil_scoped_acquire>(); });
    const py::object reply =
        call(caller_.attr("ask"), py::make_tuple(without_inputs(posed), step_to_python(posed),
                                                 name_of(posed.parts), timeout.count()));
    if (py::hasattr(reply, "kind")) throw_no_answer(reply);
    if (!reply.attr("stop").is_none()) return {.stop = reply.attr("stop").cast<bool>()};
    const py::object values = reply.attr("values");
    const bool values_count = posed.parts != AnswerParts::policy;
    try {
      Answer answer = to_answer(
          posed,
          {values_count ? values : py::none(), reply.attr("policy"), reply.attr("policies"),
           reply.attr("q_values"), reply.attr("error_bound"), reply.attr("policy_loss_bound")},
          posed.inputs ? JudgedStates::all : posed.states);
      if (!values_count) answer.values = unjudged_values(posed, values);
      return {std::move(answer)};
    } catch (const InputError& error) {
      throw SolverError::bad_output(error.what());
    }
  }

  void start_afresh() override {
    const auto held = unless_exiting([] { return std::make_unique<py::gil_scoped_acquire>(); });
    call(caller_.attr("close"), py::tuple());
  }

 private:
  const py::object& caller_;
};

/// What the command line would give for a keyword's value, which is a text or a number.
std::string option_text(const py::object& value) {
  const bool is_text = py::isinstance<py::str>(value) || py::isinstance<py::bytes>(value);
  return is_text ? value.cast<std::string>() : to_fraction(written_number(value).value);
}

AuditOptions audit_options(const py::kwargs& given) {
  AuditOptions options;
  for (const NamedAuditOption& option : named_audit_options()) {
    const std::string keyword = boost::replace_all_copy(option.name, "-", "_");
    const py::object value = given.attr("get")(keyword);
    const bool is_flag = option.placeholder.empty();
    if (is_flag ? !py::bool_(value) : value.is_none()) continue;
    with_context([&] { return std::string_view(keyword); },
                 [&] { option.set(options, is_flag ? "" : option_text(value)); });
  }
  return options;
}

/// The members of a `Counterexample` of _audit_report.py that the JSON report cannot give.
py::dict counterexample_to_python(const Counterexample& found) {
  using namespace py::literals;
  const Fault& fault = found.fault;
  py::dict files;
  for (const auto& [name, text] : files_of(found)) files[py::str(name)] = text;
  return py::dict(
      "title"_a = title_of(fault), "model"_a = without_inputs(found.posed),
      "inputs"_a = step_to_python(found.posed),
      "solution"_a = Solved{found.posed.model, found.solution},
      "verdict"_a = fault.verdict ? py::object(verdict_to_python(*fault.verdict, fault.description))
                                  : py::none(),
      "_text"_a = describe(found), "_files"_a = files);
}

std::string document_of(const AuditReport& report,
                        void (*write)(std::ostream&, const AuditReport&)) {
  std::ostringstream out;
  write(out, report);
  return std::move(out).str();
}

/// The same for an `AuditReport`.
py::dict audit_for_python(const py::object& caller, const py::kwargs& given) {
  AuditOptions options = audit_options(given);
  CallerDriver driver(caller);
  const AuditReport report = without_gil([&](const OracleOptions& oracle) {
    options.on_progress = oracle.on_progress;
    return run_audit(driver, options);
  });
  const DefaultFloatEnvironment environment;
  py::list findings;
  py::dict gone;
  for (const Counterexample& found : report.findings)
    findings.append(counterexample_to_python(found));
  for (const auto& [title, model] : report.gone) gone[py::bytes(model.string())] = title;
  using namespace py::literals;
  return py::dict("passed"_a = report.passed(), "findings"_a = findings, "gone"_a = gone,
                  "summary"_a = summarize(report), "_text"_a = describe(report),
                  "_json"_a = document_of(report, write_json_report),
                  "_junit"_a = document_of(report, write_junit_report));
}

/// Whether adding the outcomes up loses nothing: none is repeated, and none has its own reward.
bool are_plain(const Model& model, std::span<const ListedOutcome> outcomes) {
  std::set<std::pair<Choice, State>> seen;
  return std::ranges::all_of(outcomes, [&](const ListedOutcome& outcome) {
    return outcome.reward == model.reward(outcome.choice) &&
           seen.emplace(outcome.choice, outcome.next).second;
  });
}

}  // namespace

PosedModel as_posed(const ModelFile& file) {
  const Model& model = file.model;
  const auto is_numbered = [&](State state) {
    return model.state_name(state) == std::to_string(state);
  };
  const bool may_be_an_audits = !file.outcomes.empty() && model.adjustments().rows == 0 &&
                                std::ranges::all_of(model.visible_states(), is_numbered) &&
                                (file.is_one_line || !are_plain(model, file.outcomes));
  return {model, may_be_an_audits ? file.outcomes : std::vector<ListedOutcome>(), file.question};
}

void bind_audit(py::module_& module) {
  module.def("audit", audit_for_python);
  module.def("gist_of", [](const std::string& message) { return py::bytes(gist_of(message)); });
  module.def("save_text", [](const std::string& name, const std::string& text,
                             const std::string& folder) { save(TextFile{name, text}, folder); });
  module.def("end_with_parent", [] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
}

}  // namespace exactmdp::python
