"""Audits the steps of pymdptoolbox's solvers. Most of them are private methods."""

from typing import Any

import numpy as np
from mdptoolbox import mdp

import exactmdp


def bellman(model: exactmdp.Model, values: Any) -> Any:
    """The greedy policy and the backup, which all but ValueIterationGS take from this method."""
    return mdp.PolicyIteration(*model.to_mdptoolbox())._bellmanOperator(values)


def evaluated(model: exactmdp.Model, policy: Any, kind: str = "matrix") -> Any:
    run = mdp.PolicyIteration(*model.to_mdptoolbox(), policy, max_iter=1, eval_type=kind)
    run.run()
    return np.array(run.V)


def stopping(model: exactmdp.Model, values: Any, _: Any, epsilon: float) -> Any:
    """The rule is no function of its own, so this asks whether a run ends after its first sweep."""
    # The bound on the number of sweeps is no part of the rule.
    uncapped = type("Uncapped", (mdp.ValueIteration,), {"_boundIter": lambda *_: None})
    run = uncapped(*model.to_mdptoolbox(), epsilon, max_iter=2, initial_value=list(values))
    run.run()
    return run.iter == 1


def report(name: str, function: Any, step: Any, **options: Any) -> None:
    # The library rejects discount 0.
    print(f"\n== {name}\n{exactmdp.audit(function, step=step, min_discount=0.1, **options)}")


report("backup", lambda model, values: bellman(model, values)[1], "backup")
report("greedy", lambda model, values: bellman(model, values)[0], "greedy")
report("evaluation by a linear solve", evaluated, "evaluation")
for most in 0.999, 0.99:
    report(
        f"evaluation by sweeps, up to discount {most}",
        lambda model, policy: evaluated(model, policy, "iterative"),
        "evaluation",
        tolerance=1e-4,  # Its own epsilon.
        max_discount=most,
    )
report("improvement", lambda model, old: bellman(model, evaluated(model, old))[0], "improvement")
for promise in "policy", "values":
    report(f"stopping, for the {promise}", stopping, "stopping", tolerance=0.01, only=promise)
