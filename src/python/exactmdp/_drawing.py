"""What the pictures share: their axes, their text, and the answer that they show."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any, Protocol, TypeAlias

import numpy as np

from . import _core
from ._answers import by_state, core_policy
from ._arrays import Floats, as_float
from ._core import InputError
from ._display import printable
from ._evaluation import Evaluation
from ._model import Model
from ._optional import optional_module
from ._solution import Solution

LONGEST_NAME = 24
# A `$` in a name starts no formula, and TeX never sees a name, whatever the user's settings say.
PLAIN = {"parse_math": False, "usetex": False}


def matplotlib(module: str) -> Any:
    return optional_module(f"matplotlib.{module}", "a picture")


def axes_for(given: Any, width: float, height: float) -> Any:
    """The user's axes, or those of a new figure of so many inches."""
    if given is not None:
        return given
    return matplotlib("pyplot").subplots(figsize=(width, height), layout="compressed")[1]


def shortened(name: str) -> str:
    text = printable(name)
    return text if len(text) <= LONGEST_NAME else f"{text[: LONGEST_NAME - 3]}..."


def grid_shape(shape: Any, state_count: int) -> tuple[int, int]:
    sides = list(shape) if np.ndim(shape) == 1 else []
    if len(sides) != 2 or not all(isinstance(side, Integral) and int(side) > 0 for side in sides):
        raise InputError(f"a shape is (rows, columns), not {shape!r}")
    rows, columns = map(int, sides)
    if rows * columns != state_count:
        raise InputError(
            f"the model has {state_count} states, and the shape {rows, columns} has "
            f"{rows * columns} cells"
        )
    return rows, columns


class HasSolution(Protocol):
    """Such as an audit's counterexample."""

    @property
    def solution(self) -> Solution: ...


Source: TypeAlias = Model | Evaluation | HasSolution


@dataclass(frozen=True)
class Shown:
    """A model with the values and the policy to draw: the user's, or else the solution's."""

    model: Model
    solution: Evaluation | None
    given_values: Any
    given_policy: Any

    @classmethod
    def of(cls, source: Source, values: Any, policy: Any) -> "Shown":
        if isinstance(solution := getattr(source, "solution", source), Evaluation):
            return cls(solution.model, solution, values, policy)
        if isinstance(source, Model):
            return cls(source, None, values, policy)
        raise TypeError(f"a picture needs a Model or a Solution, not {type(source).__name__}")

    def values(self) -> Floats | None:
        """NaN stands for a value that was left out."""
        if self.given_values is None:
            return None if self.solution is None else self.solution.values_array
        entries = by_state(self.model, self.given_values, "values")[: self.model.state_count]
        return np.array([as_float(entry) for entry in entries])

    def policy(self) -> list[dict[int, float]] | None:
        """For each state, the probability of each action that is played there."""
        if self.given_policy is None:
            if not isinstance(self.solution, Solution):
                return None
            return [{} if action is None else {action: 1} for action in self.solution.policy]
        ends = self.model._terminal if self.solution is None else self.solution._ends
        given = core_policy(self.model, self.given_policy)
        return [
            {action: as_float(share) for action, share in shares.items()}
            for shares in _core.shares_of(self.model._core, given, ends.tolist())
        ]

    def title(self) -> str:
        """Says whose answer it is, so that nobody takes a given one for the optimum."""
        given = {"values": self.given_values, "policy": self.given_policy}
        parts = [part for part, answer in given.items() if answer is not None]
        lines = [] if self.solution is None or len(parts) == 2 else [self.solution._title()]
        return "\n".join([*lines, f"{' and '.join(parts)} as given"] if parts else lines)
