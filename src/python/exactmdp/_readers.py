"""Each named layout, as rows of state-action pairs, and the model that those make."""

import math
import operator
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import issparse

from . import _core
from ._arrays import (
    Array,
    Indices,
    Mask,
    Number,
    SparseRows,
    as_array,
    as_indices,
    as_sparse_rows,
    entries_at,
    joined,
    require_shape,
)
from ._core import InputError
from ._environments import table_of
from ._labels import Axis, as_mapping, dimensions, in_order
from ._public import refuse_keywords

END_OF_EPISODE = -1


class PairRows(NamedTuple):
    """A row of transitions for each state-action pair."""

    states: Indices
    actions: Indices
    transitions: SparseRows
    rewards: Array
    rewards_by_entry: bool = False
    # By the position of an entry that ends the episode: the state that it enters, where known.
    last_states: Mapping[int, int] = {}
    may_forbid: bool = True  # Whether an infinitely bad reward forbids its action.


def build(
    pairs: PairRows,
    discount: Number,
    target: Mask | None = None,
    /,
    objective: str = "max",
    strict: bool = False,
    normalize: bool = False,
    drop_zero_rows: bool = False,
    **unknown: object,
) -> _core.Model:
    """With a target, an episode that ends there has reached it, and nothing after that counts."""
    refuse_keywords(unknown)
    if target is not None:
        columns = pairs.transitions.columns.copy()
        for entry, state in pairs.last_states.items():
            if state < len(target) and target[state]:
                columns[entry] = state
        pairs = pairs._replace(transitions=pairs.transitions._replace(columns=columns))
    if pairs.may_forbid:
        pairs = without_forbidden(pairs, objective)
    return _core.model_from_rows(pairs, discount, objective, strict, normalize, drop_zero_rows)


def read_pairs(rewards: Any, transitions: Any, states: Any, actions: Any) -> PairRows:
    pair = Axis("pairs", numbered=False)
    rewards, states, actions = (in_order(column, pair) for column in (rewards, states, actions))
    rows = as_sparse_rows(in_order(transitions, pair, Axis("states")), "the transitions")
    states, actions = as_indices(states, "the states"), as_indices(actions, "the actions")
    rewards = as_array(rewards, "the rewards")
    for name, column in ("states", states), ("actions", actions), ("rewards", rewards):
        require_shape(f"the {name}", column.shape, rows.shape[:1], "(pairs,)")
    return PairRows(states, actions, rows, rewards)


def without_forbidden(pairs: PairRows, objective: str) -> PairRows:
    """Drops the pairs whose reward is infinitely bad, whatever their rows hold."""
    forbidden = np.asarray(pairs.rewards == (math.inf if objective == "min" else -math.inf))
    if not forbidden.any():
        return pairs
    rows = pairs.transitions
    allowed = ~forbidden
    if pairs.rewards_by_entry:
        allowed = np.ones(rows.shape[0], bool)
        allowed[rows.row_of_each_entry()[forbidden & (rows.entries != 0)]] = False
    lengths = np.diff(rows.starts)
    kept = np.repeat(allowed, lengths)
    starts = np.concatenate(([0], np.cumsum(lengths[allowed])))
    rows = SparseRows(rows.width, starts, rows.columns[kept], rows.entries[kept])
    rewards = pairs.rewards[kept if pairs.rewards_by_entry else allowed]
    states, actions = pairs.states[allowed], pairs.actions[allowed]
    return PairRows(states, actions, rows, rewards, pairs.rewards_by_entry)


def read_quantecon(rewards: Any, transitions: Any) -> PairRows:
    state, action = Axis("states"), Axis("actions")
    rewards = as_array(in_order(rewards, state, action), "the rewards")
    transitions = as_array(in_order(transitions, state, action, state), "the transitions")
    if rewards.ndim != 2:
        raise InputError(f"the rewards have the shape {rewards.shape}, and must have (S, A)")
    size, width = rewards.shape
    require_shape("the transitions", transitions.shape, (size, width, size), "(S, A, S)")
    states, actions = np.divmod(np.arange(size * width), width)
    return read_pairs(rewards.ravel(), transitions.reshape(size * width, size), states, actions)


def holds_matrices(given: Any) -> bool:
    """Whether `in_order` gave a list with an array for each action."""
    return isinstance(given, list) and any(getattr(item, "ndim", 0) > 0 for item in given)


def matrix_for_each_action(given: Any, name: str) -> list[Any]:
    if holds_matrices(given):
        return [item if issparse(item) else as_array(item, name) for item in given]
    if issparse(given) or np.ndim(array := as_array(given, name)) != 3:
        raise InputError(f"{name} must have the shape (A, S, S), or be a list of A matrices")
    return list(array)


