"""Solving a model, evaluating a policy and checking a solution."""

import os
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal, Unpack, overload

from . import _core
from ._answers import core_policies
from ._arrays import Number, as_count
from ._core import InputError
from ._files import PathLike
from ._model import Model
from ._public import public
from ._question import Question, core_memory_limit, pose
from ._solution import Evaluation, Solution, checked


@public
def solve(
    model: Model,
    tolerance: Number | None = None,
    *,
    digits: int | None = None,
    q_values: bool = False,
    occupancy: bool = False,
    memory_limit: int | None = None,
    **question: Unpack[Question],
) -> Solution:
    """The exact solution or, with a tolerance, one whose bounds are proved to be within it.

    Args:
        model: The model, with its discount and its objective.
        tolerance: The most that a value may be off, or the policy may lose. On a large model this
            is much quicker than the exact solution.
        digits: Asks for the tolerance of so many decimal places.
        q_values: Whether the solution also has the value of each action.
        occupancy: Whether it also has how often its policy takes each action, from the start.
        memory_limit: The MiB that exact numbers may take, here and in `evaluate` and `judge`.
        question: The keywords of `Question`, such as `horizon=10`.

    Example:
        >>> from exactmdp import problems, solve
        >>> solution = solve(problems.taxicab(), criterion="average")
        >>> solution.values[0]
        Fraction(1588, 119)
        >>> solution.policy_by_state
        {'A': 'stand', 'B': 'stand', 'C': 'stand'}
    """
    if digits is not None:
        tolerance = _core.tolerance_for_digits(as_count("digits", digits), tolerance)
    posed = pose(model, question, tolerance, q_values, occupancy)
    return Solution(model, _core.solve(posed, core_memory_limit(memory_limit)), posed, question)


@overload  # First, since the `Question` of the next one admits a temperature too.
def evaluate(  # type: ignore[misc]
    model: Model, policy: Any = None, *, temperature: Number, **others: Any
) -> Evaluation: ...
@overload
def evaluate(
    model: Model,
    policy: Any = None,
    *,
    policies: Any = None,
    tolerance: None = None,
    q_values: Literal[False] = False,
    occupancy: Literal[False] = False,
    memory_limit: int | None = None,
    **question: Unpack[Question],
) -> list[Fraction | float]: ...
@overload
def evaluate(
    model: Model,
    policy: Any = None,
    *,
    policies: Any = None,
    tolerance: Number,
    q_values: bool = False,
    occupancy: bool = False,
    memory_limit: int | None = None,
    **question: Unpack[Question],
) -> Evaluation: ...
@overload
def evaluate(
    model: Model,
    policy: Any = None,
    *,
    policies: Any = None,
    tolerance: None = None,
    q_values: Literal[True],
    occupancy: bool = False,
    memory_limit: int | None = None,
    **question: Unpack[Question],
) -> Evaluation: ...
@overload
def evaluate(
    model: Model,
    policy: Any = None,
    *,
    policies: Any = None,
    tolerance: None = None,
    q_values: bool = False,
    occupancy: Literal[True],
    memory_limit: int | None = None,
    **question: Unpack[Question],
) -> Evaluation: ...
@public  # type: ignore[misc]
def evaluate(
    model: Model,
    policy: Any = None,
    *,
    policies: Any = None,
    tolerance: Number | None = None,
    q_values: bool = False,
    occupancy: bool = False,
    memory_limit: int | None = None,
    **question: Unpack[Question],
) -> list[Fraction | float] | Evaluation:
    """A policy's exact values or, with `tolerance`, `q_values` or `occupancy`, an `Evaluation`.

    Under a temperature it is always an `Evaluation`, and counts the policy's entropy.
    The policy has for each state an action, a row of probabilities, or a dict of them by action.
    Under a horizon, `policies` may give one for each step instead.
    """
    if policy is None and policies is None:
        raise InputError("there is no policy to evaluate")
    posed = pose(model, question, tolerance, q_values, occupancy)
    policy, policies = core_policies(model, policy, policies)
    core = _core.evaluate(posed, core_memory_limit(memory_limit), policy=policy, policies=policies)
    is_plain = core.exact() and tolerance is None and not q_values and not occupancy
    return core.values() if is_plain else Evaluation(model, core, posed, question)


@dataclass(frozen=True)
class Verification:
    """The outcome of `verify`. It is true if the solution was accepted."""

    rejection: str | None
    claim: str | None = field(default=None, repr=False, compare=False)  # What was accepted.

    @property
    def accepted(self) -> bool:
        return self.rejection is None

    def __bool__(self) -> bool:
        return self.accepted

    def __str__(self) -> str:
        return f"Accepted: {self.claim}." if self.accepted else f"Rejected: {self.rejection}"


@public
def verify(
    model: Model,
    solution: Solution | PathLike,
    *,
    tolerance: Number | None = None,
    q_values: bool = False,
    occupancy: bool = False,
    **question: Unpack[Question],
) -> Verification:
    """Checks a `Solution`, or a file that `exactmdp solve --json` wrote, without solving anything.

    With a tolerance, the bounds that the solution states must also be within it.
    """
    if not isinstance(solution, Solution | str | os.PathLike):
        raise TypeError("`verify` takes a Solution or its file; `judge` takes any other answer")
    posed = pose(model, question, tolerance, q_values, occupancy)
    found = checked(model, posed, question, solution)
    return Verification(found) if isinstance(found, str) else Verification(None, found.claim())
