"""The oracle's values."""

import reprlib
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal

import numpy as np

from . import _core
from ._arrays import Floats, Mask, read_only
from ._core import InputError
from ._display import (
    Table,
    listing,
    long_number,
    model_number,
    only_spell_numbers,
    printable,
    short_number,
    upper_bound,
)
from ._frames import frame_of, labels_of
from ._immutable import Immutable
from ._model import Model
from ._public import public_members
from ._question import Question


@public_members
class Evaluation(Immutable):
    """Values, and Q-values if they were asked for: exactly, or within their bounds."""

    def __init__(
        self,
        model: Model,
        core: _core.Solution,
        ends: Mask | None = None,
        question: Question | None = None,
    ) -> None:
        self.model = model
        self._core = core
        # By state: whether it needs no action, being terminal, in the target or to be avoided.
        self._ends = (model._terminal if ends is None else ends)[: model.state_count]
        asked = {**stated_question(core), **(question or {})}
        self._asked = {
            key: keyword_text(value) for key, value in asked.items() if value is not None
        }

    @property
    def exact(self) -> bool:
        return self._core.exact()

    @cached_property
    def values(self) -> list[Fraction | float]:
        """A `Fraction` for each state. Only the infinities, at discount 1, are floats."""
        return self._core.values()

    @cached_property
    def values_array(self) -> Floats:
        """The floats nearest to `values`, read-only."""
        return read_only(self._core.float_values())

    @cached_property
    def q_values(self) -> list[dict[int, Fraction | float]] | None:
        """For each state, the value of each action. It is empty where no action is needed."""
        return self._core.q_values(self._ends.tolist())

    @cached_property
    def q_values_array(self) -> Floats | None:
        """The nearest floats in the shape (S, A), read-only, with NaN where there is none."""
        table = self._core.float_q_values(self._ends)
        return None if table is None else read_only(table).reshape(self.model.state_count, -1)

    @property
    def error_bound(self) -> Fraction:
        """No entry of `values` is further than this from the true value."""
        return self._core.error_bound()

    @property
    def q_error_bound(self) -> Fraction:
        """The same for `q_values`."""
        return self._core.q_error_bound()

    def to_frame(
        self, part: Literal["values", "q_values", "policies"] = "values", *, exact: bool = False
    ) -> Any:
        """A pandas DataFrame with a row for each state, in floats or else in fractions.

        It has the `value` and a solution's `action`, or a column of Q-values for each action, or a
        column of actions for each step.
        """
        return frame_of(self._columns(part, exact), self.model.state_names)

    def __repr__(self) -> str:
        return f"<{self._title()}, {', '.join(self._listings())}>"

    def __str__(self) -> str:
        return self._table().text()

    def _repr_html_(self) -> str:
        return self._table().html()

    def _title(self) -> str:
        asked = [f"{keyword}={text}" for keyword, text in self._asked.items()]
        bounds = [f"{name}={upper_bound(bound)}" for name, bound in self._bounds().items()]
        accuracy = ["exact"] if self.exact else bounds
        return f"{type(self).__name__}: {', '.join(accuracy + asked)}"

    def _bounds(self) -> dict[str, Fraction]:
        return {"error_bound": self.error_bound}

    def _listings(self) -> list[str]:
        return [f"values={self._by_name(lambda state: short_number(self._core.value(state)))}"]

    def _by_name(self, entry: Callable[[int], str]) -> str:
        """As a dict would print or, if the states have no names, as a list would."""
        count, names = self.model.state_count, self.model._given_names
        if only_spell_numbers(dict(enumerate(names))):
            return f"[{listing(count, entry)}]"
        return "{" + listing(count, lambda state: f"{names[state]!r}: {entry(state)}") + "}"

    def _cells(self) -> dict[str, Callable[[int], str]]:
        """By heading: a state's cell of the table."""
        return {
            "state": lambda state: printable(self.model._state_name(state)),
            "value": lambda state: long_number(self._core.value(state)),
        }

    def _table(self) -> Table:
        cells = self._cells()
        return Table.abridged(
            self._title(),
            list(cells),
            self.model.state_count,
            lambda state: [cell(state) for cell in cells.values()],
        )

    def _columns(self, part: str, exact: bool) -> dict[Any, Any]:
        if part == "values":
            return {"value": self.values if exact else self.values_array}
        if part == "policies":
            raise InputError("only a solution for a horizon= has policies")
        if part != "q_values":
            raise InputError(f'the part is "values", "q_values" or "policies", not {part!r}')
        if self.q_values_array is None:
            raise InputError("there are no Q-values: ask for them with q_values=True")
        table, rows = self.q_values_array, (exact and self.q_values) or []
        return {
            label: [row.get(action) for row in rows] if exact else table[:, action]
            for action, label in labels_of(self.model.action_names).items()
        }


def stated_question(core: _core.Solution) -> Question:
    """As much of its question as a solution says by itself."""
    question = Question()
    if core.is_average():
        question["criterion"] = "average"
    if core.steps() > 0:
        question["horizon"] = core.steps()
    return question


def keyword_text(value: object) -> str:
    """A question's keyword in a few characters."""
    if isinstance(value, Fraction):
        return model_number(value)
    if isinstance(value, np.generic):
        return str(value)
    return reprlib.repr(value) if isinstance(value, str | int | float | list | tuple) else "..."
