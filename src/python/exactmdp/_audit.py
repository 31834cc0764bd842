"""Auditing a solver, or one of its steps."""

import os
from contextlib import closing
from typing import Literal

import numpy as np

from . import _core
from ._arrays import Number
from ._audit_answers import Caller, Solver
from ._audit_child import ChildCaller
from ._audit_report import AuditReport, report_of
from ._files import PathLike


def audit(
    solver: Solver,
    *,
    step: Literal["backup", "greedy", "evaluation", "improvement", "stopping"] | None = None,
    laws_only: bool = False,
    tolerance: Number | None = None,
    relative: bool = False,
    states: Literal["all", "reachable", "start"] = "all",
    precision: Literal["double", "single"] = "double",
    state_rewards: bool = False,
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

    With `step`, it is one step of a solver, and gets NumPy arrays after the model: `values` for
    "backup" and "greedy", `policy` for "evaluation" and "improvement", and `values, next_values,
    epsilon` for "stopping". It returns values, a policy, or whether to stop.

    The tolerance is by default 1e-6, or that at which a saved model was found.
    The other options are those of `exactmdp audit`.
    """
    given = {key: x for key, x in locals().items() if x is not None}
    if not callable(solver):
        raise TypeError("the solver must be a function that takes a Model")
    texts = {key: str(float(given.get(key, "inf"))) for key in ("timeout", "shrink_time")}
    folders = {key: os.fsencode(given[key]) for key in ("replay", "known") if key in given}
    floats = np.float32 if precision == "single" else np.float64
    with closing((Caller if timeout is None else ChildCaller)(solver, floats)) as caller:
        members = _core.audit(caller, **given | texts | folders)
    return report_of(members, floats)
