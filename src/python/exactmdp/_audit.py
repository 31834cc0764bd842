"""Auditing a whole solver."""

import os
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any, Literal

import numpy as np

from . import _core
from ._answers import core_policy, core_values, parts_by_key
from ._arrays import Number
from ._core import InputError
from ._files import PathLike
from ._judge import Verdict, verdict_of
from ._model import Model
from ._solution import Solution


@dataclass(frozen=True)
class Counterexample:
    """A model on which the solver fails. Call the solver with `model` to see it again."""

    kind: Literal["wrong-answer", "crash", "bad-output"]
    case: str  # The name of the model that failed first.
    description: str
    model: Model
    solution: Solution
    verdict: Verdict | None  # On a wrong answer.
    fully_shrunk: bool
    repeats: bool  # Whether it failed again when it was asked again.


class AuditReport:
    """The outcome of an audit. It is true if the solver passed, and prints as a report."""

    def __init__(self, core: _core.AuditReport) -> None:
        self._core = core

    @property
    def passed(self) -> bool:
        return self.counterexample is None

    @property
    def models_passed(self) -> int:
        return len(self._core.passed_cases)

    @cached_property
    def counterexample(self) -> Counterexample | None:
        found = self._core.counterexample()
        if found is None:
            return None
        found["model"] = Model(found["model"])
        found["solution"] = Solution(found["model"], found["solution"])
        found["verdict"] = found["verdict"] and verdict_of(found["model"], *found["verdict"])
        return Counterexample(**found)

    def save(self, folder: PathLike) -> list[Path]:
        """Writes the counterexample, if any. Returns the model's file and the solution's."""
        names = () if self.passed else self._core.save(os.fsencode(folder))
        return [Path(folder, name) for name in names]

    def to_json(self) -> str:
        return self._core.json()

    def to_junit(self) -> str:
        return self._core.junit()

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._core.describe().rstrip()


def parts_of(answer: Any) -> tuple[Any, Any]:
    """The values and the policy in what a solver returned."""
    if isinstance(answer, Solution):
        return answer.values, answer.policy
    if isinstance(answer, Mapping) and any(_core.key_roles([str(key) for key in answer])):
        parts = parts_by_key(answer)
        return parts.get("values"), parts.get("policy")
    if isinstance(answer, tuple) and len(answer) == 2 and not any(map(np.isscalar, answer)):
        return answer[0], answer[1]
    raise InputError(
        "the solver must return (values, policy), either of which may be None, or a dict with "
        f"those keys; it returned a {type(answer).__name__}"
    )


def failure(raised: bool, message: str) -> tuple[bool, bytes]:
    return raised, message.replace("\0", "?").encode(errors="backslashreplace")


def ask(
    solver: Callable[[Model], Any], only: str | None, core: _core.Model
) -> tuple[object, object]:
    model = Model(core)
    try:
        answer = solver(model)
    except (Exception, SystemExit) as error:
        frames = error.__traceback__.tb_next if error.__traceback__ else None
        return failure(True, "".join(traceback.format_exception(type(error), error, frames)))
    try:
        values, policy = parts_of(answer)
        return (
            None if values is None or only == "policy" else core_values(model, values),
            None if policy is None or only == "values" else core_policy(model, policy),
        )
    except (ValueError, TypeError) as error:
        return failure(False, str(error))


def audit(
    solver: Callable[[Model], Any],
    *,
    tolerance: Number = 1e-6,
    seed: int = 1,
    cases: int = 200,
    only: Literal["values", "policy"] | None = None,
    min_discount: Number = 0,
    max_discount: Number = 0.999,
    undiscounted: Literal["proper", "finite", "any"] | None = None,
    terminal_states: bool = False,
    uneven_actions: bool = False,
    minimize: bool = False,
    beyond_doubles: bool = False,
    shrink_time: float = 30,
) -> AuditReport:
    """Tries a solver on known traps and on seeded hostile models, and shrinks the first failure.

    The solver takes a `Model` and returns `(values, policy)`, either of which may be None.
    An exception from it is a finding. The options are those of `exactmdp audit`.
    """
    if not callable(solver):
        raise TypeError("the solver must be a function that takes a Model")
    for name, count, most in ("seed", seed, 2**64 - 1), ("cases", cases, _core.max_audit_cases):
        if not isinstance(count, int | np.integer) or not 0 <= count <= most:
            raise InputError(f"{name} must be a whole number from 0 to {most}")
    report = _core.audit(
        partial(ask, solver, only),
        tolerance=tolerance,
        seed=seed,
        cases=cases,
        parts=str(only or "given"),
        min_discount=min_discount,
        max_discount=max_discount,
        undiscounted=str(undiscounted or "none"),
        terminal_states=bool(terminal_states),
        uneven_actions=bool(uneven_actions),
        minimize=bool(minimize),
        beyond_doubles=bool(beyond_doubles),
        shrink_time=float(shrink_time),
    )
    return AuditReport(report)
