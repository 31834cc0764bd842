import ExactMdp.Bounds.CertifiedLoss
import ExactMdp.Bounds.GeometricRate
import ExactMdp.Bounds.GreedyLoss
import ExactMdp.Bounds.Stopping
import ExactMdp.Checker.Floor
import ExactMdp.Checker.Horizon
import ExactMdp.Rounding.Backup
import ExactMdp.Rounding.Binary
import ExactMdp.Targets.Optimal

/-!
# Which theorems state which page of the book

The site reads this list, and shows the statements on those pages. Lean checks that the names exist,
and the guard that an example uses each of them.
-/
namespace ExactMdp
open Model Checker Rounding

structure Page where
  id : String
  /-- With the definitions that they need beyond the files of definitions. -/
  theorems : List Lean.Name
  /-- What the page states and the theorems do not. -/
  leftOut : String := ""

def pages : List Page := [
  { id := "bellman_equation"
    theorems := [``J_is_iterate, ``value_exists, ``truncation_bound, ``value_iff_fixed_point] },
  { id := "monotonicity"
    theorems := [``T_monotone, ``Tπ_monotone, ``G_monotone] },
  { id := "constant_shift"
    theorems := [``T_shift, ``Tπ_shift, ``greedy_shift] },
  { id := "contraction_policy"
    theorems := [``Tπ_contracts] },
  { id := "contraction_optimal"
    theorems := [``T_contracts] },
  { id := "contraction_gauss_seidel"
    theorems := [``G_contracts, ``Gπ_contracts, ``sweeps_fix_the_values, ``sweeps_converge] },
  { id := "banach_fixed_point"
    theorems := [``value_exists, ``value_iff_fixed_point, ``optimal_value_exists,
      ``optimal_iff_fixed_point, ``policy_evaluation_converges, ``value_iteration_converges] },
  { id := "stationary_policies_suffice"
    theorems := [``no_policy_beats_fixed_point, ``stationary_policies_suffice] },
  { id := "vi_geometric_rate"
    theorems := [``value_iteration_rate, ``policy_evaluation_rate] },
  { id := "a_posteriori_bound"
    theorems := [``a_posteriori_bound, ``a_posteriori_bound_policy, ``a_posteriori_bound_in_place,
      ``a_posteriori_bound_policy_in_place] },
  { id := "macqueen_porteus"
    theorems := [``macqueen_porteus, ``macqueen_porteus_policy]
    leftOut := "the last two points of the list" },
  { id := "greedy_loss_value"
    theorems := [``greedy_loss_value] },
  { id := "greedy_loss_residual"
    theorems := [``greedy_loss_residual] },
  { id := "epsilon_optimal_stopping"
    theorems := [``loss_after_sweep, ``stopping_rule] },
  { id := "policy_improvement"
    theorems := [``policy_improvement, ``greedy_improves, ``greedy_stalls_iff_optimal] },
  { id := "certified_loss"
    theorems := [``certified_loss, ``Leads, ``optimal_of_lead] },
  { id := "blackwell_conditions"
    theorems := [``IsBlackwell, ``Contracts, ``IsBlackwell.contracts]
    leftOut := "the fixed point, the error bounds, and operators with F(V + c) < FV + γc" },
  { id := "finite_horizon"
    theorems := [``IsBestOver, ``backward_induction, ``IsGreedyPlan, ``greedy_plan_attains] },
  { id := "laurent_certificate"
    theorems := [``excesses, ``IsCeiling, ``IsFloor, ``AreGainAndBias, ``areGainAndBias]
    leftOut := "the size of the error, which is only shown to tend to 0" },
  { id := "backup_rounding"
    theorems := [``binary_isStandard, ``Backup.StandsFor, ``backup_holds, ``advantage_holds]
    leftOut := "the exact form of the bound in its first part" },
  { id := "target_stationary_policies_suffice"
    theorems := [``IsOptimalUntil, ``target_stationary_policies_suffice] }]

end ExactMdp
