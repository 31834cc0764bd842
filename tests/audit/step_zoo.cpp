#include "tests/audit/step_zoo.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>

#include "exactmdp/audit/steps.hpp"
#include "exactmdp/dp/vectors.hpp"
#include "exactmdp/graph/detail/choice_graph.hpp"
#include "tests/audit/textbook_steps.hpp"

namespace exactmdp::test {
namespace {

/// The defaults of numpy.isclose.
bool is_close(double a, double b) {
  return std::abs(a - b) <= 1e-8 + 1e-5 * std::abs(b);
}

std::ptrdiff_t first_close_to_best(State /*s*/, const auto& row) {
  return std::ranges::find_if(row, [&](double q) { return is_close(q, largest(row)); }) -
         row.begin();
}

/// Takes each later action that ties with the one taken so far. Over a chain of near ties it drifts.
std::size_t last_of_tied_chain(const auto& row, double threshold) {
  std::size_t taken = 0;
  for (std::size_t a = 1; a < row.size(); ++a) {
    if (row[a] >= row[taken] - threshold) taken = a;
  }
  return taken;
}

/// The specimens of one precision.
template <class Float>
class StepZoo {
  using M = const Arrays<Float>&;
  using Floats = std::vector<Float>;
  using V = const Floats&;
  using P = const Positions&;
  using Rule = std::function<bool(M, V, V, Float)>;
  static constexpr bool correct = true;
  static constexpr bool faulty = false;

 public:
  explicit StepZoo(std::vector<StepSpecimen>& zoo) : zoo_(zoo) {}

  void add_all() {
    add_backups();
    add_other_operators();
    add_greedy_choices();
    add_evaluations();
    add_improvements();
    add_stopping_rules();
    add_value_iterations();
    add_policy_iterations();
  }

 private:
  void add(const std::string& name, bool is_correct, AuditOptions options, const auto& audit) {
    options.precision = std::same_as<Float, float> ? Precision::float32 : Precision::float64;
    zoo_.push_back(
        {name + "_in_" + std::string(name_of(options.precision)), is_correct, options, audit});
  }

  template <Step step, class Function>
  void add_step(const std::string& name, bool is_correct, const Function& function,
                AuditOptions options) {
    options.step = step;
    add(std::string(name_of(step)) + '_' + name, is_correct, options,
        [=](const AuditOptions& given) { return audit_step<step>(function, given); });
  }

  void backup(const char* name, bool is_correct, const std::function<Floats(M, V)>& f,
              const AuditOptions& options = {}) {
    add_step<Step::backup>(name, is_correct, f, options);
  }
  void greedy(const char* name, bool is_correct, const std::function<Positions(M, V)>& f,
              const AuditOptions& options = {}) {
    add_step<Step::greedy>(name, is_correct, f, options);
  }
  void evaluation(const char* name, bool is_correct, const std::function<Floats(M, P)>& f,
                  const AuditOptions& options = {}) {
    add_step<Step::evaluation>(name, is_correct, f, options);
  }
  void improvement(const char* name, bool is_correct, const std::function<Positions(M, P)>& f,
                   const AuditOptions& options = {}) {
    add_step<Step::improvement>(name, is_correct, f, options);
  }
  void stopping(const char* name, bool is_correct, const Rule& f,
                const AuditOptions& options = {}) {
    add_step<Step::stopping>(name, is_correct, f, options);
  }
  void solver(const std::string& name, bool is_correct, const Solver& f,
              const AuditOptions& options = {}) {
    add("solver_" + name, is_correct, options,
        [=](const AuditOptions& given) { return audit(f, given); });
  }

  /// The backup that takes `reduce(Q-values)` in each state.
  static auto reducing(auto reduce) {
    return [=](M m, V v) {
      return m.each([&](State s) { return static_cast<Float>(reduce(m.q(s, v))); });
    };
  }

  /// The textbook's backup, on arrays in which each row has been changed.
  static auto misreading(auto change) {
    return [=](Arrays<Float> m, V v) {
      for (auto& actions : m.rows) std::ranges::for_each(actions, change);
      return m.backup(v);
    };
  }

