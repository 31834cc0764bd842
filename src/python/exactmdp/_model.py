"""The exact model, and its ways in."""

import os
import warnings
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, TypedDict, Unpack

from . import _core, _readers
from ._arrays import Number
from ._core import InputError
from ._environments import start_probabilities, time_limit_of
from ._files import Origin, PathLike, read_model
from ._outline import Objective
from ._public import CALLER, public_members
from ._writers import Writable


class Options(TypedDict, total=False):
    """The keywords of every `from_` method, which `Model` explains."""

    objective: Objective
    strict: bool
    normalize: bool
    drop_zero_rows: bool


def as_names(given: Iterable[str | int]) -> list[str]:
    return [given] if isinstance(given, str) else [str(name) for name in given]


@public_members
class Model(Writable):
    """An immutable Markov decision process with rational numbers.

    Make one with a `from_` method or `load`. States and actions are numbered from 0. A float means
    the shortest decimal that gives it back, and a `Fraction`, `Decimal` or string is exact. Dicts
    and pandas objects are read by label. Bad input raises `InputError`.

    They all take these options. `objective="min"` makes the rewards costs. A row that misses a sum
    of 1 by rounding is repaired, unless `strict=True`. `normalize=True` divides any row by its sum,
    and `drop_zero_rows=True` takes a row of zeros for an action that is not available.
    """

    @classmethod
    def from_pairs(
        cls,
        rewards: Any,
        transitions: Any,
        states: Any,
        actions: Any,
        discount: Number,
        **options: Unpack[Options],
    ) -> "Model":
        """QuantEcon's pair form: row i of the dense or sparse (L, S) `transitions` belongs to
        `states[i]` and `actions[i]`, and pays `rewards[i]`. A repeated pair is an error.
        """
        pairs = _readers.read_pairs(rewards, transitions, states, actions)
        return cls(_readers.build(pairs, discount, **options))

    @classmethod
    def from_quantecon(
        cls, rewards: Any, transitions: Any, discount: Number, **options: Unpack[Options]
    ) -> "Model":
        """QuantEcon's product form: (S, A) rewards and (S, A, S) transitions.

        A reward of -inf forbids the action, as +inf does under the objective "min".
        """
        pairs = _readers.read_quantecon(rewards, transitions)
        return cls(_readers.build(pairs, discount, **options))

    @classmethod
    def from_mdptoolbox(
        cls, transitions: Any, rewards: Any, discount: Number, **options: Unpack[Options]
    ) -> "Model":
        """pymdptoolbox's form: (A, S, S) transitions, or a list of A dense or sparse matrices.

        The rewards have the shape (S,), (S, A) or (A, S, S), or are such a list too.
        A reward of -inf forbids the action, as +inf does under the objective "min".
        """
        pairs = _readers.read_mdptoolbox(transitions, rewards)
        return cls(_readers.build(pairs, discount, **options))

    @classmethod
    def from_gymnasium(cls, source: Any, discount: Number, **options: Unpack[Options]) -> "Model":
        """An environment, or its table `P`. An outcome that is `done` ends the episode.

        An environment that may not follow its table, as under a reward wrapper, is refused.
        """
        pairs, notes = _readers.read_gymnasium(source), []
        build = partial(_readers.build, pairs, discount, **options)
        core = build()
        if starts := start_probabilities(source):
            try:
                core = core.with_starts(starts)
            except InputError as error:
                notes.append(f"initial_state_distrib is not used: {error}")
                warnings.warn(notes[0], stacklevel=CALLER)
        reaching = build if pairs.last_states else None
        return cls(core, Origin(notes, time_limit=time_limit_of(source), reaching=reaching))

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
        read = partial(
            _core.model_from_file,
            os.fsencode(path),
            format,
            discount,
            objective,
            as_names(terminal),
            dict(columns or {}),
            as_names(ignore_columns),
            None if reward_file is None else os.fsencode(reward_file),
            strict,
            normalize,
            drop_zero_rows,
        )
        core, origin = read_model(read, reward, is_gym=format == "gym")
        for note in origin.notes:
            warnings.warn(note, stacklevel=CALLER)
        return cls(core, origin)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (
            self._core == other._core
            and self._origin.has_discount == other._origin.has_discount
            and self._origin.by_reward == other._origin.by_reward
        )
