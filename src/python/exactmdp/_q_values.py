"""Tables of Q-values as learners hold them, in the form that the core reads."""

from collections.abc import Mapping
from typing import Any

from ._answers import Part, action_name, by_state, frame_columns, is_row
from ._core import InputError
from ._labels import as_mapping, by_label, is_pandas
from ._model import Model


def frame_as_mapping(model: Model, frame: Any) -> dict[Any, Any]:
    """A DataFrame has a column for each action, or the columns state, action and value."""
    states, labels, columns, roles = frame_columns(frame, set(model.action_names.values()))
    if "policy" in roles and len(columns) == 2:
        place = roles.index("policy")
        pairs = zip(states, columns[place].tolist(), strict=True)
        return by_label(pairs, columns[1 - place], "the Q-values")
    rows = [by_label(labels, row, "the Q-values") for row in zip(*columns, strict=True)]
    return by_label(states, rows, "the Q-values")


def nested(table: Any) -> Any:
    """A dict whose keys are pairs of a state and an action, as a dict of dicts."""
    if not isinstance(table, Mapping):
        return table
    if not all(isinstance(key, tuple) and len(key) == 2 for key in table):
        return table
    rows: dict[Any, dict[Any, Any]] = {}
    for (state, action), value in table.items():
        rows.setdefault(state, {})[action] = value
    return rows


def core_q_values(model: Model, table: Any) -> Part:
    """Each entry lists the names of a state's actions with their values.

    A dict is only iterated over, so a defaultdict neither grows nor lends its default.
    """
    table = frame_as_mapping(model, table) if is_pandas(table, 2) else table
    part = by_state(model, nested(as_mapping(table, "the Q-values")), "Q-values")
    names, width = model.action_names, model.action_count
    known = set(names.values())
    states, actions = model._choices
    pairs = zip(states.tolist(), actions.tolist(), strict=True)
    available = {(state, names.get(action)) for state, action in pairs}
    passed_over: set[str] = set()

    def listed(state: int, row: Any) -> list[tuple[str, Any]] | None:
        if row is None or state >= model.state_count or model._terminal[state]:
            return None
        if is_row(row):
            if len(row) < width:
                raise InputError(f"a row of Q-values needs {width} entries, one for each action")
            passed_over.update(str(action) for action in range(len(row)) if action not in names)
            row = {action: row[action] for action in names}
        row = as_mapping(row, "a row of Q-values")
        if not isinstance(row, Mapping):
            raise InputError("the Q-values need a row or a dict for each state")
        entries = []
        for action, value in row.items():
            name = action_name(names, action)
            if name in known and (state, name) not in available:
                passed_over.add(name)
            elif value is not None:
                entries.append((name, value))
        return entries

    entries = [listed(state, row) for state, row in enumerate(part.entries)]
    return Part(
        entries, part.by_position, sorted(passed_over), "actions, where a state lacks them,"
    )
