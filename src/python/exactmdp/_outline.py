"""What a model says of itself: its sizes, its names and its settings."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse

from . import _core
from ._arrays import Floats, Indices, Mask
from ._display import in_brackets, model_number
from ._files import Rewards
from ._immutable import Immutable
from ._public import public_members
from ._rows import Recipe

Objective: TypeAlias = Literal["max", "min"]


@dataclass(frozen=True)
class Origin:
    """What a file or an environment says, or leaves open, beside the core's model."""

    notes: tuple[str, ...] = ()
    has_discount: bool = True  # If not, the core's is 1.
    rewards: Rewards = field(default_factory=Rewards)
    time_limit: int | None = None
    recipe: Recipe | None = None  # Kept if outcomes that end the episode enter states.
    is_gym_file: bool = False


class Choices(NamedTuple):
    """The state and the action of each of the core's choices."""

    states: Indices
    actions: Indices


class FloatRows(NamedTuple):
    """A sparse row and a reward for each of the core's choices. Successors rise within a row."""

    transitions: Any
    rewards: Floats

    def choice_of_each_entry(self) -> Indices:
        return np.repeat(np.arange(len(self.rewards)), np.diff(self.transitions.indptr))


@public_members
class Outline(Immutable):
    """The base of `Model`."""

    def __init__(self, core: _core.Model, origin: Origin | None = None) -> None:
        if not isinstance(core, _core.Model):
            raise TypeError("name the layout: Model.from_pairs(...), or another from_ method")
        self._core = core
        self._origin = origin or Origin()

    @property
    def state_count(self) -> int:
        return self._core.state_count()

    @property
    def action_count(self) -> int:
        """One more than the largest action."""
        return max(self._action_names, default=0) + 1

    @property
    def discount(self) -> Fraction:
        self._require_discount()
        return self._core.discount()

    @property
    def objective(self) -> Objective:
        return "min" if self._core.minimizes() else "max"

    @property
    def criterion(self) -> Literal["total", "average"]:
        """What an audit asks about it. With `horizon`, it stands wherever no keyword asks more."""
        return "average" if self._core.asks_average() else "total"

    @property
    def horizon(self) -> int | None:
        """The number of steps that an audit asks about."""
        return self._core.horizon()

    @property
    def state_names(self) -> list[str]:
        """What a file calls each state."""
        return self._core.state_names() or [str(state) for state in range(self.state_count)]

    @property
    def action_names(self) -> dict[int, str]:
        """What a file calls each action."""
        return dict(self._action_names)

    @property
    def terminal_states(self) -> list[int]:
        return [int(state) for state in self._terminal[: self.state_count].nonzero()[0]]

    @property
    def starts(self) -> dict[int, Fraction]:
        """The probability of each state in which episodes start, if the model says."""
        return self._core.starts()

    @property
    def labels(self) -> dict[str, list[int]]:
        """The states that bear each of a file's labels."""
        return self._core.labels()

    @property
    def time_limit(self) -> int | None:
        """After how many steps its environment truncates. It counts only if given as `horizon`."""
        return self._origin.time_limit

    @property
    def notes(self) -> list[str]:
        """What you should know about how its file was read."""
        return list(self._origin.notes)

    @property
    def adjusted_rows(self) -> int:
        """How many rows of rounded probabilities were repaired."""
        return self._core.adjusted_rows()

    @property
    def largest_adjustment(self) -> Fraction:
        """The largest change that the repairs made to a probability."""
        return self._core.largest_adjustment()

    def _summary(self) -> str:
        parts = [
            f"states={self.state_count}{in_brackets(dict(enumerate(self._given_names)))}",
            f"actions={self.action_count}{in_brackets(self.action_names)}",
            f"discount={model_number(self.discount) if self._origin.has_discount else None}",
            f"objective={self.objective}",
        ]
        if labels := self.labels:
            parts.append(f"labels={len(labels)}{in_brackets(dict(enumerate(labels)))}")
        if rewards := self._origin.rewards.others:
            parts.append(f"rewards={len(rewards)}{in_brackets(dict(enumerate(rewards)))}")
        if self.time_limit is not None:
            parts.append(f"time_limit={self.time_limit}")
        return ", ".join(parts)

    def _state_name(self, state: int) -> str:
        return self._given_names[state] if self._given_names else str(state)

    def _require_discount(self) -> None:
        _core.require_discount(self._core, self._origin.has_discount)

    @cached_property
    def _given_names(self) -> list[str]:
        """Empty if the states are named by their positions."""
        return self._core.state_names()

    @cached_property
    def _terminal(self) -> Mask:
        return self._core.terminal()

    @cached_property
    def _action_names(self) -> dict[int, str]:
        return self._core.action_names()

    @cached_property
    def _choices(self) -> Choices:
        return Choices(*self._core.choices())

    def _float_rows(self) -> FloatRows:
        *arrays, rewards = self._core.rows_in_floats()
        transitions = scipy.sparse.csr_matrix(tuple(arrays), (len(rewards), len(self._terminal)))
        transitions.sum_duplicates()
        return FloatRows(transitions, rewards)
