#include "exactmdp/oracle/solve.hpp"

#include <algorithm>
#include <concepts>
#include <iostream>

#include <fmt/format.h>

#include "cli/commands.hpp"
#include "cli/report.hpp"
#include "exactmdp/certificate/verify.hpp"
#include "exactmdp/dp/average_policy_iteration.hpp"
#include "exactmdp/dp/policy_iteration.hpp"
#include "exactmdp/dp/relative_value_iteration.hpp"
#include "exactmdp/dp/round_iterate.hpp"
#include "exactmdp/dp/value_iteration.hpp"

namespace exactmdp::cli {
namespace {

constexpr unsigned usual_digits = 50;
constexpr unsigned usual_sweeps = 10;

/// The choice of a textbook algorithm, and its settings.
struct MethodArguments {
  explicit MethodArguments(Arguments& arguments) {
    arguments.choice("--method",
                     {"value-iteration", "gauss-seidel", "policy-iteration",
                      "modified-policy-iteration", "relative-value-iteration"},
                     method, "Run a textbook algorithm instead of the oracle");
    arguments.choice("--arithmetic", {"rational", "high-precision", "double"}, arithmetic,
                     "The method's numbers (default: high-precision)");
    arguments.count("--digits", digits,
                    fmt::format("The decimal digits of high precision (default: {})", usual_digits),
                    1, max_working_digits);
    arguments.count("--max-iterations", max_iterations,
                    fmt::format("The method's iteration cap (default: {})",
                                RunOptions<double>{}.max_iterations),
                    1);
    arguments.count(
        "--sweeps", sweeps,
        fmt::format("Sweeps per step of modified policy iteration (default: {})", usual_sweeps), 1,
        1'000'000);
  }

  /// Throws InputError if a setting was given that would have no effect.
  void require_consistent() const {
    if (!method && (arithmetic || digits || max_iterations))
      throw InputError("--arithmetic, --digits and --max-iterations need a --method");
    if (digits && arithmetic.value_or("high-precision") != "high-precision")
      throw InputError("--digits needs --arithmetic high-precision");
    if (sweeps && method != "modified-policy-iteration")
      throw InputError("--sweeps needs --method modified-policy-iteration");
  }

