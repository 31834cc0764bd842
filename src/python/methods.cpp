#include <utility>

#include <fmt/format.h>

#include "exactmdp/dp/method.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/formats/detail/action_numbers.hpp"
#include "exactmdp/number/detail/gmp_access.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

/// The iterates of a run, up to a limit on the memory that they take here and then in Python.
struct KeptIterates {
  struct Entry {
    std::uint64_t index;
    std::vector<Rational> values;
    Policy policy;
  };

  void add(const Iterate<Rational>& iterate) {
    constexpr std::uint64_t bytes_around_a_number = 200;
    for (const Rational& value : iterate.values)
      bytes += bytes_around_a_number + (2 * word_count(value) * sizeof(mp_limb_t));
    if (bytes > limit) {
      throw LimitError(fmt::format(
          "the iterates up to number {} take more than {} MiB: lower {} or raise {}", iterate.index,
          limit >> 20, spelt_option("max-iterations"), spelt_option("memory-limit")));
    }
    entries.push_back({iterate.index, iterate.values, iterate.policy ? *iterate.policy : Policy()});
  }

  std::uint64_t limit;
  std::uint64_t bytes = 0;
  std::vector<Entry> entries;
};

/// The visible states' values, or None if there are none.
py::object visible_values(const Model& model, const std::vector<Rational>& values) {
  if (values.empty()) return py::none();
  return to_python_list(values, model.visible_state_count());
}

/// The visible states' actions, with None at the terminal ones, or None if there is no policy.
py::object visible_actions(const Model& model, const ActionNumbers& numbers, const Policy& policy) {
  if (policy.empty()) return py::none();
  py::list list;
  for (const State state : model.visible_states())
    list.append(model.is_terminal(state) ? py::none() : py::cast(numbers.of(policy[state])));
  return list;
}

/// `run_method` of _methods.py has prepared the keywords, and left out those that are None.
MethodOptions method_options(const Model& model, const py::kwargs& given) {
  const auto count = [&](const char* keyword) {
    return given.attr("get")(keyword).cast<std::optional<std::uint64_t>>();
  };
  MethodOptions options{.method = parse_method(text_of(given.attr("get")("method"))),
                        .digits = count("digits"),
                        .sweeps = count("sweeps"),
                        .max_iterations = count("max_iterations")};
  if (given.contains("arithmetic"))
    options.arithmetic = parse_arithmetic(text_of(given["arithmetic"]));
  if (given.contains("first_iterate")) {
    for (const py::handle entry : given["first_iterate"]) {
      if (entry.is_none()) throw InputError("first_iterate= must have one number for each state");
      options.first_iterate.push_back(number_called("the first iterate", entry).value);
    }
    options.first_iterate.resize(model.state_count());  // The hidden end starts at 0.
  }
  return options;
}

py::dict run_method_for_python(const PosedModel& posed, bool keeps_iterates,
                               std::optional<std::uint64_t> mebibytes, const py::kwargs& given) {
  const Model& model = posed.model;
  const MethodOptions options = method_options(model, given);
  const auto [result, iterates] = in_background([=](const OracleOptions& oracle) {
    KeptIterates kept{.limit = mebibytes ? *mebibytes << 20 : oracle.memory_limit};
    MethodOptions watched = options;
    watched.on_progress = [&] { oracle.on_progress({}); };
    if (keeps_iterates) watched.observer = [&](const auto& iterate) { kept.add(iterate); };
    MethodResult found = run_method(posed.model, posed.question, watched);
    return std::pair(std::move(found), std::move(kept.entries));
  });

  const auto& [run, solution, working_digits] = result;
  const ActionNumbers numbers(model);
  py::list listed;
  for (const auto& [index, values, policy] : iterates) {
    listed.append(py::make_tuple(index, visible_values(model, values),
                                 visible_actions(model, numbers, policy)));
  }
  const std::optional<Guarantee>& proved = run.guarantee;
  const bool is_bounded = solution && solution->accuracy != Accuracy::unknown;
  using namespace py::literals;
  return py::dict(
      "converged"_a = run.succeeded(), "stop"_a = describe_stop(model, result),
      "iterations"_a = run.iterations, "values"_a = visible_values(model, run.values),
      "policy"_a = visible_actions(model, numbers, run.policy),
      "error_bound"_a = proved ? to_python(proved->error_bound) : py::none(),
      "policy_loss_bound"_a = proved ? to_python(proved->policy_loss_bound) : py::none(),
      "solution"_a = is_bounded ? py::cast(Solved{model, *solution}) : py::none(),
      "working_digits"_a = working_digits, "iterates"_a = listed,
      "description"_a = describe_run(options, run));
}

}  // namespace

void bind_methods(py::module_& module) {
  module.def("run_method", run_method_for_python);
  module.def("tolerance_for_digits", [](std::uint64_t digits, const py::object& tolerance) {
    return to_python(tolerance_for_digits(
        digits,
        tolerance.is_none() ? std::nullopt : std::optional(written_number(tolerance).value)));
  });
}

}  // namespace exactmdp::python
