"""Values and policies as solvers return them, in the form that the core reads."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np

from . import _core
from ._arrays import Array, Number, as_numpy, refuse_masked
from ._core import InputError
from ._labels import as_mapping, by_label, columns_of, is_pandas
from ._model import Model


class Part(NamedTuple):
    """A part of an answer. The core matches it to the states. An entry that is left out is None."""

    entries: list[Any] | Array
    labels: list[Any] | None = None  # The state of each entry, unless they are in state order.
    unjudged: Sequence[str] = ()  # The headings of the columns that came with it.


class FrameColumns(NamedTuple):
    """The states of a DataFrame's rows, and its other columns with their labels and roles."""

    states: list[Any]
    labels: list[Any]
    columns: list[Array]
    roles: list[str]


def frame_columns(frame: Any, actions: set[str]) -> FrameColumns:
    """The states are those of a state column, or else the index. An action's label has no role."""
    labels, columns = list(frame.columns), columns_of(frame)
    roles = _core.column_roles(["" if label in actions else str(label) for label in labels])
    states = list(frame.index)
    if "state" in roles:
        place = roles.index("state")
        states = columns.pop(place).tolist()
        del labels[place], roles[place]
    return FrameColumns(states, labels, columns, roles)


def part_of_frame(model: Model, frame: Any, part: str) -> Part:
    """A DataFrame has the columns of an answer's table, or one column, or one for each action."""
    # A label that names an action heads that action's probabilities.
    actions = set(model.action_names.values()) if part == "policy" else set()
    states, labels, columns, roles = frame_columns(frame, actions)
    if part in roles:
        if "probability" in roles and part == "policy":
            raise InputError("a DataFrame of probabilities needs one column for each action")
        unjudged = [str(label) for label, role in zip(labels, roles, strict=True) if role != part]
        return Part(plain_entries(columns[roles.index(part)]), states, unjudged)
    if len(columns) == 1 and not roles[0] and labels[0] not in actions:
        return Part(plain_entries(columns[0]), states)
    if part != "policy":
        raise InputError(f"none of the columns {labels} is called value: give the one to judge")
    return Part([by_label(labels, row, "the policy") for row in zip(*columns, strict=True)], states)


def plain_entry(entry: Any) -> Any:
    """A dict, an array, or the entry itself. A defaultdict neither grows nor lends its default."""
    entry = as_mapping(entry, "a row")
    if isinstance(entry, Mapping):
        return dict(entry)
    return as_numpy(entry) if hasattr(entry, "__array__") and np.ndim(entry) > 0 else entry


def plain_entries(entries: Sequence[Any] | Array) -> list[Any] | Array:
    """The core takes an array of floats or of integers whole, and anything else entry by entry."""
    if not isinstance(entries, np.ndarray):
        kinds = set(map(type, entries))
        if kinds != {float} and kinds != {int}:
            return [plain_entry(entry) for entry in entries]
        entries = np.array(entries, float if kinds == {float} else exact_type(entries))
    if entries.dtype == object:
        return [plain_entry(entry) for entry in entries]
    is_integer = entries.dtype.kind in "iu" and np.can_cast(entries.dtype, np.int64)
    return np.require(entries, np.int64 if is_integer else None, ["C", "A", "E"])


def exact_type(integers: Sequence[int]) -> type:
    return np.int64 if -(2**63) <= min(integers) <= max(integers) < 2**63 else object


def part_of(model: Model, given: Any, part: str) -> Part:
    """Anything with labels goes by them, and anything else is in state order."""
    refuse_masked(given, f"the {part}")
    if is_pandas(given, 2):
        return part_of_frame(model, given, part)
    if is_pandas(given, 1):
        return Part(plain_entries(as_numpy(given)), list(given.index))
    if isinstance(given, Mapping):
        return Part(plain_entries(list(given.values())), list(given))
    if hasattr(given, "__array__") and (array := as_numpy(given)).ndim > 0:
        return Part(plain_entries(array))
    if isinstance(given, Sequence) and not isinstance(given, str | bytes):
        return Part(plain_entries(given))
    raise InputError(f"the {part} must be an array, a list or a dict, not {type(given).__name__}")


def by_state(model: Model, given: Any, part: str) -> list[Any]:
    """An entry for each state, and perhaps one for the hidden end."""
    return _core.by_state(model._core, part_of(model, given, part), part)


def core_values_or_gain(model: Model, values: Any) -> Part | Number:
    """One number stands for the gain of every state."""
    if isinstance(values, np.ndarray) and values.ndim == 0:
        values = values[()]
    return cast(Number, values) if np.isscalar(values) else part_of(model, values, "values")


def is_row(entry: Any) -> bool:
    return isinstance(entry, list | tuple) or (isinstance(entry, np.ndarray) and entry.ndim == 1)


def core_policy(model: Model, policy: Any) -> Part:
    return part_of(model, policy, "policy")


def core_policies(
    model: Model, policy: Any, policies: Any
) -> tuple[Part | None, list[Part] | None]:
    """The one policy, or else the policy of each step."""
    if policies is None:
        return None if policy is None else core_policy(model, policy), None
    if policy is not None:
        raise InputError("give policy= or policies=, and not both")
    if not (isinstance(policies, list | tuple) or np.ndim(policies) > 1) or len(policies) == 0:
        raise InputError("policies= must be a list or an array with a policy for each step")
    if is_pandas(policies, 2):
        raise InputError("policies= cannot be a DataFrame: give a list with a Series for each step")
    return None, [core_policy(model, step) for step in policies]


def is_table(entry: Any) -> bool:
    if isinstance(entry, str):
        return entry.startswith(("[", "{", "array("))
    return not np.isscalar(entry)


def parts_by_key(answer: Mapping[Any, Any]) -> dict[str, Any]:
    """The parts in a dict, whose keys are read as those of an answer's file."""
    given = {str(key): entry for key, entry in answer.items() if entry is not None}
    roles = _core.key_roles(list(given))
    parts = {role: entry for role, entry in zip(roles, given.values(), strict=True) if role}
    for role, (key, entry) in zip(roles, given.items(), strict=True):
        # A table under another key may be the missing part misspelt.
        if not role and len(parts) < 2 and is_table(entry):
            raise InputError(f"unknown key {key!r}; an answer has 'values', 'policy' or both")
    return parts
