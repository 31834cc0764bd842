"""Assertions for pytest and unittest. A failure's message is the whole report."""

import warnings
from typing import Any

from ._arrays import Number
from ._audit import audit
from ._audit_answers import Solver
from ._judge import judge
from ._model import Model

__all__ = ["assert_optimal", "assert_passes_audit"]


def assert_optimal(
    model: Model,
    values: Any = None,
    policy: Any = None,
    *,
    tolerance: Number | None = None,
    **options: Any,
) -> None:
    """Raises AssertionError unless `judge` passes the answer. It takes `judge`'s keywords."""
    __tracebackhide__ = True
    verdict = judge(model, values, policy, tolerance=tolerance, **options)
    if not verdict.passed:
        raise AssertionError(str(verdict))


def assert_passes_audit(solver: Solver, **options: Any) -> None:
    """Raises AssertionError unless the solver passes `audit` with these options.

    It warns of each known finding that is gone, whose files can then be moved or deleted, and of
    known findings whose records do not cover all the models.
    """
    __tracebackhide__ = True
    report = audit(solver, **options)
    for path, title in report.gone.items():
        warnings.warn(f"a known finding is gone: {title}, saved in {path}", stacklevel=2)
    if not report.passed:
        raise AssertionError(str(report))
    if any(found.unwatched_models for found in report.findings):
        warnings.warn(f"save the known findings again:\n{report.summary}", stacklevel=2)
