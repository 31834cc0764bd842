"""Sets of states, and distributions over them, as the keywords of a question give them."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from numbers import Integral
from typing import Any

import numpy as np

from . import _core
from ._answers import by_state
from ._arrays import Mask, as_numpy, is_missing, refuse_masked
from ._core import InputError
from ._labels import is_pandas
from ._model import Model


def mask_of(model: Model, given: Any, keyword: str) -> Mask:
    """The states of a label, a name, a number, a collection of those, or a mask."""
    refuse_masked(given, f"{keyword}=")
    items = items_of(given, keyword)
    if are_booleans(items):
        mask = np.array(by_state(model, given, keyword) if is_labelled(given) else items, bool)
        require_one_for_each_state(model, len(mask), keyword)
        return mask
    if isinstance(given, Mapping):
        raise InputError(f"a dict in {keyword}= must hold True or False by state")
    mask = _core.states_named(model._core, items, keyword)
    if len(items) == model.state_count > 2 and all(item in (0, 1) for item in items):
        raise InputError(f"{keyword}= has a 0 or a 1 for each state: give a mask as booleans")
    return mask


def start_distribution(model: Model, given: Any) -> dict[int, Any]:
    """Probabilities by state. A set of states gets equal ones."""
    given = list(given) if isinstance(given, Iterator) else given
    items = items_of(given, "start")
    has_shares = is_labelled(given) or (
        is_collection(given) and not all(isinstance(item, str | Integral) for item in items)
    )
    if has_shares and len(items) > 0 and not are_booleans(items):
        shares = by_state(model, given, "start")
        require_one_for_each_state(model, len(shares), "start")
        return {state: share for state, share in enumerate(shares) if share}
    states = np.flatnonzero(mask_of(model, given, "start")).tolist()
    if not states:
        raise InputError("start= names no state")
    return dict.fromkeys(states, Fraction(1, len(states)))


def require_one_for_each_state(model: Model, count: int, keyword: str) -> None:
    if count != model.state_count:
        raise InputError(
            f"the model has {model.state_count} states, and {keyword}= has {count} entries: "
            "a mask or probabilities need one for each state"
        )


def is_labelled(given: Any) -> bool:
    return isinstance(given, Mapping) or is_pandas(given, 1)


def is_collection(given: Any) -> bool:
    return isinstance(given, Iterable) and not isinstance(given, str | bytes)


def are_booleans(items: Any) -> bool:
    if getattr(items, "dtype", None) == np.bool_:
        return len(items) > 0
    return len(items) > 0 and all(isinstance(item, bool | np.bool_) for item in items)


def items_of(given: Any, keyword: str) -> Any:
    items: Any
    if hasattr(given, "__array__") and is_collection(given):
        items = as_numpy(given)
        if items.ndim != 1:
            raise InputError(
                f"an array of states must have one dimension, not the shape {items.shape}"
            )
        if items.dtype != object:
            return items
    elif isinstance(given, Mapping):
        items = list(given.values())
    else:
        items = list(given) if is_collection(given) else [given]
    if any(map(is_missing, items)):
        raise InputError(f"{keyword}= has a missing entry, NaN or NA")
    return items