  void add_backups() {
    const auto textbook = [](M m, V v) { return m.backup(v); };
    backup("textbook", correct, textbook);
    backup("on_wider_models", correct, textbook, wider_);
    backup("as_an_increment", correct, [](M m, V v) {
      return m.each([&](State s) { return v[s] + (largest(m.q(s, v)) - v[s]); });
    });
    backup("takes_the_minimum", faulty, reducing([](V q) { return smallest(q); }));
    backup("takes_the_first_action", faulty, reducing([](V q) { return q.front(); }));
    backup("takes_the_mean", faulty,
           reducing([](V q) { return std::reduce(q.begin(), q.end()) / q.size(); }));
    backup("starts_the_maximum_at_0", faulty,
           reducing([](V q) { return std::max<Float>(0, largest(q)); }));
    backup("starts_the_maximum_at_the_least_positive_float", faulty,
           reducing([](V q) { return std::max(std::numeric_limits<Float>::min(), largest(q)); }));
    backup("starts_the_maximum_at_minus_1000", faulty,
           reducing([](V q) { return std::max<Float>(-1000, largest(q)); }));
    backup("rounds_to_four_places", faulty,
           reducing([](V q) { return std::round(largest(q) * 1e4) / 1e4; }));
    backup("keeps_8_bits_as_bfloat16_does", faulty, reducing([](V q) {
             int exponent = 0;
             const Float digits = std::round(std::frexp(largest(q), &exponent) * 256);
             return std::ldexp(digits, exponent - 8);
           }));
    backup("drops_the_reward", faulty, misreading([](auto& row) { row.reward = 0; }));
    backup("truncates_the_reward", faulty,
           misreading([](auto& row) { row.reward = std::trunc(row.reward); }));
    backup("keeps_only_the_last_outcome", faulty,
           misreading([](auto& row) { row.next = {row.next.back()}; }));
    backup("prunes_rare_outcomes", faulty, misreading([](auto& row) {
             std::erase_if(row.next, [](const auto& outcome) { return outcome.second < 1e-2; });
           }));
    backup("drops_the_discount", faulty, [](M m, V v) { return m.with_discount(1).backup(v); });
    backup("discounts_twice", faulty,
           [](M m, V v) { return m.with_discount(m.discount * m.discount).backup(v); });
    backup("transposes_the_matrix", faulty, [](M m, V v) { return m.transposed().backup(v); });
    backup("writes_in_place", faulty, [](M m, V v) { return m.sweep_in_place(v); });
    backup("skips_the_last_state", faulty, [](M m, V v) {
      return m.each([&](State s) { return s + 1 < v.size() ? largest(m.q(s, v)) : v[s]; });
    });
    backup("ignores_the_objective", faulty, textbook, {.minimize = true});
  }

  void add_other_operators() {
    const AuditOptions laws{.laws = {Law::contraction, Law::monotonicity}};
    backup("laws_of_a_sweep_in_place", correct, [](M m, V v) { return m.sweep_in_place(v); }, laws);
    backup("laws_of_the_mean", correct,
           reducing([](V q) { return std::reduce(q.begin(), q.end()) / q.size(); }), laws);
    const auto weights_of = [](Floats q) {
      const Float best = largest(q);
      for (Float& entry : q) entry = std::exp(entry - best);
      return q;
    };
    backup("laws_of_mellowmax", correct, reducing([=](V q) {
             const Floats weights = weights_of(q);
             return largest(q) + std::log(std::reduce(weights.begin(), weights.end()) / q.size());
           }),
           laws);
    backup("laws_of_the_boltzmann_mean", faulty, reducing([=](V q) {
             const Floats weights = weights_of(q);
             return std::inner_product(q.begin(), q.end(), weights.begin(), Float(0)) /
                    std::reduce(weights.begin(), weights.end());
           }),
           laws);
    backup("laws_of_the_sum", faulty, reducing([](V q) { return std::reduce(q.begin(), q.end()); }),
           laws);
    backup(
        "laws_of_over_relaxation", faulty,
        [](M m, V v) {
          return m.each([&](State s) { return v[s] + Float(1.2) * (largest(m.q(s, v)) - v[s]); });
        },
        laws);
    backup("laws_of_the_largest_size", faulty, reducing([](V q) { return sup_norm(q); }), laws);
  }

