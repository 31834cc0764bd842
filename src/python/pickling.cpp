// A model is pickled as it lies in memory, so that floats stay floats and the rows as they were
// written come along. A solution is pickled as the text of its file.
#include <sstream>

#include "exactmdp/formats/solution.hpp"
#include "exactmdp/model/detail/written.hpp"
#include "exactmdp/model/row_builder.hpp"
#include "python/bindings.hpp"
#include "python/packing.hpp"

// A structured binding must name every member, so a struct that gains one stops compiling here.
#define EXACTMDP_MEMBERS(Struct, ...) \
  template <>                         \
  struct Members<Struct> {            \
    static auto of(auto& x) {         \
      auto& [__VA_ARGS__] = x;        \
      return std::tie(__VA_ARGS__);   \
    }                                 \
  }

namespace exactmdp::python {

/// What a PosedModel has beside its rows.
struct ModelSettings {
  Rational discount;
  Binary discount_binary;
  Objective objective;
  Labels labels;
  std::vector<Successor> starts;
  std::vector<ListedOutcome> outcomes;
  Question question;
};

EXACTMDP_MEMBERS(ModelSettings, discount, discount_binary, objective, labels, starts, outcomes,
                 question);
EXACTMDP_MEMBERS(Successor, next, probability);
EXACTMDP_MEMBERS(ListedOutcome, choice, next, probability, reward);
EXACTMDP_MEMBERS(Target, states, measure, avoid);
EXACTMDP_MEMBERS(Question, target, tolerance, criterion, horizon, final_values, q_values, relative,
                 keeps_digits);
EXACTMDP_MEMBERS(RowAdjustments, rows, largest_change);
EXACTMDP_MEMBERS(NumberList, doubles, are_singles, texts, text_ends, has_fractions);
EXACTMDP_MEMBERS(WrittenColumn, numbers, ids);
EXACTMDP_MEMBERS(WrittenRows, first_entry, next, probabilities, shared_row, rewards,
                 outcome_rewards, repair, earlier_adjustments, unrepaired_excess);
EXACTMDP_MEMBERS(ExactRows, first_entry, entries, rewards, numbers);
EXACTMDP_MEMBERS(ModelShape, first_choice, actions, terminal, action_names, state_names,
                 has_end_state);

namespace {

/// Rows of the given shape. `add_choice(rows, state, choice)` adds each choice.
RowBuilder rows_of_shape(const ModelShape& shape, const auto& add_choice) {
  const auto count = static_cast<State>(shape.terminal.size() - (shape.has_end_state ? 1 : 0));
  RowBuilder rows = shape.state_names.empty() ? RowBuilder(count) : RowBuilder(shape.state_names);
  if (shape.has_end_state) rows.keep_end_state();
  for (State state = 0; state < count; ++state) {
    if (shape.terminal[state]) {
      rows.add_terminal_state();
      continue;
    }
    rows.add_state();
    for (Choice choice = shape.first_choice[state]; choice < shape.first_choice[state + 1];
         ++choice)
      add_choice(rows, state, choice);
  }
  return rows;
}

/// A model of this shape in which nothing happens. A solution's text needs no more than that, and
/// with the true model its writer would make every float exact, to count the repaired rows.
Model idle_model(const ModelShape& shape) {
  std::optional<std::pair<NumberId, NumberId>> zero_and_one;
  return rows_of_shape(shape,
                       [&](RowBuilder& rows, State state, Choice choice) {
                         if (!zero_and_one) zero_and_one = {rows.intern(0), rows.intern(1)};
                         rows.add_interned_choice(shape.action_names[shape.actions[choice]],
                                                  zero_and_one->first,
                                                  std::array{Entry{state, zero_and_one->second}});
                       })
      .build(1);
}

/// A solution's file needs a policy, and evaluate() gives none. This has any one, and all that
/// Python shows of an evaluation.
Solution with_some_policy(const Model& model, const Solution& evaluation) {
  return {.values = evaluation.values,
          .policy = first_choices(model),
          .greedy = std::vector<std::vector<Choice>>(model.state_count()),
          .accuracy = evaluation.accuracy,
          .error_bound = evaluation.error_bound,
          .q_values = evaluation.q_values,
          .q_error_bound = evaluation.q_error_bound};
}

void require_own_version(const py::tuple& state) {
  const auto version = state[0].cast<std::string>();
  if (version == EXACTMDP_VERSION) return;
  throw InputError("the pickle is from exactmdp " + quote(version) +
                   ", and this is " EXACTMDP_VERSION ": between versions, use save and load");
}

}  // namespace

py::tuple pickled_model(const PosedModel& posed) {
  const Model& model = posed.model;
  const ModelSettings settings{model.discount(), model.discount_binary(), model.objective(),
                               model.labels(),   model.starts(),          posed.outcomes,
                               posed.question};
  const WrittenRows* written = model.written();
  return py::make_tuple(EXACTMDP_VERSION, pack(settings), pack(model.shape()),
                        written ? pack(*written) : py::none(),
                        written ? py::none() : pack(model.exact_rows()));
}

PosedModel unpickled_model(const py::tuple& state) {
  require_own_version(state);
  ModelSettings settings;
  std::shared_ptr<const ModelShape> shape;
  std::shared_ptr<const WrittenRows> written;
  std::shared_ptr<const ExactRows> exact;
  unpack(state[1], settings);
  unpack(state[2], shape);
  unpack(state[3], written);
  unpack(state[4], exact);
  const Model rows(shape,
                   written ? rows_of(*written, [](Choice, const std::string&) {}) : rows_of(*exact),
                   1, settings.objective);
  return {.model = rows.with_discount(settings.discount, settings.discount_binary)
                       .with_objective(settings.objective)
                       .with_labels(std::move(settings.labels))
                       .with_starts(settings.starts),
          .outcomes = std::move(settings.outcomes),
          .question = std::move(settings.question)};
}

py::tuple pickled_solution(const Solved& solved) {
  const std::string text = in_background([solved](const OracleOptions&) {
    const Model idle = idle_model(solved.model.shape());
    const Solution& solution = solved.solution;
    std::ostringstream out;
    write_json_solution(out, idle,
                        solution.policy.empty() ? with_some_policy(idle, solution) : solution);
    return std::move(out).str();
  });
  return py::make_tuple(EXACTMDP_VERSION, pack(solved.model.shape()), pack(text));
}

Solved unpickled_solution(const py::tuple& state) {
  require_own_version(state);
  std::shared_ptr<const ModelShape> shape;
  unpack(state[1], shape);
  return in_background([shape, text = state[2].cast<std::string>()](const OracleOptions&) {
    const Model idle = idle_model(*shape);
    std::istringstream in(text);
    return Solved{idle, read_json_solution(in, idle)};
  });
}

}  // namespace exactmdp::python

#undef EXACTMDP_MEMBERS
