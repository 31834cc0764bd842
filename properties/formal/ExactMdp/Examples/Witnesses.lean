import ExactMdp.Bounds.GeometricRate
import ExactMdp.Bounds.GreedyLoss
import ExactMdp.Bounds.Stopping
import ExactMdp.Examples.SmallModels

/-!
# A model meets the hypotheses of each bound, and attains it

So a constant cannot be changed unnoticed: a smaller one is false, and a larger one is not attained.
-/
namespace ExactMdp.Examples

/-- The proved inequality is an equation, and not merely `0 = 0`. -/
abbrev Attained {x y : Rat} (_ : x ≤ y) : Prop := x = y ∧ y ≠ 0

abbrev BothAttained {x y x' y' : Rat} (bounds : x ≤ y ∧ x' ≤ y') : Prop :=
  Attained bounds.1 ∧ Attained bounds.2

def zero {n : Nat} : Fin n → Rat := fun _ => 0

theorem loop_order : ∀ s : loop.State, s ∈ [0] := by decide

theorem loop_attains_contraction :
    Attained (loop.T_contracts (vector [1]) zero) ∧
    Attained (loop.Tπ_contracts (takeFirst loop) (vector [1]) zero) ∧
    Attained (loop.G_contracts loop_order (vector [1]) zero) ∧
    Attained (loop.Gπ_contracts (takeFirst loop) loop_order (vector [1]) zero) := by
  decide +kernel

theorem loop_meets_blackwell : loop.IsBlackwell loop.T ∧ loop.Contracts loop.T :=
  ⟨loop.T_isBlackwell, loop.T_isBlackwell.contracts⟩

theorem loop_attains_rate :
    Attained (loop.value_iteration_rate discounted loop_optimal zero 3) ∧
    Attained (loop.policy_evaluation_rate discounted loop_value zero 3) ∧
    Attained (loop.truncation_bound discounted loop_value (R := 1) (by decide +kernel) 3) := by
  decide +kernel

theorem loop_attains_a_posteriori_bound :
    BothAttained (loop.a_posteriori_bound discounted loop_optimal zero) ∧
    BothAttained (loop.a_posteriori_bound_policy discounted loop_value zero) ∧
    BothAttained (loop.a_posteriori_bound_in_place discounted loop_optimal loop_order zero) ∧
    BothAttained
      (loop.a_posteriori_bound_policy_in_place discounted loop_value loop_order zero) := by
  decide +kernel

theorem loop_attains_bracket :
    BothAttained (loop.macqueen_porteus discounted loop_optimal zero 0) ∧
    BothAttained (loop.macqueen_porteus_policy discounted loop_value zero 0) := by
  decide +kernel

/-- The estimate `(1, -1)` makes staying greedy, which pays `-2γ` for ever. -/
theorem leave_attains_greedy_loss :
    let M := leave (-1.8) 0
    Attained (M.greedy_loss_value discounted (π := takeFirst M) (V := vector [1, -1])
      (M.isOptimalValue_of_fixed_point discounted (V := zero) (by compute))
      (M.isValue_of_fixed_point discounted (V := vector [-18, 0]) (by compute))
      (by compute)) := by
  decide +kernel

/-- The two ways tie at 0, and the policy takes the bad one. -/
theorem fork_attains_greedy_loss :
    let M := fork 0 0
    BothAttained (M.greedy_loss_residual discounted (π := takeLast M) (V := zero)
      (M.isOptimalValue_of_fixed_point discounted (V := vector [9, 10, -10]) (by compute))
      (M.isValue_of_fixed_point discounted (V := vector [-9, 10, -10]) (by compute))
      (by compute)) := by
  decide +kernel

/-- The two ways tie after one sweep from 0. -/
abbrev lateFork : Model := fork (-0.9) 0.9

theorem lateFork_optimal : lateFork.IsOptimalValue (vector [8.1, 10, -10]) :=
  lateFork.isOptimalValue_of_fixed_point discounted (by compute)

theorem lateFork_value :
    lateFork.IsValue (lateFork.stationary (takeLast lateFork)) (vector [-8.1, 10, -10]) :=
  lateFork.isValue_of_fixed_point discounted (by compute)

theorem lateFork_greedy : lateFork.IsGreedy (takeLast lateFork) (lateFork.T zero) := by compute

theorem fork_attains_loss_after_sweep :
    Attained
      (lateFork.loss_after_sweep discounted lateFork_optimal lateFork_value lateFork_greedy) := by
  decide +kernel

/-- Every `ε` above 18 passes the test. The loss is `γ · 18`, and the error is `18 / 2`. -/
theorem fork_meets_stopping_rule (ε : Rat) (above : 18 < ε) :
    16.2 < ε ∧ ((0 : Rat) < 9 / 10 → 16.2 < 9 / 10 * ε) ∧ 9 < ε / 2 := by
  have threshold : 2 * lateFork.γ * lateFork.H * ‖lateFork.T zero - zero‖ = 18 := by decide +kernel
  have loss : ‖(vector [8.1, 10, -10] : lateFork.Values) - vector [-8.1, 10, -10]‖ = 16.2 := by
    decide +kernel
  have error : ‖lateFork.T zero - vector [8.1, 10, -10]‖ = 9 := by decide +kernel
  have stops := lateFork.stopping_rule discounted lateFork_optimal lateFork_value lateFork_greedy
    (threshold ▸ above)
  rwa [loss, error] at stops

end ExactMdp.Examples
