"""Audits the steps of QuantEcon's DiscreteDP."""

from typing import Any

import quantecon

import exactmdp


def problem(model: exactmdp.Model) -> Any:
    return quantecon.markov.DiscreteDP(*model.to_quantecon())


def improvement(model: exactmdp.Model, policy: Any) -> Any:
    return problem(model).compute_greedy(problem(model).evaluate_policy(policy))


def stopping(model: exactmdp.Model, values: Any, _: Any, epsilon: float) -> Any:
    """The rule is no function of its own, so this asks whether a run ends after its first sweep."""
    return problem(model).value_iteration(values, epsilon, max_iter=2).num_iter == 1


STEPS: dict[Any, Any] = {
    "backup": lambda model, values: problem(model).bellman_operator(values),
    "greedy": lambda model, values: problem(model).compute_greedy(values),
    "evaluation": lambda model, policy: problem(model).evaluate_policy(policy),
    "improvement": improvement,
    "stopping": stopping,
}

print(f"QuantEcon {quantecon.__version__}")
for step, function in STEPS.items():
    print(f"\n== {step}\n{exactmdp.audit(function, step=step)}")
