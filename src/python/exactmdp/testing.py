"""Assertions for pytest and unittest. A failure's message is the whole report."""

from collections.abc import Callable
from typing import Any

from ._arrays import Number
from ._audit import audit
from ._judge import judge
from ._model import Model

__all__ = ["assert_optimal", "assert_passes_audit"]


def assert_optimal(
    model: Model,
    values: Any = None,
    policy: Any = None,
    *,
    tolerance: Number = 1e-6,
    **options: Any,
) -> None:
    """Raises AssertionError unless `judge` passes the answer. It takes `judge`'s keywords."""
    __tracebackhide__ = True
    verdict = judge(model, values, policy, tolerance=tolerance, **options)
    if not verdict.passed:
        raise AssertionError(str(verdict))


def assert_passes_audit(solver: Callable[[Model], Any], **options: Any) -> None:
    """Raises AssertionError unless the solver passes `audit` with these options."""
    __tracebackhide__ = True
    report = audit(solver, **options)
    if not report.passed:
        raise AssertionError(str(report))
