#include "exactmdp/book/conjectures.hpp"

#include <exception>
#include <memory>

#include <fmt/format.h>

#include "exactmdp/audit/answers.hpp"
#include "exactmdp/errors.hpp"
#include "python/bindings.hpp"

namespace exactmdp::python {
namespace {

using Vector = std::vector<Rational>;

/// A float would decide a claim by its rounding.
Rational exact_number(py::handle number, std::string_view what) {
  if (py::hasattr(number, "denominator")) return written_number(number).value;
  throw py::type_error(
      fmt::format(R"({} must be exact, and not of the type {}: write Fraction("1.9") for 1.9)",
                  what, text_of(py::type::of(number).attr("__name__"))));
}

/// A side of the claim: a number, or one for each of several places.
Vector side_of_claim(py::handle side) {
  if (!py::isinstance<py::iterable>(side)) return {exact_number(side, "a side of the claim")};
  Vector entries;
  for (const py::handle entry : side) entries.push_back(exact_number(entry, "a side of the claim"));
  return entries;
}

py::list fractions_of(const Vector& numbers) {
  return to_python_list(numbers, numbers.size());
}

/// The book's Given for one call of a Python claim, which may keep it for longer. Python's models
/// have no terminal states, so its vectors and the book's have the same entries.
class LentGiven {
 public:
  explicit LentGiven(book::Given<Rational>& given) : given_(&given) {}
  void take_back() { given_ = nullptr; }

  [[nodiscard]] book::Given<Rational>& given() const {
    if (given_ == nullptr) throw InputError("a Given is of use only during its call of the claim");
    return *given_;
  }
  [[nodiscard]] const Model& model() const { return given().model(); }

  [[nodiscard]] Vector vector_of(const py::iterable& values) const {
    Vector v;
    for (const py::handle value : values) v.push_back(exact_number(value, "a value"));
    require_one_for_each_state(v.size(), "values");
    return v;
  }

  [[nodiscard]] Policy policy_of(const py::iterable& actions) const {
    const py::list listed(actions);
    require_one_for_each_state(listed.size(), "actions");
    Policy policy = first_choices(model());
    for (const State state : model().states()) {
      const Rational action = exact_number(listed[state], "an action");
      if (denominator(action) != 1 || action < 0 || action >= model().choices(state).size())
        throw InputError(fmt::format("state {} has no action {}", state, text_of(listed[state])));
      policy[state] += action.convert_to<Choice>();
    }
    return policy;
  }

 private:
  void require_one_for_each_state(std::size_t count, std::string_view things) const {
    if (count != model().state_count()) {
      throw InputError(
          fmt::format("there are {} {} for {} states", count, things, model().state_count()));
    }
  }

  book::Given<Rational>* given_;
};

/// Carries an exception of the claim, or Ctrl-C, past the search, which would shrink its case.
struct Interruption {
  std::exception_ptr error;
};

/// `sides(given)` returns None if the case does not meet what the claim supposes.
void state_claim(const py::object& sides, LentGiven& lent, const py::object& given,
                 book::Proof<Rational>& proof) {
  const py::object pair = call(sides, py::make_tuple(given));
  lent.take_back();
  if (!proof.suppose(!pair.is_none(), "all that the claim supposes")) return;
  Vector left = side_of_claim(pair[py::int_(0)]);
  Vector right = side_of_claim(pair[py::int_(1)]);
  if (left.empty() || right.empty() ||
      (left.size() != right.size() && std::min(left.size(), right.size()) > 1)) {
    throw InputError(
        fmt::format("the claim compares {} numbers with {}", left.size(), right.size()));
  }
  proof.claims_at_most(std::move(left), std::move(right), "left <= right");
}

/// The members of a `ConjectureResult` of _conjectures.py.
py::dict result_to_python(const book::ConjectureResult& result) {
  using Kind = book::Variable::Kind;
  py::dict variables;
  for (const auto& [name, kind, entries, is_drawn] : result.variables) {
    if (!is_drawn) continue;
    py::list list = fractions_of(entries);
    for (std::size_t i = 0; kind == Kind::policy && i < list.size(); ++i)
      list[i] = py::int_(py::object(list[i]));
    variables[py::str(name)] = kind == Kind::list ? py::object(list[0]) : py::object(list);
  }
  using namespace py::literals;
  return py::dict("refuted"_a = result.refuted,
                  "model"_a = result.model ? py::cast(PosedModel{*result.model}) : py::none(),
                  "variables"_a = variables, "closest"_a = to_python(result.closest),
                  "cases"_a = result.cases, "cases_concluding"_a = result.cases_concluding,
                  "_text"_a = result.report);
}

py::dict refute_for_python(const py::object& sides, std::uint64_t seed, int cases,
                           unsigned max_states, unsigned max_actions, const py::object& discounts,
                           const std::optional<std::string>& objective,
                           const std::optional<std::string>& save) {
  book::ConjectureOptions options{.seed = seed, .cases = cases, .save = save};
  ModelFamily& family = options.family;
  family.max_states = max_states;
  family.max_actions = max_actions;
  family.objective = objective ? std::optional(objective_named(*objective)) : std::nullopt;
  if (!discounts.is_none()) {
    family.discounts.clear();
    for (const py::handle discount : discounts) {
      if (family.discounts.emplace_back(number_called("a discount", discount).value) == 1)
        throw InputError("each discount must be below 1, so that every policy has a value");
    }
  }
  const auto claim = [&](book::Given<Rational>& given, book::Proof<Rational>& proof) {
    const py::object held = py::cast(LentGiven(given));
    auto& lent = held.cast<LentGiven&>();
    try {
      state_claim(sides, lent, held, proof);
    } catch (const std::exception&) {
      lent.take_back();
      throw Interruption{std::current_exception()};
    }
  };
  try {
    return result_to_python(book::refute(claim, options));
  } catch (const Interruption& interruption) {
    std::rethrow_exception(interruption.error);
  }
}

}  // namespace

void bind_conjectures(py::module_& module) {
  using Lent = const LentGiven&;
  using Name = const std::string&;
  py::class_<LentGiven>(module, "Given")
      .def("model", [](Lent self) { return PosedModel{self.model()}; })
      .def("values", [](Lent self, Name name) { return fractions_of(self.given().values(name)); })
      .def("policy",
           [](Lent self, Name name) {
             return positions_of(self.model(), self.given().policy(name));
           })
      .def("number", [](Lent self, Name name) { return to_python(self.given().number(name)); })
      .def("share", [](Lent self, Name name) { return to_python(self.given().share(name)); })
      .def("backup",
           [](Lent self, const py::iterable& values, const std::optional<py::iterable>& policy) {
             const Vector v = self.vector_of(values);
             return fractions_of(policy ? policy_operator(self.model(), self.policy_of(*policy), v)
                                        : optimal_operator(self.model(), v));
           })
      .def("greedy_policy",
           [](Lent self, Name name, const py::iterable& values) {
             return positions_of(self.model(),
                                 self.given().greedy_policy(name, self.vector_of(values)));
           })
      .def("optimal_values", [](Lent self) { return fractions_of(self.given().optimal_values()); })
      .def("value_of",
           [](Lent self, const py::iterable& policy) {
             return fractions_of(self.given().value_of(self.policy_of(policy)));
           })
      .def("tables",
           [](Lent self) { return book::as_tables(self.model(), self.given().draws().variables); });
  module.def("refute", refute_for_python);
}

}  // namespace exactmdp::python