def read_mdptoolbox(transitions: Any, rewards: Any) -> PairRows:
    state, action = Axis("states"), Axis("actions")
    transitions = in_order(transitions, action, state, state)
    reward_axes = {1: (state,), 2: (state, action), 3: (action, state, state)}
    rewards = in_order(rewards, *reward_axes.get(dimensions(rewards), ()))
    matrices = matrix_for_each_action(transitions, "the transitions")
    if not matrices:
        raise InputError("there are no actions")
    blocks = [as_sparse_rows(matrix, "the transitions of an action") for matrix in matrices]
    size, width = blocks[0].shape[0], len(blocks)
    for block in blocks:
        require_shape("the transitions of an action", block.shape, (size, size), "(S, S)")
    starts = np.cumsum(np.concatenate([[0], *(np.diff(block.starts) for block in blocks)]))
    columns = np.concatenate([block.columns for block in blocks])
    rows = SparseRows(size, starts, columns, joined([block.entries for block in blocks]))
    actions, states = np.divmod(np.arange(size * width), size)

    if not (holds_matrices(rewards) or issparse(rewards)):
        rewards = as_array(rewards, "the rewards")
    if holds_matrices(rewards) or rewards.ndim == 3:
        return PairRows(states, actions, rows, rewards_of_entries(rewards, blocks), True)
    if rewards.ndim == 1:
        require_shape("the rewards", rewards.shape, (size,), "(S,)")
        rewards = rewards.toarray() if issparse(rewards) else rewards
        return PairRows(states, actions, rows, as_array(rewards[states], "the rewards"))
    require_shape("the rewards", rewards.shape, (size, width), "(S, A)")
    return PairRows(states, actions, rows, entries_at(rewards, states, actions, "the rewards"))


def rewards_of_entries(rewards: Any, blocks: list[SparseRows]) -> Array:
    matrices = matrix_for_each_action(rewards, "the rewards")
    if len(matrices) != len(blocks):
        raise InputError(f"there are {len(blocks)} actions and {len(matrices)} reward matrices")
    parts = []
    for matrix, block in zip(matrices, blocks, strict=True):
        require_shape("the rewards of an action", matrix.shape, block.shape, "(S, S)")
        parts.append(entries_at(matrix, block.row_of_each_entry(), block.columns, "the rewards"))
    return joined(parts)


def gymnasium_index(key: Any) -> int:
    """A state or an action. A table that went through JSON has them as strings."""
    try:
        is_whole_float = isinstance(key, float | np.floating) and float(key).is_integer()
        index = int(key) if isinstance(key, str) or is_whole_float else operator.index(key)
    except (TypeError, ValueError):
        index = -1
    if not 0 <= index < 2**63:
        raise InputError(f"states and actions must be numbered from 0, and one is {key!r}")
    return index


def numbered(container: Any) -> Iterable[tuple[int, Any]]:
    container = as_mapping(container, "the table")
    if isinstance(container, Mapping):
        return ((gymnasium_index(key), item) for key, item in container.items())
    if isinstance(container, list | tuple | np.ndarray):
        return enumerate(container)
    raise InputError(
        "a Gymnasium model is an environment with a table `P`, or that table: "
        f"P[state][action] lists the outcomes, and here stands a {type(container).__name__}"
    )


def fits_float32(number: Any) -> bool:
    """Whether a number means the same as a float32, as 1 and 0.9 do."""
    if isinstance(number, np.float32):
        return True
    is_small = isinstance(number, int | float) and abs(number) < 2**24
    return is_small and float(np.format_float_scientific(np.float32(number))) == number


def as_objects(numbers: list[Any]) -> Array:
    """An array in which each number keeps its meaning, whatever its neighbours are."""
    if len({type(number) for number in numbers} - {int, float, np.float64}) == 0:
        return as_array(numbers, "the numbers")
    # Rows are repaired as float32 only if the whole array is of that type.
    is_single = np.float32 in map(type, numbers) and all(map(fits_float32, numbers))
    return np.fromiter(numbers, dtype=np.float32 if is_single else object, count=len(numbers))


def read_gymnasium(source: Any) -> PairRows:
    table = table_of(source)
    states, actions, starts, probabilities, rewards = [], [], [0], [], []
    successors: list[int] = []
    last_states = {}
    for state, choices in numbered(table):
        for action, outcomes in numbered(choices):
            for _, outcome in numbered(outcomes):
                if not isinstance(outcome, list | tuple | np.ndarray) or len(outcome) != 4:
                    raise InputError(
                        f"state {state}, action {action}: "
                        "an outcome must be (probability, next state, reward, done)"
                    )
                probability, successor, reward, done = outcome
                if done:
                    with suppress(InputError):  # Such an outcome need name no state.
                        last_states[len(successors)] = gymnasium_index(successor)
                successors.append(END_OF_EPISODE if done else gymnasium_index(successor))
                probabilities.append(probability)
                rewards.append(reward)
            states.append(state)
            actions.append(action)
            starts.append(len(successors))
    rows = SparseRows(len(table), np.array(starts), np.array(successors), as_objects(probabilities))
    pairs = np.array(states), np.array(actions), rows, as_objects(rewards)
    return PairRows(*pairs, rewards_by_entry=True, last_states=last_states, may_forbid=False)