  void add_greedy_choices() {
    const auto choosing = [](auto choose) { return [=](M m, V v) { return m.chosen(v, choose); }; };
    const auto textbook = [](M m, V v) { return m.greedy(v); };
    greedy("textbook", correct, textbook);
    greedy("on_wider_models", correct, textbook, wider_);
    greedy("last_of_the_best", correct,
           choosing([](State, V q) { return last_of_tied_chain(q, 0); }));
    greedy("first_within_the_slack", correct, [](M m, V v) {
      return m.chosen(v, [&](State, V q) {
        return std::ranges::find_if(q, [&](Float x) { return largest(q) - x <= m.slack(); }) -
               q.begin();
      });
    });
    greedy("takes_the_minimum", faulty,
           choosing([](State, V q) { return std::ranges::min_element(q) - q.begin(); }));
    greedy("takes_close_for_equal", faulty,
           choosing([](State s, V q) { return first_close_to_best(s, q); }));
    greedy("drifts_over_near_ties", faulty, [](M m, V v) {
      return m.chosen(v, [&](State, V q) { return last_of_tied_chain(q, m.slack()); });
    });
    greedy("takes_epsilon_for_the_slack", faulty, choosing([](State, V q) {
             return std::ranges::find_if(q, [&](Float x) { return largest(q) - x < 1e-6; }) -
                    q.begin();
           }));
    greedy("starts_the_maximum_at_0", faulty, choosing([](State, V q) {
             return largest(q) > 0 ? std::ranges::max_element(q) - q.begin() : 0;
           }));
    greedy("compares_with_the_first_action", faulty, choosing([](State, V q) {
             std::size_t taken = 0;
             for (std::size_t a = 1; a < q.size(); ++a) taken = q[a] > q[0] ? a : taken;
             return taken;
           }));
    greedy("goes_by_the_reward", faulty, [](M m, V v) { return m.with_discount(0).greedy(v); });
    greedy("drops_the_discount", faulty, [](M m, V v) { return m.with_discount(1).greedy(v); });
    greedy("sweeps_once_more", faulty, [](M m, V v) { return m.greedy(m.backup(v)); });
  }

  void add_evaluations() {
    const auto sweeping = [](auto is_done) {
      return [=](M m, P policy) {
        return m.sweep_policy(policy,
                              [&](int sweeps, V change) { return is_done(m, sweeps, change); });
      };
    };
    const auto by_elimination = [](M m, P policy) { return m.value_of(policy); };
    evaluation("by_elimination", correct, by_elimination);
    evaluation("on_wider_models", correct, by_elimination, wider_);
    evaluation("by_sweeps", correct, sweeping([](M m, int, V change) {
                 return m.discount * sup_norm(change) < m.slack();
               }));
    evaluation("to_a_relative_tolerance", correct, by_elimination, relative_);
    evaluation("stops_on_a_small_change", faulty,
               sweeping([](M m, int, V change) { return sup_norm(change) < m.epsilon; }));
    evaluation("stops_after_100_sweeps", faulty,
               sweeping([](M, int sweeps, V) { return sweeps == 100; }));
    evaluation("takes_no_absolute_value", faulty,
               sweeping([](M m, int, V change) { return largest(change) < m.slack(); }));
    evaluation("stops_on_the_span", faulty,
               sweeping([](M m, int, V change) { return span_of(change) < m.slack(); }));
    evaluation("transposes_the_matrix", faulty,
               [](M m, P policy) { return m.transposed().value_of(policy); });
    evaluation("adds_the_matrix", faulty,
               [](M m, P policy) { return m.with_discount(-m.discount).value_of(policy); });
    evaluation("takes_the_first_states_action", faulty,
               [](M m, P policy) { return m.value_of(Positions(policy.size(), policy[0])); });
    evaluation("improves_first", faulty,
               [](M m, P policy) { return m.value_of(m.greedy(m.value_of(policy))); });
  }

