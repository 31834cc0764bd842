"""Auditing a whole solver."""

import math
import os
from contextlib import closing
from typing import Literal

import numpy as np

from . import _core
from ._arrays import Number
from ._audit_answers import Caller, Solver
from ._audit_child import ChildCaller
from ._audit_report import AuditReport, report_of
from ._core import InputError
from ._files import PathLike


def require_count(name: str, count: object, least: int, most: int) -> None:
    if not isinstance(count, int | np.integer) or not least <= int(count) <= most:
        raise InputError(f"{name} must be a whole number from {least} to {most}")


def audit(
    solver: Solver,
    *,
    tolerance: Number | None = None,
    seed: int = 1,
    cases: int = 200,
    only: Literal["values", "policy", "q-values", "q_values"] | None = None,
    criterion: Literal["total", "average"] | None = None,
    unichain: bool = False,
    horizon: int | None = None,
    min_discount: Number = 0,
    max_discount: Number = 0.999,
    undiscounted: Literal["proper", "finite", "any"] | None = None,
    terminal_states: bool = False,
    uneven_actions: bool = False,
    minimize: bool = False,
    beyond_doubles: bool = False,
    timeout: float | None = None,
    shrink_time: float = 30,
    fail_fast: bool = False,
    replay: PathLike | None = None,
    known: PathLike | None = None,
) -> AuditReport:
    """Tries a solver on traps and hostile models, and reports each fault with a shrunk example.

    The solver takes a `Model` and returns `(values, policy)`, either of which may be None, or a
    dict of an answer's parts. The bounds that it claims there, as `error_bound` and
    `policy_loss_bound`, are judged too. An exception is a finding, unless it is `Unsupported`.
    With a `timeout` in seconds it runs in a forked process, so a hang or a segfault is one too.
    The tolerance is absolute: by default 1e-6, or that at which a saved model was found.
    The other options are those of `exactmdp audit`.
    """
    if not callable(solver):
        raise TypeError("the solver must be a function that takes a Model")
    require_count("seed", seed, 0, 2**64 - 1)
    require_count("cases", cases, 0, _core.max_audit_cases)
    if horizon is not None:
        require_count("horizon", horizon, 1, _core.max_audit_horizon)
    with closing(Caller(solver) if timeout is None else ChildCaller(solver)) as caller:
        members = _core.audit(
            caller,
            tolerance=tolerance,
            seed=seed,
            cases=cases,
            parts=str(only or "given"),
            criterion=str(criterion or "total"),
            unichain=bool(unichain),
            horizon=horizon,
            min_discount=min_discount,
            max_discount=max_discount,
            undiscounted=str(undiscounted or "none"),
            terminal_states=bool(terminal_states),
            uneven_actions=bool(uneven_actions),
            minimize=bool(minimize),
            beyond_doubles=bool(beyond_doubles),
            timeout=math.inf if timeout is None else float(timeout),
            shrink_time=float(shrink_time),
            fail_fast=bool(fail_fast),
            replay=None if replay is None else os.fsencode(replay),
            known=None if known is None else os.fsencode(known),
        )
    return report_of(members)
