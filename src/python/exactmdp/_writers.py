"""A model in floats, in each named layout."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import scipy.sparse

from ._arrays import Floats, Indices, Mask
from ._core import InputError

GymnasiumTable: TypeAlias = dict[int, dict[int, list[tuple[float, int, float, bool]]]]


class Pairs(NamedTuple):
    """The arguments of QuantEcon's `DiscreteDP` in its state-action pair form."""

    rewards: Floats
    transitions: Any
    discount: float
    states: Indices
    actions: Indices


class QuantEconArrays(NamedTuple):
    """The arguments of QuantEcon's `DiscreteDP` in its product form."""

    rewards: Floats
    transitions: Floats
    discount: float


class ToolboxArrays(NamedTuple):
    """The first arguments of pymdptoolbox's solvers."""

    transitions: Any
    rewards: Floats
    discount: float


@dataclass(frozen=True)
class FloatModel:
    """A model's pairs. A terminal state has one, which stays there and pays 0."""

    pairs: Pairs
    terminal: Mask  # By state, the hidden end included.
    state_count: int  # Without the hidden end.
    action_count: int

    def row_of_each_pair(self) -> Indices:
        """By state and action, or -1. Every action of a terminal state has that state's row."""
        rows = np.full((len(self.terminal), self.action_count), -1)
        rows[self.pairs.states, self.pairs.actions] = np.arange(len(self.pairs.states))
        rows[self.terminal] = rows[self.terminal, :1]
        return rows

    def to_quantecon(self, forbidden: float) -> QuantEconArrays:
        rows = self.row_of_each_pair()
        # A forbidden action borrows a row, so that every row is a distribution.
        borrowed = np.where(rows < 0, rows.max(axis=1, keepdims=True), rows)
        transitions = self.pairs.transitions[borrowed.ravel()].toarray()
        return QuantEconArrays(
            np.where(rows < 0, forbidden, self.pairs.rewards[rows]),
            transitions.reshape(*rows.shape, len(rows)),
            self.pairs.discount,
        )

    def to_mdptoolbox(self, sparse: bool) -> ToolboxArrays:
        rows = self.row_of_each_pair()
        if (rows < 0).any():
            state, action = np.argwhere(rows < 0)[0]
            raise InputError(f"state {state} lacks action {action}, which this layout cannot say")
        matrices = [self.pairs.transitions[column] for column in rows.T]
        return ToolboxArrays(
            matrices if sparse else np.stack([matrix.toarray() for matrix in matrices]),
            self.pairs.rewards[rows],
            self.pairs.discount,
        )

    def to_gymnasium(self, listed: list[tuple[int, int, float, float]]) -> GymnasiumTable:
        """`listed` has the outcomes as an audit poses them, or nothing."""
        states, actions = self.pairs.states.tolist(), self.pairs.actions.tolist()
        if not listed:
            entries = scipy.sparse.coo_matrix(self.pairs.transitions)
            columns = entries.row, entries.col, entries.data, self.pairs.rewards[entries.row]
            listed = list(zip(*(column.tolist() for column in columns), strict=True))
        table: GymnasiumTable = {state: {} for state in range(self.state_count)}
        for pair, successor, probability, reward in listed:
            state = states[pair]
            if not self.terminal[state]:
                shown = successor if successor < self.state_count else state
                outcome = probability, shown, reward, bool(self.terminal[successor])
                table[state].setdefault(actions[pair], []).append(outcome)
        for state, choices in table.items():
            if self.terminal[state]:
                choices.update({a: [(1.0, state, 0.0, True)] for a in range(self.action_count)})
        return table
