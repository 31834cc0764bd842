"""Values, policies and Q-values as solvers return them, in the form that the core reads."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import partial
from numbers import Real
from typing import Any, NamedTuple, cast

import numpy as np

from . import _core
from ._arrays import Array, Number, refuse_masked
from ._core import InputError
from ._labels import as_mapping, by_label, columns_of, is_pandas
from ._model import Model


class Part(NamedTuple):
    """A part of an answer, in state order. An entry that was left out is None."""

    entries: list[Any]
    by_position: bool  # Whether any entry was matched to its state without the state's name.
    unjudged: list[str]  # The labels of what came with it.
    unjudged_kind: str = "columns"


def number_text(label: Any) -> str | None:
    """The digits of a label that is a whole number, such as 1 or 1.0."""
    is_whole = isinstance(label, Real | np.bool_) and float(label).is_integer()
    return str(int(label)) if is_whole else None


def numbers_are_names(model: Model, numbers: list[str], part: str) -> bool:
    """Whether integer labels name the states, as in a file with states 1 to n, or count them."""
    names = model.state_names
    if not set(numbers) <= set(names):
        return False
    are_positions = "0" in numbers and all(0 <= int(text) < len(names) for text in numbers)
    if are_positions and any(names[int(text)] != text for text in numbers):
        raise InputError(
            f"the labels of the {part} may be the states' names or their positions, which differ: "
            "give the names as strings, or give a list"
        )
    return True


def by_state_label(model: Model, given: Mapping[Any, Any], part: str) -> Part:
    position = {name: state for state, name in enumerate(model.state_names)}
    numbers = [text for text in map(number_text, given) if text is not None]
    by_position = bool(numbers) and not numbers_are_names(model, numbers, part)
    found: dict[int, Any] = {}
    for label, entry in given.items():
        number = number_text(label)
        if number is not None:
            state = int(number) if by_position else position[number]
        elif isinstance(label, str):
            state = position.get(unicodedata.normalize("NFC", label), -1)
        else:
            state = -1
        if not 0 <= state < len(model._terminal):
            raise InputError(f"the model has no state {label!r}")
        if state in found:
            raise InputError(f"state {label!r} is in the {part} twice")
        found[state] = entry
    return Part([found.get(state) for state in range(model.state_count)], by_position, [])


class FrameColumns(NamedTuple):
    """The states of a DataFrame's rows, and its other columns with their labels and roles."""

    states: Any
    labels: list[Any]
    columns: list[Any]
    roles: list[str]


def frame_columns(frame: Any, actions: set[str]) -> FrameColumns:
    """The states are those of a state column, or else the index. An action's label has no role."""
    labels, columns = list(frame.columns), columns_of(frame)
    roles = _core.column_roles(["" if label in actions else str(label) for label in labels])
    states = frame.index
    if "state" in roles:
        place = roles.index("state")
        states = columns.pop(place).tolist()
        del labels[place], roles[place]
    return FrameColumns(states, labels, columns, roles)


def by_state_in_frame(model: Model, frame: Any, part: str) -> Part:
    """A DataFrame has the columns of an answer's table, or one column, or one for each action."""
    # A label that names an action heads that action's probabilities.
    actions = set(model.action_names.values()) if part == "policy" else set()
    states, labels, columns, roles = frame_columns(frame, actions)
    unjudged = []
    if part in roles:
        if "probability" in roles and part == "policy":
            raise InputError("a DataFrame of probabilities needs one column for each action")
        entries = columns[roles.index(part)]
        unjudged = [str(label) for label, role in zip(labels, roles, strict=True) if role != part]
    elif len(columns) == 1 and not roles[0] and labels[0] not in actions:
        entries = columns[0]
    elif part == "policy":
        entries = [by_label(labels, row, "the policy") for row in zip(*columns, strict=True)]
    else:
        raise InputError(f"none of the columns {labels} is called value: give the one to judge")
    mapping = by_label(states, entries, f"the {part}")
    return by_state_label(model, mapping, part)._replace(unjudged=unjudged)


def by_state(model: Model, given: Any, part: str) -> Part:
    """Anything with labels goes by them: by state name or by state number."""
    refuse_masked(given, f"the {part}")
    if is_pandas(given, 2):
        return by_state_in_frame(model, given, part)
    given = as_mapping(given, f"the {part}")
    if isinstance(given, Mapping):
        return by_state_label(model, given, part)
    if hasattr(given, "__array__") and (array := np.asarray(given)).ndim > 0:
        # A float32 must stay one: as a Python float it would mean a longer decimal.
        is_narrow = array.dtype.kind == "f" and array.dtype != np.float64
        return Part(list(array if is_narrow else array.tolist()), True, [])
    if isinstance(given, Sequence) and not isinstance(given, str | bytes):
        return Part(list(given), True, [])
    raise InputError(f"the {part} must be an array, a list or a dict, not {type(given).__name__}")


def core_values(model: Model, values: Any) -> Part:
    return by_state(model, values, "values")


def core_values_or_gain(model: Model, values: Any) -> Part | Number:
    """One number stands for the gain of every state."""
    if isinstance(values, np.ndarray) and values.ndim == 0:
        values = values[()]
    return cast(Number, values) if np.isscalar(values) else core_values(model, values)


def action_name(names: Mapping[Any, str], action: Any) -> str:
    """An unknown action keeps its text, by which the core refuses it."""
    if not isinstance(action, Real | np.bool_):
        return str(action)
    if action not in names and (number_text(action) or str(action)) in names.values():
        raise InputError(f"there is no action number {action}; give a name as a string")
    return names.get(action, str(action))


def is_row(entry: Any) -> bool:
    return isinstance(entry, list | tuple) or (isinstance(entry, np.ndarray) and entry.ndim == 1)


def core_policy(model: Model, policy: Any) -> Part:
    """Each entry lists the names of a state's actions with the texts of their probabilities."""
    name_of = partial(action_name, model.action_names)

    def weighted(entry: Any) -> list[tuple[str, str]] | None:
        if entry is None:
            return None
        if is_row(entry):
            # Actions that every state forbids may follow. The core refuses a share for one.
            if len(entry) < width:
                raise InputError(f"a row of the policy needs {width} probabilities")
            entry = dict(enumerate(entry))
        entry = as_mapping(entry, "a row of the policy")
        if isinstance(entry, Mapping):
            return [(name_of(action), str(share)) for action, share in entry.items() if share != 0]
        return [(name_of(entry), "1")]

    width = model.action_count
    part = by_state(model, policy, "policy")
    return part._replace(entries=[weighted(entry) for entry in part.entries])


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


def plain_array(given: Any, kind: type) -> Array | None:
    """An array of float64 or of integers, or a list of such numbers, as the core takes it whole."""
    if type(given) is list and set(map(type, given)) == {kind}:
        given = np.array(given)
    if type(given) is not np.ndarray or given.ndim != 1:
        return None
    fits = given.dtype == np.float64 if kind is float else given.dtype.kind == "i"
    return (
        np.require(given, np.float64 if kind is float else np.int64, ["C", "A"]) if fits else None
    )


def plain_answer(model: Model, posed: _core.Model, values: Any, policy: Any) -> _core.Answer | None:
    """The quick way for what most solvers return. None if it must be read entry by entry."""
    floats, actions = plain_array(values, float), plain_array(policy, int)
    if (floats is None) != (values is None) or (actions is None) != (policy is None):
        return None
    if floats is None and actions is None:
        return None
    return _core.plain_answer(posed, floats, actions, model._action_numbers)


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
