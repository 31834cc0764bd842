/** \page a_posteriori_bound The last change certifies the error

## Statement

For any vector \f$V\f$, let \f$d = \norm{TV - V}\f$. Then
\f[ \norm{V - V^*} \le H d \quad\text{and}\quad \norm{TV - V^*} \le \gamma H d. \f]
Both also hold with an in-place sweep \f$G\f$ for \f$T\f$, and with \f$T_\pi\f$ or \f$G_\pi\f$ and \f$V^\pi\f$.

## Proof

Each of the four operators is a \f$\gamma\f$-contraction \f$F\f$ that fixes its value \f$L\f$, by
\uses{contraction_optimal}, \uses{contraction_policy}, \uses{contraction_gauss_seidel} and
\uses{banach_fixed_point}. With \f$e = \norm{V - L}\f$,
\f[ e \le \norm{V - FV} + \norm{FV - FL} \le d + \gamma e. \f]
So \f$e \le d/(1-\gamma) = Hd\f$, and \f$\norm{FV - L} \le \gamma e \le \gamma H d\f$. ∎

<!-- picture: certificates -->

## What is checked

Both bounds, as \checks{error_bound_before_sweep} and \checks{error_bound_after_sweep} compute them,
for all four operators. LOOP from 0 attains both. A second test checks that the error bound of
\checks{proved_bounds}, which every algorithm reports, is \f$Hd\f$.

In high precision \f$d\f$ and each other distance err by at most \f$(H + 2)\delta\f$, so a bound errs
by at most \f$4H^2\delta\f$. The \ref rounding "slack" is \f$8H^2\delta\f$.

## Why each hypothesis is needed

The factor \f$H\f$ needs \f$\gamma < 1\f$. The factor \f$\gamma\f$ belongs to the vector after the
sweep only: see \ref stopping_index. The false twin claims \f$\gamma^2\f$ for it.
*/
#include "exactmdp/dp/bounds.hpp"
#include "exactmdp/dp/certifier.hpp"
#include "properties/support/book.hpp"
#include "properties/support/symbolic/checks.hpp"

namespace exactmdp::book::a_posteriori_bound {

constexpr auto chain = []<class S>(Given<S>& given, Proof<S>& proof) {
  const auto& model = given.model();
  const S discount = model.discount();
  const auto v = given.values("V");

  const auto prove_for = [&](const std::vector<S>& swept, const std::vector<S>& value) {
    const S change = sup_distance(swept, v);
    const S error = sup_distance(v, value);
    proof.from(error)
        .at_most(change + sup_distance(swept, value), "triangle inequality")
        .at_most(change + discount * error, "contraction");
    proof.from(error)
        .at_most(error_bound_before_sweep(discount, change), "rearrange")
        .tight("|V - V*| <= H d");
    const S bound = error_bound_after_sweep(discount, change);
    proof.from(sup_distance(swept, value))
        .at_most(discount * error, "contraction")
        .at_most(proof.unless_twin(bound, discount * bound), "|V - V*| <= H d")
        .tight("|TV - V*| <= γ H d");
  };

  const auto policy = given.stochastic_policy("π");
  const auto order = given.order();
  const auto optimum = given.optimal_values();
  const auto value = given.value_of(policy);
  prove_for(optimal_operator(model, v), optimum);
  prove_for(policy_operator(model, policy, v), value);
  prove_for(optimal_sweep_in_place(model, v, order), optimum);
  prove_for(policy_sweep_in_place(model, policy, v, order), value);
};

void certifier(Given<Rational>& given, Proof<Rational>& proof) {
  const Model& model = given.model();
  const auto v = given.values("V");
  const Guarantee guarantee = proved_bounds(model, packed(v), given.policy("π"), {}).value();
  proof.from(sup_distance(v, given.optimal_values()))
      .at_most(sup_distance(optimal_operator(model, v), v) / (1 - model.discount()), "the theorem")
      .equals(guarantee.error_bound, "the certifier computes H d")
      .qed("the reported error bound holds");
}

TEST(a_posteriori_bound, holds_exactly) {
  check_exactly(chain);
}

TEST(a_posteriori_bound, is_what_runs_report) {
  check_exactly(certifier);
}

TEST(a_posteriori_bound, holds_in_high_precision) {
  check_with_rounding(chain, {.factor = 8, .horizon_power = 2});
}

TEST(a_posteriori_bound, is_tight) {
  check_witness(chain, {{.model = loop_model()}});
}

TEST(a_posteriori_bound, rejects_its_twin) {
  check_false_twin(chain, "γ² H d in place of γ H d", {.model = loop_model()});
}

TEST(a_posteriori_bound, is_proved_by_z3) {
  check_z3_proves(chain);
}

}  // namespace exactmdp::book::a_posteriori_bound
