"""Sets of states, and distributions over them, as the keywords of a question give them."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from ._answers import by_state, number_text
from ._core import InputError
from ._labels import is_pandas
from ._model import Model


class StateFinder:
    """Looks up the states that one keyword names."""

    def __init__(self, model: Model, keyword: str) -> None:
        self._model = model
        self._keyword = keyword
        self._labels = model.labels
        self._positions = {name: state for state, name in enumerate(model.state_names)}

    def states(self, given: Any) -> list[int]:
        """The states of a label, a name, a number, a collection of those, or a mask."""
        items = items_of(given)
        if items and all(isinstance(item, bool | np.bool_) for item in items):
            return list(self._nonzero_entries(given))
        if isinstance(given, Mapping):
            raise InputError(f"a dict in {self._keyword}= must hold True or False by state")
        found = [state for item in items for state in self._states_of(item)]
        if len(items) == self._model.state_count > 2 and all(item in (0, 1) for item in items):
            raise InputError(
                f"{self._keyword}= has a 0 or a 1 for each state: give a mask as booleans"
            )
        return sorted(set(found))

    def distribution(self, given: Any) -> dict[int, Any]:
        """Probabilities by state. A set of states gets equal ones."""
        given = list(given) if isinstance(given, Iterator) else given
        items = items_of(given)
        is_labelled = isinstance(given, Mapping) or is_pandas(given, 1)
        are_states = all(isinstance(item, str | Integral) for item in items)
        is_mask = all(isinstance(item, bool | np.bool_) for item in items)
        if not is_mask and (is_labelled or (is_collection(given) and not are_states)):
            return self._nonzero_entries(given)
        states = self.states(given)
        if not states:
            raise InputError(f"{self._keyword}= names no state")
        return dict.fromkeys(states, Fraction(1, len(states)))

    def _nonzero_entries(self, given: Any) -> dict[int, Any]:
        entries = by_state(self._model, given, self._keyword).entries
        if len(entries) != self._model.state_count:
            raise InputError(
                f"the model has {self._model.state_count} states, and {self._keyword}= has "
                f"{len(entries)} entries: a mask or probabilities need one for each state"
            )
        return {state: entry for state, entry in enumerate(entries) if entry}

    def _states_of(self, item: Any) -> list[int]:
        if isinstance(item, str):
            name = unicodedata.normalize("NFC", item)
            if name in self._labels:
                return self._labels[name]
            if name in self._positions:
                return [self._positions[name]]
            known = f"; the labels are {list(self._labels)}" if self._labels else ""
            raise InputError(f"{self._keyword}=: there is no label or state {item!r}{known}")
        number = None if isinstance(item, bool | np.bool_) else number_text(item)
        readings = set()
        if number in self._positions:
            readings.add(self._positions[number])
        if number is not None and 0 <= int(number) < self._model.state_count:
            readings.add(int(number))
        if not readings:
            raise InputError(f"{self._keyword}=: the model has no state {item!r}")
        if len(readings) > 1:
            raise InputError(
                f"{self._keyword}=: {number} may be a state's name or its position, which differ: "
                "give the name as a string, or give a mask"
            )
        return list(readings)


def is_collection(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def items_of(given: Any) -> list[Any]:
    if isinstance(given, np.ndarray) and given.ndim != 1:
        raise InputError(f"an array of states must have one dimension, not the shape {given.shape}")
    if isinstance(given, Mapping):
        return list(given.values())
    return list(given) if is_collection(given) else [given]
