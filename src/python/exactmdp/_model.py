"""The exact model, and its ways in."""

import os
import warnings
from collections.abc import Hashable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypedDict, Unpack

from . import _core, _readers
from ._arrays import Number, as_count
from ._core import InputError
from ._environments import start_probabilities, time_limit_of
from ._explore import MAX_STATES, ActionsOf, OutcomesOf, explore, listed_states, stops_in
from ._files import Origin, PathLike, ReadOptions, read_model
from ._frames import read_frame
from ._keys import Keys
from ._labels import as_mapping
from ._outline import Objective
from ._pair_rows import PairRows, build, terminal_values, with_terminal
from ._public import CALLER, public_members
from ._rewards import TableCopy
from ._writers import Writable


class RowOptions(TypedDict, total=False):
    """The keywords of every way in, which `Model` explains."""

    objective: Objective | None
    strict: bool
    normalize: bool
    drop_zero_rows: bool


class Options(RowOptions, total=False):
    """Those of arrays."""

    state_names: Iterable[Hashable] | None
    action_names: Iterable[Hashable] | None
    starts: Any
    terminal: Any


class TableOptions(RowOptions, total=False):
    """Those of files and frames."""

    columns: Mapping[str, str] | None
    ignore_columns: Iterable[str | int]
    reward_file: PathLike | None