  void add_improvements() {
    const auto switching_if = [](auto is_better) {
      return [=](M m, P policy) {
        return m.improved(policy, m.value_of(policy),
                          [&](Float best, Float own) { return is_better(m, best, own); });
      };
    };
    const auto howard =
        switching_if([](M m, Float best, Float own) { return best - own > m.slack(); });
    improvement("howard", correct, howard);
    improvement("on_wider_models", correct, howard, wider_);
    const auto any_greedy = [](M m, P policy) { return m.greedy(m.value_of(policy)); };
    improvement("any_greedy_policy", correct, any_greedy);
    improvement("to_a_relative_tolerance", correct, any_greedy, relative_);
    improvement("simplex", correct, [](M m, Positions policy) {
      const Floats v = m.value_of(policy);
      const Floats gains = difference(m.backup(v), m.backup(policy, v));
      const auto state = std::ranges::max_element(gains) - gains.begin();
      policy[state] = m.greedy(v)[state];
      return policy;
    });
    improvement("returns_the_old_policy", faulty, [](M, P policy) { return policy; });
    improvement("takes_close_for_equal", faulty,
                switching_if([](M, Float best, Float own) { return !is_close(own, best); }));
    improvement("needs_a_gain_of_epsilon", faulty,
                switching_if([](M m, Float best, Float own) { return best - own > m.epsilon; }));
    improvement("needs_a_gain_of_one_percent", faulty,
                switching_if([](M, Float best, Float own) { return best > Float(1.01) * own; }));
    improvement("drifts_over_near_ties", faulty, [](M m, P policy) {
      return m.chosen(m.value_of(policy),
                      [&](State, V q) { return last_of_tied_chain(q, m.slack()); });
    });
    improvement("evaluates_by_5_sweeps", faulty, [](M m, P policy) {
      return m.greedy(m.sweep_policy(policy, [](int sweeps, V) { return sweeps == 5; }));
    });
    improvement("goes_by_the_reward", faulty,
                [](M m, P policy) { return m.greedy(Floats(policy.size())); });
    improvement("drops_the_discount", faulty,
                [](M m, P policy) { return m.with_discount(1).greedy(m.value_of(policy)); });
    improvement("skips_the_last_state", faulty, [](M m, P policy) {
      Positions improved = m.greedy(m.value_of(policy));
      improved.back() = policy.back();
      return improved;
    });
  }

  /// The usual rule, with a threshold that is so many times as wide.
  static Rule widened(double factor) {
    return [=](M m, V v, V next, Float epsilon) {
      return 2 * m.discount * sup_distance(next, v) <
             static_cast<Float>(factor) * epsilon * (1 - m.discount);
    };
  }

  /// The usual threshold, on another measure of the change.
  static Rule measuring(auto measure) {
    return [=](M m, V v, V next, Float epsilon) {
      return 2 * m.discount * measure(difference(next, v)) < epsilon * (1 - m.discount);
    };
  }

  /// A rule for a relative tolerance.
  static bool on_each_value(M m, V v, V next, Float epsilon) {
    const Float least = std::ranges::min(m.each([&](State s) { return std::abs(next[s]); }));
    return 3 * sup_distance(next, v) <= epsilon * (1 - m.discount) * least;
  }

