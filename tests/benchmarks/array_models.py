"""Models as people build them with NumPy, as the arguments of QuantEcon's `DiscreteDP`."""

from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse
import scipy.stats


class Pairs(NamedTuple):
    rewards: Any
    transitions: Any
    discount: float
    states: Any
    actions: Any


def uniform_pairs(rewards: Any, successors: Any, chances: Any, discount: float) -> Pairs:
    """From rewards of shape (S, A), and successors and chances that broadcast to (S, A, K)."""
    n, m = rewards.shape
    width = successors.shape[2]
    rows = scipy.sparse.csr_matrix(
        (
            np.broadcast_to(chances, successors.shape).flatten(),
            successors.flatten(),
            np.arange(n * m + 1) * width,
        ),
        shape=(n * m, n),
    )
    rows.sum_duplicates()
    rows.eliminate_zeros()
    return Pairs(
        rewards.ravel(), rows, discount, np.repeat(np.arange(n), m), np.tile(np.arange(m), n)
    )


def random_floats(n: int = 1_000_000, seed: int = 1) -> Pairs:
    """4 actions with 5 random successors each. No two probabilities are alike."""
    rng = np.random.default_rng(seed)
    weights = rng.random((n, 4, 5))
    return uniform_pairs(
        rng.random((n, 4)),
        rng.integers(0, n, (n, 4, 5)),
        weights / weights.sum(2, keepdims=True),
        0.99,
    )


def savings(assets: int = 150, incomes: int = 25, persistence: float = 0.9) -> Pairs:
    """Optimal saving, with log income on a Tauchen grid. Many actions share few distinct rows."""
    spread = 0.1 / np.sqrt(1 - persistence**2)
    levels = np.linspace(-3 * spread, 3 * spread, incomes)
    edges = np.r_[-np.inf, (levels[1:] + levels[:-1]) / 2, np.inf]
    income_rows = np.diff(scipy.stats.norm.cdf(edges, persistence * levels[:, None], 0.1))
    wealth = np.linspace(0, 10, assets)
    spent = 1.03 * wealth[:, None, None] + np.exp(levels)[None, :, None] - wealth
    now, income, kept = np.nonzero(spent > 0)
    rows = scipy.sparse.csr_matrix(
        (
            income_rows[income].ravel(),
            (kept[:, None] * incomes + np.arange(incomes)).ravel(),
            np.arange(len(now) + 1) * incomes,
        ),
        shape=(len(now), assets * incomes),
    )
    return Pairs(-1 / spent[now, income, kept], rows, 0.96, now * incomes + income, kept)


def inventory(capacity: int = 300, mean_demand: float = 40) -> Pairs:
    """Ordering stock under Poisson demand. Rows are long, and miss 1 by the error of a long sum."""
    demand = np.arange(capacity + 1)
    chance = scipy.stats.poisson.pmf(demand, mean_demand)
    left = np.zeros((capacity + 1, capacity + 1))
    for stock in demand:
        np.add.at(left[stock], np.maximum(stock - demand, 0), chance)
    left[:, 0] += scipy.stats.poisson.sf(capacity, mean_demand)
    held, ordered = np.nonzero(demand[:, None] + demand <= capacity)
    total = held + ordered
    sales = np.minimum(demand[:, None], demand) @ chance
    rewards = 4 * sales[total] - 2 * ordered - 10 * (ordered > 0) - 0.1 * total
    return Pairs(rewards, scipy.sparse.csr_matrix(left[total]), 0.98, held, ordered)


def from_folder(folder: Path) -> Pairs:
    """The tidy model whose table exactmdp_bench wrote."""
    numbers = np.fromfile(folder / "numbers", np.float64)
    entries = np.fromfile(folder / "entries", np.int32).reshape(-1, 2)
    first_entry = np.fromfile(folder / "first_entry", np.int32)
    first_choice = np.fromfile(folder / "first_choice", np.int32)
    rewards = numbers[np.fromfile(folder / "rewards", np.int32)]
    count = len(first_choice) - 1
    states = np.repeat(np.arange(count), np.diff(first_choice))
    actions = np.arange(len(rewards)) - first_choice[states]
    rows = (numbers[entries[:, 1]], entries[:, 0].copy(), first_entry)
    transitions = scipy.sparse.csr_matrix(rows, shape=(len(rewards), count))
    discount = float(np.fromfile(folder / "discount", np.float64)[0])
    return Pairs(rewards, transitions, discount, states, actions)
