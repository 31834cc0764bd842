"""Auditing a whole solver."""

import os
from contextlib import closing
from typing import Literal

from . import _core
from ._arrays import Number
from ._audit_answers import Caller, Solver
from ._audit_child import ChildCaller
from ._audit_report import AuditReport, report_of
from ._files import PathLike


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
    given = {key: x for key, x in locals().items() if x is not None}
    if not callable(solver):
        raise TypeError("the solver must be a function that takes a Model")
    texts = {key: str(float(given.get(key, "inf"))) for key in ("timeout", "shrink_time")}
    folders = {key: os.fsencode(given[key]) for key in ("replay", "known") if key in given}
    with closing(Caller(solver) if timeout is None else ChildCaller(solver)) as caller:
        members = _core.audit(caller, **given | texts | folders)
    return report_of(members)