  void add_stopping_rules() {
    stopping("for_a_relative_tolerance", correct, on_each_value, relative_);
    stopping("takes_relative_for_absolute", faulty, widened(1), relative_);
    stopping("on_state_rewards", correct, widened(1), {.state_rewards = true});
    stopping("textbook", correct, widened(1));
    stopping("on_wider_models", correct, widened(1), wider_);
    stopping("sharp", correct, [](M m, V v, V next, Float epsilon) {
      return std::max<Float>(1, 2 * m.discount) * m.discount * sup_distance(next, v) <=
             epsilon * (1 - m.discount);
    });
    stopping("for_the_values_alone", correct, widened(2), {.parts = AnswerParts::values});
    const Rule on_span = measuring([](V change) { return span_of(change) / 2; });
    stopping("for_the_policy_alone", correct, on_span, {.parts = AnswerParts::policy});
    stopping("lacks_the_factor_2", faulty, widened(2));
    stopping("is_half_too_wide", faulty, widened(1.5));
    stopping("is_half_too_wide_for_the_values", faulty, widened(3), {.parts = AnswerParts::values});
    stopping("has_a_negative_threshold", faulty, widened(-1));
    stopping("on_the_span", faulty, on_span);
    stopping("takes_no_absolute_value", faulty,
             measuring([](V change) { return largest(change); }));
    stopping("looks_at_the_last_state", faulty,
             measuring([](V change) { return std::abs(change.back()); }));
    stopping("takes_the_mean_change", faulty, measuring([](V change) {
               return std::transform_reduce(change.begin(), change.end(), Float(0), std::plus(),
                                            [](Float x) { return std::abs(x); }) /
                      change.size();
             }));
    const Rule on_mean_square = measuring([](V change) {
      return std::sqrt(std::inner_product(change.begin(), change.end(), change.begin(), Float(0)) /
                       change.size());
    });
    stopping("takes_the_root_mean_square", faulty, on_mean_square);
    stopping("squares_the_change", faulty,
             measuring([](V change) { return sup_norm(change) * sup_norm(change); }));
    stopping("on_a_change_below_epsilon", faulty,
             [](M, V v, V next, Float epsilon) { return sup_distance(next, v) < epsilon; });
    stopping("swaps_the_discounts", faulty, [](M m, V v, V next, Float epsilon) {
      return 2 * (1 - m.discount) * sup_distance(next, v) <= epsilon * m.discount;
    });
    stopping("on_a_relative_change", faulty, [](M m, V v, V next, Float epsilon) {
      return 2 * sup_distance(next, v) < epsilon * (1 - m.discount) * sup_norm(next);
    });
    stopping("when_all_is_close", faulty,
             [](M, V v, V next, Float) { return std::ranges::equal(v, next, is_close); });
    stopping("on_a_stable_policy", faulty,
             [](M m, V v, V next, Float) { return m.greedy(v) == m.greedy(next); });
  }

  /// It starts from 0, or from each state's best reward.
  static Solver value_iteration(const Rule& stops, Float epsilon = Arrays<Float>::epsilon,
                                bool starts_at_0 = true) {
    return [=](const Model& model) {
      const Arrays<Float> m(model);
      Floats v(model.state_count());
      if (!starts_at_0) v = m.backup(v);
      for (int sweeps = 0; sweeps < 1'000'000; ++sweeps) {
        const Floats old = std::exchange(v, m.backup(v));
        if (stops(m, old, v, epsilon)) return full_answer(model, v, m.greedy(v));
      }
      throw std::runtime_error("it does not settle");
    };
  }

  /// The solver, where it reads each reward as `reward(model, choice)`.
  static Solver reading_rewards(const Solver& solve, auto reward) {
    return [=](const Model& model) {
      ModelDraft draft{.states = std::vector<DraftState>(model.state_count()),
                       .discount = model.discount()};
      for (Choice choice = 0; choice < model.choice_count(); ++choice) {
        DraftAction& action = draft.states[model.state_of(choice)].actions.emplace_back();
        action.reward = reward(model, choice);
        for (const auto& [next, probability] : model.transitions(choice))
          action.outcomes.push_back({next, probability});
      }
      return solve(to_model(draft));
    };
  }

  void add_value_iterations() {
    solver("value_iteration", correct, value_iteration(widened(1)));
    const Solver by_state =
        reading_rewards(value_iteration(widened(1)), [](const Model& model, Choice choice) {
          return model.reward(model.choices(model.state_of(choice)).front());
        });
    solver("value_iteration_on_state_rewards", correct, by_state, {.state_rewards = true});
    solver("takes_rewards_by_state", faulty, by_state);
    solver("lacks_the_factor_2", faulty, value_iteration(widened(2)));
    solver("stops_half_too_wide", faulty, value_iteration(widened(1.5)));
    solver("stops_half_too_wide_from_the_rewards", faulty,
           value_iteration(widened(1.5), Arrays<Float>::epsilon, false));
    solver("stops_half_too_wide_on_state_rewards", faulty, value_iteration(widened(1.5)),
           {.state_rewards = true});

    solver("relative_value_iteration", correct, value_iteration(on_each_value, Float(1e-3)),
           relative_);
    solver("takes_relative_for_absolute", faulty, value_iteration(widened(1), Float(1e-3)),
           relative_);
  }

