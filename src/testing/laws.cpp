#include "exactmdp/testing/laws.hpp"

#include <cmath>
#include <random>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "exactmdp/audit/cases.hpp"
#include "exactmdp/audit/detail/callers_environment.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/errors.hpp"
#include "exactmdp/support/detail/float_environment.hpp"

namespace exactmdp {
namespace {

using Vector = std::vector<double>;

constexpr int largest_entry = 100;

/// The vectors on which a law is tried.
struct VectorPair {
  Vector u;
  Vector v;
};

/// A state's entries depend on its id, so they stay the same while the model shrinks.
VectorPair draw_vectors(Law law, const ModelDraft& draft, std::uint64_t seed, std::uint32_t index) {
  const auto draw = [&](unsigned id, unsigned salt, int low, int high) {
    std::seed_seq key{seed, seed >> 32, std::uint64_t{index}, std::uint64_t{id},
                      std::uint64_t{salt}};
    std::uint32_t bits = 0;
    key.generate(&bits, &bits + 1);
    return static_cast<double>(low + static_cast<int>(bits % (high - low + 1)));
  };
  const int half = largest_entry / 2;
  // A constant difference attains the bound of the contraction.
  const bool constant = law == Law::shift || index % 3 == 0;
  const int least_rise = law == Law::monotonicity ? 0 : -half;
  VectorPair pair;
  for (const DraftState& state : draft.states) {
    pair.u.push_back(draw(state.id, 0, -half, half));
    pair.v.push_back(pair.u.back() + draw(constant ? 0 : state.id, 1, least_rise, half));
  }
  return pair;
}

double forgiven_rounding(const Model& model) {
  double size = largest_entry;
  for (Choice choice = 0; choice < model.choice_count(); ++choice) {
    size = max(size, abs(nearest<double>(model.reward(choice))));
  }
  return std::ldexp(size, -44);
}

/// What the law demands of TV - TU at each state.
struct Demand {
  double least;
  double most;
};

Demand demand_of(Law law, double discount, const VectorPair& pair) {
  if (law == Law::monotonicity) return {0, INFINITY};
  if (law == Law::shift)
    return {discount * (pair.v[0] - pair.u[0]), discount * (pair.v[0] - pair.u[0])};
  const double bound = discount * sup_distance(pair.u, pair.v);
  return {-bound, bound};
}

std::optional<std::string> violation_on(Law law, const Backup& backup, const Model& model,
                                        const VectorPair& pair) {
  const Vector tu = backup(model, pair.u);
  const Vector tv = backup(model, pair.v);
  const std::string vectors =
      fmt::format("U  = [{}]\nV  = [{}]\nTU = [{}]\nTV = [{}]\n", fmt::join(pair.u, ", "),
                  fmt::join(pair.v, ", "), fmt::join(tu, ", "), fmt::join(tv, ", "));
  if (tu.size() != model.state_count() || tv.size() != model.state_count()) {
    return "The backup does not return one number for each state.\n" + vectors;
  }
  const auto [least, most] = demand_of(law, nearest<double>(model.discount()), pair);
  const double slack = forgiven_rounding(model);
  for (const State state : model.states()) {
    const double change = tv[state] - tu[state];
    if (std::isfinite(change) && least - slack <= change && change <= most + slack) continue;
    return fmt::format("At state {}, TV - TU is {}, and the law wants it from {} to {}.\n{}", state,
                       change, least, most, vectors);
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> find_violation(Law law, const Backup& backup,
                                          const AuditOptions& options) {
  if (options.terminal_states || options.undiscounted != Undiscounted::none ||
      options.min_discount == 1) {
    throw InputError("the laws are checked on discounted models without terminal states");
  }
  const CallersEnvironment callers;
  const DefaultFloatEnvironment environment;
  const Backup callers_backup = [&](const Model& model, const Vector& v) {
    return callers.run([&] { return backup(model, v); });
  };
  const CaseSequence cases(options);
  for (std::uint32_t index = 0; index < cases.size(); ++index) {
    std::optional<std::string> latest;
    const auto violates = [&](const AuditCase& next) {
      const auto found = violation_on(law, callers_backup, to_model(next.draft),
                                      draw_vectors(law, next.draft, options.seed, index));
      if (found) latest = *found + "The model: " + to_json_line(pose({.draft = next.draft}));
      return found.has_value();
    };
    if (const AuditCase next = cases[index]; violates(next)) {
      shrink_case(next, options, violates);
      return latest;
    }
  }
  return std::nullopt;
}

}  // namespace exactmdp
