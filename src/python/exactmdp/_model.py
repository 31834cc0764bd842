"""The exact model, and its ways in and out."""

import math
import os
import re
import warnings
from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse

from . import _core, _readers
from ._arrays import Array, Indices, Number
from ._core import InputError
from ._environments import start_probabilities, time_limit_of
from ._files import NO_REWARDS, PathLike, Rewards, read_rewards
from ._messages import keywords_in_errors, with_keywords
from ._rows import Recipe, RowOptions
from ._writers import FloatModel, GymnasiumTable, Pairs, QuantEconArrays, ToolboxArrays

Objective: TypeAlias = Literal["max", "min"]


class Choices(NamedTuple):
    """The state and the action of each of the core's choices."""

    states: Indices
    actions: Indices


class Model:
    """An immutable Markov decision process with rational numbers.

    Make one with a `from_` method or `load`. States and actions are numbered from 0. A float means
    the shortest decimal that gives it back, and a `Fraction`, `Decimal` or string is exact. A row
    that misses a sum of 1 by rounding is repaired, unless `strict`. `normalize` divides any row by
    its sum, and `drop_zero_rows` takes a row of zeros for an action that is not available. Dicts
    and pandas objects are read by label. Bad input raises `InputError`.
    """

    def __init__(self, core: _core.Model, notes: Iterable[str] = ()) -> None:
        if not isinstance(core, _core.Model):
            raise TypeError("name the layout: Model.from_pairs(...), or another from_ method")
        self._core = core
        self._notes = tuple(notes)
        self._has_discount = True  # If not, the core's is 1.
        self._rewards = Rewards()
        self._time_limit: int | None = None
        self._recipe: Recipe | None = None  # Kept if outcomes that end the episode enter states.
        self._is_gym_file = False

    @classmethod
    def from_pairs(
        cls,
        rewards: Any,
        transitions: Any,
        states: Any,
        actions: Any,
        discount: Number,
        *,
        objective: Objective = "max",
        strict: bool = False,
        normalize: bool = False,
        drop_zero_rows: bool = False,
    ) -> "Model":
        """QuantEcon's pair form: row i of the dense or sparse (L, S) `transitions` belongs to
        `states[i]` and `actions[i]`, and pays `rewards[i]`. A repeated pair is an error.
        """
        pairs = _readers.read_pairs(rewards, transitions, states, actions)
        options = RowOptions(strict, normalize, drop_zero_rows)
        return cls._of(_readers.without_forbidden(pairs, objective), discount, objective, options)

    @classmethod
    def from_quantecon(
        cls,
        rewards: Any,
        transitions: Any,
        discount: Number,
        *,
        objective: Objective = "max",
        strict: bool = False,
        normalize: bool = False,
        drop_zero_rows: bool = False,
    ) -> "Model":
        """QuantEcon's product form: (S, A) rewards and (S, A, S) transitions.

        A reward of -inf forbids the action, as +inf does under the objective "min".
        """
        pairs = _readers.read_quantecon(rewards, transitions)
        options = RowOptions(strict, normalize, drop_zero_rows)
        return cls._of(_readers.without_forbidden(pairs, objective), discount, objective, options)

    @classmethod
    def from_mdptoolbox(
        cls,
        transitions: Any,
        rewards: Any,
        discount: Number,
        *,
        objective: Objective = "max",
        strict: bool = False,
        normalize: bool = False,
        drop_zero_rows: bool = False,
    ) -> "Model":
        """pymdptoolbox's form: (A, S, S) transitions, or a list of A dense or sparse matrices.

        The rewards have the shape (S,), (S, A) or (A, S, S), or are such a list too.
        A reward of -inf forbids the action, as +inf does under the objective "min".
        """
        pairs = _readers.read_mdptoolbox(transitions, rewards)
        options = RowOptions(strict, normalize, drop_zero_rows)
        return cls._of(_readers.without_forbidden(pairs, objective), discount, objective, options)

    @classmethod
    def from_gymnasium(
        cls,
        source: Any,
        discount: Number,
        *,
        objective: Objective = "max",
        strict: bool = False,
        normalize: bool = False,
        drop_zero_rows: bool = False,
    ) -> "Model":
        """An environment, or its table `P`. An outcome that is `done` ends the episode.

        An environment that may not follow its table, as under a reward wrapper, is refused.
        """
        options = RowOptions(strict, normalize, drop_zero_rows)
        recipe = Recipe(_readers.read_gymnasium(source), discount, objective, options)
        core, notes = recipe.build(), []
        if starts := start_probabilities(source):
            try:
                core = core.with_starts(starts)
            except InputError as error:
                notes.append(f"initial_state_distrib is not used: {with_keywords(str(error))}")
                warnings.warn(notes[0], stacklevel=2)
        model = cls(core, notes)
        model._time_limit = time_limit_of(source)
        model._recipe = recipe if recipe.pairs.last_states else None
        return model

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        format: str | None = None,
        discount: Number | None = None,
        objective: Objective | None = None,
        terminal: Iterable[str | int] = (),
        reward: str | None = None,
        columns: Mapping[str, str] | None = None,
        reward_file: PathLike | None = None,
        strict: bool = False,
        normalize: bool = False,
        drop_zero_rows: bool = False,
    ) -> "Model":
        """Reads a model file as the command line does, and warns of each of its `notes`.

        `reward` chooses among a file's rewards. For a table, `columns` gives headings by role, and
        `reward_file` is a second table with the rewards. A discount that the file lacks, or the
        choice of a reward, may wait for a question that needs it.
        """
        names = [terminal] if isinstance(terminal, str) else [str(state) for state in terminal]

        def read(reward: str | None) -> tuple[_core.Model, list[str], bool, str, list[str]]:
            return _core.model_from_file(
                os.fsencode(path),
                format,
                discount,
                objective,
                names,
                reward,
                dict(columns or {}),
                None if reward_file is None else os.fsencode(reward_file),
                RowOptions(strict, normalize, drop_zero_rows),
            )

        with keywords_in_errors():
            core, notes, has_discount, own_reward, other_rewards = read(reward)
        model = cls(core, map(with_keywords, notes))
        model._has_discount = has_discount
        model._is_gym_file = format == "gym"
        if reward is None and other_rewards:
            model._rewards = Rewards(
                None, others=read_rewards(other_rewards, lambda name: read(name)[0])
            )
        else:
            model._rewards = Rewards(own_reward, reward is not None, are_absent=NO_REWARDS in notes)
        for note in model.notes:
            warnings.warn(note, stacklevel=2)
        return model

    @classmethod
    def _of(
        cls, pairs: _readers.PairRows, discount: Number, goal: str, options: RowOptions
    ) -> "Model":
        return cls(Recipe(pairs, discount, goal, options).build())

    def to_pairs(self) -> Pairs:
        """Floats for `DiscreteDP(*model.to_pairs())`, with sparse transitions.

        Here and in the other arrays, ended episodes lead to one more state, which is worth 0.
        """
        self._require_discount()
        return self._floats().pairs

    def to_quantecon(self) -> QuantEconArrays:
        """Dense floats for `DiscreteDP(*model.to_quantecon())`."""
        self._require_discount()
        return self._floats().to_quantecon(math.inf if self.objective == "min" else -math.inf)

    def to_mdptoolbox(self, *, sparse: bool = False) -> ToolboxArrays:
        """Floats for `ValueIteration(*model.to_mdptoolbox())`. Each state needs every action."""
        self._require_discount()
        return self._floats().to_mdptoolbox(sparse)

    def to_gymnasium(self) -> GymnasiumTable:
        """A table in which `P[state][action]` lists (probability, next state, reward, done)."""
        return self._floats().to_gymnasium(self._core.listed_outcomes())

    def to_json(self) -> str:
        """The text of a model file, with exact numbers."""
        self._require_discount()
        self._rewards.require_own()
        return self._core.json()

    def save(self, path: PathLike) -> None:
        """Writes `to_json()`."""
        Path(path).write_text(self.to_json(), encoding="utf-8")

    @property
    def state_count(self) -> int:
        return self._core.state_count()

    @property
    def action_count(self) -> int:
        """One more than the largest action."""
        return max(self.action_names, default=0) + 1

    @property
    def discount(self) -> Fraction:
        self._require_discount()
        return self._core.discount()

    @property
    def objective(self) -> Objective:
        return "min" if self._core.minimizes() else "max"

    @property
    def state_names(self) -> list[str]:
        """What a file calls each state."""
        return self._core.state_names() or [str(state) for state in range(self.state_count)]

    @property
    def action_names(self) -> dict[int, str]:
        """What a file calls each action."""
        numbered = zip(self._action_numbers.tolist(), self._names, strict=True)
        return dict(sorted((number, name) for number, name in numbered if name is not None))

    @property
    def terminal_states(self) -> list[int]:
        return [state for state in range(self.state_count) if self._terminal[state]]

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
        return self._time_limit

    @property
    def notes(self) -> list[str]:
        """What you should know about how its file was read."""
        return list(self._notes)

    @property
    def adjusted_rows(self) -> int:
        """How many rows of rounded probabilities were repaired."""
        return self._core.adjusted_rows()

    @property
    def largest_adjustment(self) -> Fraction:
        """The largest change that the repairs made to a probability."""
        return self._core.largest_adjustment()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (
            self._core.equals(other._core)
            and self._has_discount == other._has_discount
            and self._rewards.has_same_choice(other._rewards)
        )

    def __repr__(self) -> str:
        discount = self.discount if self._has_discount else None
        limit = "" if self.time_limit is None else f", time_limit={self.time_limit}"
        return (
            f"<Model: states={self.state_count}, actions={self.action_count}, "
            f"discount={discount}, objective={self.objective}{limit}>"
        )

    def _require_discount(self) -> None:
        if not self._has_discount:
            hint = ", or ask about a label with target=" if self.labels else ""
            raise InputError(f"the file has no discount: give one, such as discount=0.99{hint}")

    def _core_reaching(self, target: list[int]) -> _core.Model:
        """The model in which a `done` outcome that enters the target leads there."""
        if self._is_gym_file:
            raise InputError(
                "load forgets where a `done` outcome leads, which target= needs: "
                "give the file's table to Model.from_gymnasium"
            )
        if self._recipe is None:
            return self._core
        core = self._recipe._replace(pairs=self._recipe.pairs.reaching(target)).build()
        return core.with_starts(self.starts) if self.starts else core

    @cached_property
    def _terminal(self) -> list[bool]:
        return self._core.terminal()

    @cached_property
    def _names(self) -> list[str | None]:
        return self._core.action_names()

    @cached_property
    def _action_numbers(self) -> Indices:
        """For each of `_names`. Unless all are numbers, they are numbered as they first appear."""
        real = [name for name in self._names if name is not None]
        are_numbers = all(re.fullmatch(r"0|[1-9][0-9]{0,17}", name) for name in real)
        numbers = {name: int(name) if are_numbers else place for place, name in enumerate(real)}
        return np.array([0 if name is None else numbers[name] for name in self._names], np.int64)

    @cached_property
    def _choices(self) -> Choices:
        counts = np.diff(np.frombuffer(self._core.first_choices(), np.int64))
        states = np.repeat(np.arange(len(counts)), counts)
        actions = self._action_numbers[np.frombuffer(self._core.choice_names(), np.int64)]
        actions[np.array(self._terminal)[states]] = 0
        return Choices(states, actions)

    def _table(self) -> dict[str, Array]:
        return {
            name: np.frombuffer(
                data, np.float64 if name in ("probabilities", "rewards") else np.int64
            )
            for name, data in self._core.table().items()
        }

    def _floats(self) -> FloatModel:
        self._rewards.require_own()
        table = self._table()
        states, actions = (column.copy() for column in self._choices)
        transitions = scipy.sparse.csr_matrix(
            (table["probabilities"], table["successors"], table["first_entry"]),
            (len(states), len(self._terminal)),
        )
        pairs = Pairs(table["rewards"], transitions, float(self._core.discount()), states, actions)
        return FloatModel(pairs, self._terminal, self.state_count, self.action_count)