  /// Each policy is `improve(arrays, policy, its values)` of the one before.
  static Solver policy_iteration(const std::function<Positions(M, P, V)>& improve) {
    return [=](const Model& model) {
      const Arrays<Float> m(model);
      Positions policy(model.state_count());
      for (int rounds = 0; rounds < 1000; ++rounds) {
        const Floats v = m.value_of(policy);
        if (std::exchange(policy, improve(m, policy, v)) == policy)
          return full_answer(model, v, policy);
      }
      throw std::runtime_error("it does not settle");
    };
  }

  /// Shares the probability among the best actions, which it counts in a first pass. If near ties
  /// are not transitive, the second pass finds more of them.
  static Answer sharing_among_ties(const Model& model) {
    const Arrays<Float> m(model);
    const Float threshold = m.slack() / 2;
    const Floats v =
        m.each([right = policy_iteration(howard_step)(model).values->nearest_doubles()](State s) {
          return static_cast<Float>(right[s]);
        });
    StochasticPolicy<Rational> policy;
    for (const State s : model.states()) {
      const Floats q = m.q(s, v);
      Float best = q.front();
      int count = 0;
      for (const Float x : q) {
        const bool is_tied = std::abs(x - best) <= threshold;
        count = is_tied ? count + 1 : x > best ? 1 : count;
        if (!is_tied) best = std::max(best, x);
      }
      for (const Float x : q)
        policy.probability.push_back(fraction(std::abs(x - best) <= threshold ? 1 : 0, count));
    }
    return {.policy = policy};
  }

  static Positions howard_step(M m, P policy, V v) {
    return m.improved(policy, v,
                      [&](Float best, Float own) { return 2 * (best - own) > m.slack(); });
  }

  void add_policy_iterations() {
    solver("policy_iteration", correct, policy_iteration(howard_step));
    const Solver from_start =
        reading_rewards(policy_iteration(howard_step), [](const Model& model, Choice choice) {
          const ChoiceSet all(model.choice_count(), true);
          const bool is_reached =
              ChoiceGraph(model).reachable_from({0}, all)[model.state_of(choice)];
          return is_reached ? model.reward(choice) : Rational(0);
        });
    solver("policy_iteration_from_the_start", correct, from_start, {.states = JudgedStates::start});
    solver("visits_only_what_the_start_reaches", faulty, from_start);
    solver("stops_half_too_wide_at_the_start", faulty, value_iteration(widened(1.5)),
           {.states = JudgedStates::start});
    solver("takes_close_for_equal", faulty, policy_iteration([](M m, P policy, V v) {
             return m.improved(policy, v,
                               [](Float best, Float own) { return !is_close(own, best); });
           }));
    solver("drifts_over_near_ties", faulty, policy_iteration([](M m, P, V v) {
             return m.chosen(v, [&](State, V q) { return last_of_tied_chain(q, m.slack() / 2); });
           }));
    solver("miscounts_near_ties", faulty, sharing_among_ties);
  }

  std::vector<StepSpecimen>& zoo_;
  const AuditOptions wider_{.terminal_states = true, .uneven_actions = true};
  const AuditOptions relative_{.tolerance = power(10, -3), .relative = true};
};

}  // namespace

const std::vector<StepSpecimen>& step_zoo() {
  static const std::vector<StepSpecimen> zoo = [] {
    std::vector<StepSpecimen> all;
    StepZoo<double>(all).add_all();
    StepZoo<float>(all).add_all();
    return all;
  }();
  return zoo;
}

}  // namespace exactmdp::test