@public_members
class Model(Writable):
    """An immutable Markov decision process with rational numbers.

    Make one with a `from_` method or `load`. States and actions are numbered from 0. A float means
    the shortest decimal that gives it back, and a `Fraction`, `Decimal` or string is exact. Dicts
    and pandas objects are read by label. Bad input raises `InputError`.

    They all take these options. `objective="min"` makes the rewards costs. A row that misses a sum
    of 1 by rounding is repaired, unless `strict=True`. `normalize=True` divides any row by its sum,
    and `drop_zero_rows=True` takes a row of zeros for an action that is not available.

    Arrays also take `state_names` and `action_names`, which are any hashable values; `starts`, as
    a question takes `start`; and `terminal`, some states or a dict of their values.

    Example:
        >>> from exactmdp import Model, solve
        >>> rewards = [[1, 0], [2, 2]]  # By state and action.
        >>> transitions = [[[1, 0], [0, 1]], [[0, 1], [0, 1]]]  # By state, action and next state.
        >>> model = Model.from_quantecon(rewards, transitions, 0.9, state_names=["poor", "rich"])
        >>> solve(model).values_by_state
        {'poor': Fraction(18, 1), 'rich': Fraction(20, 1)}
    """

    @classmethod
    def from_function(
        cls,
        starts: Any,
        actions: ActionsOf,
        outcomes: OutcomesOf,
        discount: Number,
        *,
        terminal: Any = None,
        max_states: int = MAX_STATES,
        **options: Unpack[RowOptions],
    ) -> "Model":
        """The states that can be reached from the `starts`: a state, a list, or a dict of chances.

        `actions(state)` is empty at a terminal state. `outcomes(state, action)` gives tuples
        (probability, next state, reward), with Gymnasium's `done` as an optional fourth. States and
        actions are any hashable values. Past `max_states` it raises `LimitError`.
        """
        starts, stops = as_mapping(starts, "the starts"), stops_in(terminal)
        first = listed_states(starts)
        pairs = explore(first, actions, outcomes, stops, as_count("max_states", max_states))
        model = cls._from_rows(pairs, discount, terminal=terminal, **options)
        assert pairs.state_keys is not None
        if not isinstance(starts, Mapping):
            starts = dict.fromkeys(first, f"1/{len(set(first))}")
        keys = pairs.state_keys.keys
        shares: Any = {place: starts[key] for place, key in enumerate(keys) if key in starts}
        return cls(model._core.with_starts(shares), model._origin)

    @classmethod
    def from_chain(
        cls, transitions: Any, rewards: Any, discount: Number, **options: Unpack[Options]
    ) -> "Model":
        """A Markov chain: dense or sparse (S, S) transitions, and (S,) or (S, S) rewards.

        Its one action is 0.
        """
        return cls._from_rows(_readers.read_chain(transitions, rewards), discount, **options)

    @classmethod
    def from_frame(
        cls,
        frame: Any,
        discount: Number | None = None,
        *,
        terminal: Any = (),
        reward: str | None = None,
        **options: Unpack[TableOptions],
    ) -> "Model":
        """Reads a pandas DataFrame as `load` reads a CSV file, but keeps its states and actions.

        The frame of `to_frame()` remembers the discount, objective, terminal states and starts.
        """
        return cls._with_notes(
            *read_frame(frame, ReadOptions(discount, **options), terminal, reward)
        )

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
        return cls._from_rows(pairs, discount, **options)

    @classmethod
    def from_quantecon(
        cls, rewards: Any, transitions: Any, discount: Number, **options: Unpack[Options]
    ) -> "Model":
        """QuantEcon's product form: (S, A) rewards and (S, A, S) transitions.

        A reward of -inf forbids the action, as +inf does under the objective "min".
        """
        return cls._from_rows(_readers.read_quantecon(rewards, transitions), discount, **options)

    @classmethod
    def from_mdptoolbox(
        cls, transitions: Any, rewards: Any, discount: Number, **options: Unpack[Options]
    ) -> "Model":
        """pymdptoolbox's form: (A, S, S) transitions, or a list of A dense or sparse matrices.

        The rewards have the shape (S,), (S, A) or (A, S, S), or are such a list too.
        A reward of -inf forbids the action, as +inf does under the objective "min".
        """
        return cls._from_rows(_readers.read_mdptoolbox(transitions, rewards), discount, **options)

    @classmethod
    def from_gymnasium(cls, source: Any, discount: Number, **options: Unpack[Options]) -> "Model":
        """An environment, or its table `P`. An outcome that is `done` ends the episode.

        A table's states and actions may be any hashable values. An environment that may not follow
        its table, as under a reward wrapper, is refused.
        """
        pairs, notes = _readers.read_gymnasium(source, stops_in(options.get("terminal"))), []
        model = cls._from_rows(pairs, discount, **options)
        core = model._core
        if options.get("starts") is None and (starts := start_probabilities(source)):
            try:
                core = model._starting_at(starts) if pairs.state_keys else core.with_starts(starts)
            except InputError as error:
                notes.append(f"initial_state_distrib is not used: {error}")
        origin = model._origin._replace(notes=notes, time_limit=time_limit_of(source))
        return cls._with_notes(core, origin)

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        format: str | None = None,
        discount: Number | None = None,
        terminal: Iterable[str | int] = (),
        reward: str | None = None,
        **options: Unpack[TableOptions],
    ) -> "Model":
        """Reads a model file as the command line does, and warns of each of its `notes`.

        `reward` chooses among a file's rewards. For a table, `columns` gives headings by role,
        `ignore_columns` the headings of columns to drop, and `reward_file` a second table with the
        rewards. A discount that the file lacks, or the choice of a reward, may wait for a question
        that needs it.
        """
        given = ReadOptions(discount, terminal, **options)
        read = partial(_core.model_from_file, os.fsencode(path), format, given)
        is_table = (format or _core.format_by_extension(os.fsencode(path))) in ("csv", "tsv")
        keep = partial(TableCopy, os.fsencode(path), given) if is_table else None
        core, origin = read_model(read, reward, keep, is_gym=format == "gym")
        location = bytes(Path(os.fsdecode(path)).absolute())
        return cls._with_notes(core, origin._replace(path=location))

    @classmethod
    def _with_notes(cls, core: _core.Model, origin: Origin) -> "Model":
        for note in origin.notes:
            warnings.warn(note, stacklevel=CALLER + 1)
        return cls(core, origin)

    @classmethod
    def _from_rows(
        cls,
        pairs: PairRows,
        discount: Number,
        /,
        state_names: Iterable[Hashable] | None = None,
        action_names: Iterable[Hashable] | None = None,
        starts: Any = None,
        terminal: Any = None,
        **options: Any,
    ) -> "Model":
        if state_names is not None:
            pairs = pairs._replace(state_keys=Keys.given_as("state_names", state_names))
        if action_names is not None:
            pairs = pairs._replace(action_keys=Keys.given_as("action_names", action_names))
        values = dict.fromkeys(pairs.terminal, 0)
        if terminal is not None:
            values |= terminal_values(pairs, terminal)
        pairs = with_terminal(pairs, values)
        built = partial(build, pairs, discount, **options)
        origin = Origin(
            reaching=None if pairs.entered is None else built,
            state_keys=pairs.state_keys,
            action_keys=pairs.action_keys,
            endings=pairs.endings,
        )
        model = cls(built(), origin)
        return model if starts is None else cls(model._starting_at(starts), origin)

    def _starting_at(self, starts: Any) -> _core.Model:
        from ._states import start_distribution  # That module builds on this one.

        return self._core.with_starts(start_distribution(self, starts))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Model):
            return NotImplemented
        return (
            self._core == other._core
            and self._origin.has_discount == other._origin.has_discount
            and self._origin.by_reward == other._origin.by_reward
        )
