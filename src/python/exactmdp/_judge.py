"""The verdict on another solver's values or policy."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, Literal

from . import _core
from ._answers import core_policy, core_values
from ._arrays import Number
from ._model import Model


@dataclass(frozen=True)
class Finding:
    """The verdict on the values, or on the policy. It is true if it passed."""

    passed: bool
    worst_state: int
    error: Fraction | float = field(repr=False)  # The value error, or the policy's loss.
    given: Fraction | float = field(repr=False)  # The given value, or the given policy's.
    right: Fraction | float = field(repr=False)
    # 0 where exact values decided. Where bounds did, `error`, `given` and `right` are this close.
    uncertainty: Fraction = field(repr=False)
    causes: list[str]

    def __bool__(self) -> bool:
        return self.passed


@dataclass(frozen=True, repr=False)
class Verdict:
    """A finding for each part that was given. It is true if all passed, and prints as a report."""

    values: Finding | None
    policy: Finding | None
    tolerance: Fraction  # The one that was given, or what the default came to.
    reading: Literal["exact", "repaired", "as-held"]  # What rounded rows were taken to be.
    description: str

    @property
    def passed(self) -> bool:
        return all(part.passed for part in (self.values, self.policy) if part is not None)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.description.rstrip()


def verdict_of(findings: dict[str, dict[str, Any] | None], rest: dict[str, Any]) -> Verdict:
    parts = {part: None if found is None else Finding(**found) for part, found in findings.items()}
    return Verdict(**parts, **rest)


def judge(
    model: Model,
    values: Any = None,
    policy: Any = None,
    *,
    tolerance: Number | None = None,
    relative: bool = False,
) -> Verdict:
    """Holds values, a policy or both against the exact solution. Any optimal action passes.

    The default tolerance is 1e-6, and less where all values are below 1 in size.
    `relative` divides each state's error by the size of its optimal value.
    """
    return verdict_of(
        *_core.judge(
            model._core,
            None if values is None else core_values(model, values),
            None if policy is None else core_policy(model, policy),
            tolerance,
            relative,
        )
    )
