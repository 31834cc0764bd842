"""The exact model, and its ways in and out."""

import math
import os
import warnings
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core, _readers
from ._arrays import Mask, Number
from ._core import InputError
from ._environments import start_probabilities, time_limit_of
from ._files import PathLike, rewards_of
from ._outcomes import has_at_most, outcome_frame, outcome_table
from ._outline import Objective, Origin, Outline
from ._public import CALLER, public_members
from ._rows import Recipe, RowOptions
from ._writers import FloatModel, GymnasiumTable, Pairs, QuantEconArrays, ToolboxArrays


def as_names(given: Iterable[str | int]) -> list[str]:
    return [given] if isinstance(given, str) else [str(name) for name in given]


@public_members
class Model(Outline):
    """An immutable Markov decision process with rational numbers.

    Make one with a `from_` method or `load`. States and actions are numbered from 0. A float means
    the shortest decimal that gives it back, and a `Fraction`, `Decimal` or string is exact. A row
    that misses a sum of 1 by rounding is repaired, unless `strict`. `normalize` divides any row by
    its sum, and `drop_zero_rows` takes a row of zeros for an action that is not available. Dicts
    and pandas objects are read by label. Bad input raises `InputError`.
    """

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
                notes.append(f"initial_state_distrib is not used: {error}")
                warnings.warn(notes[0], stacklevel=CALLER)
        kept = recipe if recipe.pairs.last_states else None
        return cls(core, Origin(tuple(notes), time_limit=time_limit_of(source), recipe=kept))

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
        ignore_columns: Iterable[str | int] = (),
        reward_file: PathLike | None = None,
        strict: bool = False,
        normalize: bool = False,
        drop_zero_rows: bool = False,
    ) -> "Model":
        """Reads a model file as the command line does, and warns of each of its `notes`.

        `reward` chooses among a file's rewards. For a table, `columns` gives headings by role,
        `ignore_columns` the headings of columns to drop, and `reward_file` a second table with the
        rewards. A discount that the file lacks, or the choice of a reward, may wait for a question
        that needs it.
        """
        names, ignored = as_names(terminal), as_names(ignore_columns)

        def read(reward: str | None) -> _core.ModelFile:
            return _core.model_from_file(
                os.fsencode(path),
                format,
                discount,
                objective,
                names,
                reward,
                dict(columns or {}),
                ignored,
                None if reward_file is None else os.fsencode(reward_file),
                RowOptions(strict, normalize, drop_zero_rows),
            )

        file = read(reward)
        origin = Origin(
            notes=tuple(file.notes),
            has_discount=file.has_discount,
            rewards=rewards_of(file, reward is not None, read),
            is_gym_file=format == "gym",
        )
        for note in origin.notes:
            warnings.warn(note, stacklevel=CALLER)
        return cls(file.model, origin)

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

    def to_frame(self, *, exact: bool = False) -> Any:
        """A pandas DataFrame with the columns of a CSV model, in floats or else in fractions."""
        self._origin.rewards.require_own()
        return outcome_frame(self, exact)

    def to_json(self) -> str:
        """The text of a model file, with exact numbers."""
        return self._complete_core().json()

    def save(self, path: PathLike) -> None:
        """Writes `to_json()`. It refuses a name that `load` would take for another format."""
        if (named := _core.format_by_extension(os.fsencode(path))) not in (None, "json"):
            raise InputError(f"save writes JSON, and {os.fspath(path)!r} names a {named} file")
        self._complete_core().save(os.fsencode(path))
        if lost := [label for label in self.labels if label != "init"]:
            warnings.warn(f"JSON cannot hold the labels {lost}", stacklevel=CALLER)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (
            self._core.equals(other._core)
            and self._origin.has_discount == other._origin.has_discount
            and self._origin.rewards.has_same_choice(other._origin.rewards)
        )

    def __repr__(self) -> str:
        return f"<Model: {self._summary()}>"

    def _repr_html_(self) -> str | None:
        is_small = has_at_most(self, choices=200, transitions=1000)
        return outcome_table(self).html() if is_small else None

    def _complete_core(self) -> _core.Model:
        self._require_discount()
        self._origin.rewards.require_own()
        return self._core

    def _core_reaching(self, target: Mask) -> _core.Model:
        """The model in which a `done` outcome that enters the target leads there."""
        if self._origin.is_gym_file:
            raise InputError(
                "load forgets where a `done` outcome leads, which target= needs: "
                "give the file's table to Model.from_gymnasium"
            )
        if (recipe := self._origin.recipe) is None:
            return self._core
        core = recipe._replace(pairs=recipe.pairs.reaching(target)).build()
        return core.with_starts(self.starts) if self.starts else core

    def _floats(self) -> FloatModel:
        self._origin.rewards.require_own()
        transitions, rewards = self._float_rows()
        states, actions = (column.copy() for column in self._choices)
        pairs = Pairs(rewards, transitions, float(self._core.discount()), states, actions)
        return FloatModel(pairs, self._terminal, self.state_count, self.action_count)