  std::optional<std::string> method;
  std::optional<std::string> arithmetic;
  std::optional<std::uint64_t> digits;
  std::optional<std::uint64_t> max_iterations;
  std::optional<std::uint64_t> sweeps;
};

/// The exact solution that a run has arrived at, if the checker accepts it as one.
std::optional<Solution> as_exact_solution(const Model& model, const RunResult<Rational>& run) {
  if (!run.succeeded() || run.guarantee->error_bound != 0) return std::nullopt;
  Solution solution{.values = packed(run.values), .policy = run.policy};
  for (const State state : model.states()) {
    solution.greedy.push_back(greedy_choices(model, state, run.values));
  }
  return verify(model, solution).accepted() ? std::optional(solution) : std::nullopt;
}

/// The run, with its last iterate as exact numbers. There are none after an overflow.
template <class Scalar>
RunResult<Rational> in_rationals(const RunResult<Scalar>& run) {
  const bool finite = std::ranges::all_of(run.values, is_finite<Scalar>);
  return {.values = finite ? exact_values(run.values) : std::vector<Rational>{},
          .policy = run.policy,
          .guarantee = run.guarantee,
          .stop = run.stop,
          .iterations = run.iterations,
          .trapped = run.trapped};
}

/// How a run went, and what there is to print.
struct MethodResult {
  RunResult<Rational> run;
  std::optional<Solution> solution;
};

template <NumericMdp M>
MethodResult run_for_total(const M& model, const MethodArguments& arguments,
                           const RunOptions<ScalarOf<M>>& options, bool may_be_exact) {
  const RunResult<Rational> run = in_rationals([&] {
    if (arguments.method == "value-iteration") return value_iteration(model, options);
    if (arguments.method == "gauss-seidel") return gauss_seidel(model, options);
    if (arguments.method == "policy-iteration") return policy_iteration(model, options);
    const auto sweeps = static_cast<unsigned>(arguments.sweeps.value_or(usual_sweeps));
    return modified_policy_iteration(model, sweeps, options);
  }());
  if (run.values.empty()) return {.run = run};
  const auto exact = may_be_exact ? as_exact_solution(model.exact(), run) : std::nullopt;
  return {run, exact ? *exact : round_iterate(model.exact(), run, options.tolerance)};
}

template <NumericMdp M>
MethodResult run_for_average(const M& model, const MethodArguments& arguments,
                             const RunOptions<ScalarOf<M>>& options, bool may_be_exact) {
  const auto [own_run, relative_values, exact] = arguments.method == "policy-iteration"
                                                     ? average_policy_iteration(model, options)
                                                     : relative_value_iteration(model, options);
  const RunResult<Rational> run = in_rationals(own_run);
  if (!run.guarantee) return {.run = run};
  if (exact && may_be_exact) return {run, exact};
  const AverageRun<Rational> result{run, exact_values(relative_values), exact};
  return {run, round_iterate(model.exact(), result, options.tolerance)};
}

template <class Scalar>
MethodResult run_method(const Model& exact, const Question& question,
                        const MethodArguments& arguments) {
  const auto model = ModelOver<Scalar>(exact);
  RunOptions<Scalar> options;
  options.tolerance = question.tolerance.value_or(options.tolerance);
  options.max_iterations = arguments.max_iterations.value_or(options.max_iterations);
  const bool may_be_exact = std::same_as<Scalar, Rational> && !question.tolerance;
  return question.criterion == Criterion::average
             ? run_for_average(model, arguments, options, may_be_exact)
             : run_for_total(model, arguments, options, may_be_exact);
}

void require_method_answers(const std::string& method, const Question& question) {
  if (question.target) throw InputError("only the oracle answers --target: leave out --method");
  if (question.horizon) throw InputError("only the oracle answers --horizon: leave out --method");
  if (question.q_values) throw InputError("only the oracle answers --q-values: leave out --method");
  const bool is_relative = method == "relative-value-iteration";
  if (question.criterion == Criterion::total && is_relative) {
    throw InputError("relative-value-iteration finds the average reward: add --criterion average");
  }
  if (question.criterion == Criterion::average && !is_relative && method != "policy-iteration") {
    throw InputError(method +
                     " finds the total reward: for --criterion average, use "
                     "relative-value-iteration or policy-iteration");
  }
}

std::string describe_failure(const Model& model, const RunResult<Rational>& run) {
  std::string text(describe(run.stop));
  if (run.trapped) text += " (state " + quote(model.state_name(*run.trapped)) + ")";
  if (!run.guarantee && run.stop != Stop::no_bound) text += "; there is no bound";
  return text + ". Without --method, the oracle answers exactly.";
}

/// Runs the algorithm and prints its result. A run that proves no bound within the tolerance
/// says why on standard error, and gives Exit::limit.
Exit solve_by_method(const Model& model, const Question& question, const MethodArguments& arguments,
                     Report& report) {
  require_method_answers(*arguments.method, question);
  const std::string arithmetic = arguments.arithmetic.value_or("high-precision");
  const WorkingDigits digits(static_cast<unsigned>(arguments.digits.value_or(usual_digits)));
  const auto [run, solution] = [&] {
    if (arithmetic == "rational") return run_method<Rational>(model, question, arguments);
    if (arithmetic == "double") return run_method<double>(model, question, arguments);
    return run_method<HighPrecision>(model, question, arguments);
  }();

  report.remark(fmt::format("The method {} in {} arithmetic stopped after iteration {}: {}.",
                            *arguments.method, arithmetic, run.iterations, describe(run.stop)),
                {{"method", *arguments.method},
                 {"arithmetic", arithmetic},
                 {"iterations", run.iterations},
                 {"converged", run.succeeded()}});
  if (solution) report.print(*solution);
  if (run.succeeded()) return Exit::done;
  std::cerr << "exactmdp: " << describe_failure(model, run) << '\n';
  return Exit::limit;
}

}  // namespace

Exit solve_command(Arguments& arguments) {
  QuestionArguments question(arguments);
  question.declare_tolerance(
      arguments, "Answer in decimals, with the value error and the policy's loss within EPS");
  MethodArguments textbook(arguments);
  OracleArguments oracle;
  oracle.declare(arguments);
  OutputArguments output(arguments);
  arguments.parse();

  textbook.require_consistent();
  const ModelFile file = question.read_beside("");
  Report report(file, question.options, output);
  if (textbook.method) return solve_by_method(file.model, file.question, textbook, report);
  report.print(solve(file.model, file.question, oracle.options()));
  return Exit::done;
}

}  // namespace exactmdp::cli
