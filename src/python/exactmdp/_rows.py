"""Rows of state-action pairs, as the core's model."""

from typing import NamedTuple

import numpy as np

from . import _core
from ._arrays import Number, core_indices, core_numbers
from ._readers import PairRows


class RowOptions(NamedTuple):
    """What to do with rows of probabilities that do not sum to 1."""

    strict: bool
    normalize: bool
    drop_zero_rows: bool


class Recipe(NamedTuple):
    """All that it takes to build a model."""

    pairs: PairRows
    discount: Number
    objective: str
    options: RowOptions

    def build(self) -> _core.Model:
        pairs, rows = self.pairs, self.pairs.transitions
        are_floats = object not in (rows.entries.dtype, pairs.rewards.dtype)
        is_narrow = are_floats and rows.columns.dtype == np.int32
        return _core.model_from_rows(
            rows.shape[1],
            core_indices(pairs.states),
            core_indices(pairs.actions),
            core_indices(rows.starts),
            np.require(rows.columns, np.int32 if is_narrow else np.int64, ["C", "A"]),
            core_numbers(rows.entries),
            core_numbers(pairs.rewards),
            pairs.rewards_by_entry,
            self.discount,
            self.objective,
            self.options,
        )
