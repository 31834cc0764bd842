"""A model's DataFrame. The reader of CSV files reads it, so that both follow the same rules."""

import csv
import io
import json
from collections.abc import Iterable, Mapping
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from . import _core
from ._arrays import Array, is_missing, whole_number
from ._core import InputError
from ._files import Origin, ReadOptions, read_model, refuse_values
from ._keys import Keys
from ._labels import columns_of, is_pandas
from ._rewards import TableCopy

ATTRIBUTE = "exactmdp"


class Remembered(NamedTuple):
    """What the rows of a model's frame do not say. `attrs` has it as JSON, for cheap copies."""

    discount: str | None = None
    objective: str | None = None
    states: list[str] = []
    terminal: list[str] = []
    starts: dict[str, str] = {}

    def attach_to(self, frame: Any) -> Any:
        frame.attrs[ATTRIBUTE] = json.dumps(self)
        return frame

    def fitted_to(self, acting: set[str], named: set[str]) -> "Remembered":
        """An edited frame, in which other states act, keeps only the terminal ones in it."""
        if acting == set(self.states) - set(self.terminal) and named <= set(self.states):
            return self
        terminal = [name for name in self.terminal if name in named and name not in acting]
        return Remembered(self.discount, self.objective, terminal=terminal)


def cells_of(column: Array) -> list[Any]:
    """None stands for a gap. A float32 keeps its own shortest decimal."""
    if column.dtype.kind in "iub":
        return list(column.tolist())
    if column.dtype.kind != "f":
        return [None if is_missing(cell) else cell for cell in column]
    numbers = column if column.dtype == np.float64 else column.astype(str)
    return list(np.where(np.isnan(column), np.array(None), numbers).tolist())


def names_in_frame(keys: Iterable[Any]) -> list[str]:
    """1.0 is called 1, since pandas makes floats of the integers in a column of floats."""
    return Keys(
        int(key) if isinstance(key, float) and key.is_integer() else key for key in keys
    ).names


def keys_in(cells: Iterable[Any]) -> Keys:
    """Floats that are all whole are integers, as in a column with gaps."""
    keys = [key for key in dict.fromkeys(cells) if key is not None]
    are_whole = all(whole_number(key) is not None and not isinstance(key, bool) for key in keys)
    return Keys(map(int, keys)) if are_whole else Keys(keys, names_in_frame(keys))


def keys_named(keys: Keys, names: list[str]) -> Keys:
    """A terminal state that nothing enters is in no cell, so only its name is known."""
    by_name: dict[str, Any] = {}
    if keys.has_numbers:
        by_name = {name: int(name) for name in names if name.isdecimal()}
    by_name.update(zip(keys.names, keys.keys, strict=True))
    return Keys((by_name.get(name, name) for name in names), names)


def with_index_as_columns(frame: Any, columns: Mapping[str, str] | None) -> Any:
    """An index counts if it has names, or if it may hold the states of a matrix."""
    roles = _core.transition_roles([*map(str, frame.columns)], columns)
    has_names = any(name is not None for name in frame.index.names)
    if has_names or ("next" not in roles and list(frame.index) != list(range(len(frame)))):
        return frame.reset_index()
    return frame


def read_frame(
    frame: Any, options: ReadOptions, terminal: Any, reward: str | None
) -> tuple[_core.Model, Origin]:
    if not is_pandas(frame, 2):
        raise InputError(f"from_frame takes a pandas DataFrame, not {type(frame).__name__}")
    known = Remembered(*json.loads(frame.attrs.get(ATTRIBUTE, "[]")))
    frame = with_index_as_columns(frame, options.columns)
    headings, arrays = [*map(str, frame.columns)], columns_of(frame)
    roles = _core.transition_roles(headings, options.columns)
    columns = [cells_of(array) for array in arrays]
    by_role = dict(zip(roles, columns, strict=True)) if "next" in roles else {}
    states = keys_in(chain(by_role.get("state", frame.columns), by_role.get("next", ())))
    actions = keys_in(by_role.get("action", [0]))
    for role, keys in ("state", states), ("next", states), ("action", actions):
        name_of = dict(zip(keys.keys, keys.names, strict=True))
        by_role.get(role, [])[:] = map(name_of.get, by_role.get(role, ()))
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(chain([headings], zip(*columns, strict=True)))

    known = known.fitted_to(set(by_role.get("state", ())), set(states.names))
    refuse_values(terminal)
    if states.place(terminal) is not None or isinstance(terminal, str):
        terminal = [terminal]
    options.terminal = known.terminal + [str(states.name_of(key)) for key in terminal]
    options.states = known.states
    options.has_singles = any(
        array.dtype == np.float32 and (role == "probability" or not by_role)
        for role, array in zip(roles, arrays, strict=True)
    )
    options.discount = known.discount if options.discount is None else options.discount
    options.objective = options.objective or known.objective
    table = text.getvalue()
    read = partial(_core.model_from_table, table, options)
    try:
        core, origin = read_model(
            read, reward, lambda: TableCopy(b"the frame", options, table.encode())
        )
    except InputError as error:
        if not str(error).startswith("line"):
            raise
        raise InputError(f"the frame, whose first row is line 2: {error}") from None
    names = core.state_names() or [*map(str, range(core.state_count()))]
    if known.starts:
        core = core.with_starts(
            {state: known.starts[name] for state, name in enumerate(names) if name in known.starts}
        )
    return core, origin._replace(
        state_keys=keys_named(states, names),
        action_keys=keys_named(actions, list(core.action_names().values())),
    )
