import json
import math
import tracemalloc
from decimal import Decimal
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse as sp

from exactmdp import InputError, Model, judge, solve

# A forest that is left to grow or is cut, by action, state and next state.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0], [1, 0, 0], [1, 0, 0]]])
R = np.array([[0, 0], [0, 1], [4, 2]])
FOREST = Model.from_mdptoolbox(P, R, 0.9)
PAIRS = R.ravel(), P.transpose(1, 0, 2).reshape(6, 3), [0, 0, 1, 1, 2, 2], [0, 1, 0, 1, 0, 1]


def as_objects(items):
    array = np.empty(len(items), dtype=object)
    for place, item in enumerate(items):
        array[place] = item
    return array


def test_the_forest_has_its_known_values():
    assert solve(FOREST).values == [Fraction("26.244"), Fraction("29.484"), Fraction("33.484")]


@pytest.mark.parametrize(
    "transitions",
    [
        P.tolist(),
        P.astype(np.float32),
        np.asfortranarray(P),
        tuple(P),
        [sp.csr_matrix(P[0]), sp.coo_array(P[1])],
        [P[0].astype(np.float32), sp.lil_matrix(P[1].astype(int))],
        as_objects([sp.csc_matrix(matrix) for matrix in P]),
        [[[Fraction(str(p)) for p in row] for row in matrix] for matrix in P],
    ],
)
@pytest.mark.parametrize(
    "rewards",
    [
        R.tolist(),
        sp.csr_matrix(R),
        sp.csr_array(R),
        np.repeat(R.T[:, :, None], 3, axis=2),
        [sp.csr_matrix(np.repeat(column[:, None], 3, axis=1)) for column in R.T],
    ],
)
def test_every_toolbox_form_gives_the_same_model(transitions, rewards):
    assert Model.from_mdptoolbox(transitions, rewards, 0.9, strict=True) == FOREST


def test_toolbox_rewards_go_by_state_or_by_transition():
    by_state = Model.from_mdptoolbox(P, [1, 2, 3], 0.9)
    assert by_state.to_mdptoolbox().rewards.tolist() == [[1, 1], [2, 2], [3, 3]]
    by_next = Model.from_mdptoolbox(P, np.broadcast_to([10, 20, 30], (2, 3, 3)), 0.9)
    assert by_next.to_mdptoolbox().rewards.tolist() == [[19, 10], [28, 10], [28, 10]]


def test_strided_and_byte_swapped_arrays_are_read_as_they_are():
    strided = [np.repeat(part, 2, axis=0)[::2] for part in (R.ravel() * 1.0, *PAIRS[1:])]
    assert Model.from_pairs(*strided, 0.9) == FOREST
    assert Model.from_mdptoolbox(P.astype(">f8"), R.astype(">i4"), 0.9) == FOREST


def test_the_layouts_agree_and_convert_back():
    assert Model.from_pairs(*PAIRS, 0.9) == FOREST
    assert Model.from_quantecon(R, P.transpose(1, 0, 2), "9/10") == FOREST
    order = [4, 1, 5, 0, 3, 2]
    assert Model.from_pairs(*(np.array(part)[order] for part in PAIRS), Decimal("0.9")) == FOREST

    assert Model.from_mdptoolbox(*FOREST.to_mdptoolbox()) == FOREST
    assert Model.from_mdptoolbox(*FOREST.to_mdptoolbox(sparse=True)) == FOREST
    assert Model.from_quantecon(*FOREST.to_quantecon()) == FOREST
    assert Model.from_pairs(**FOREST.to_pairs()._asdict()) == FOREST
    assert Model.from_gymnasium(FOREST.to_gymnasium(), 0.9) == FOREST


@pytest.mark.parametrize(("objective", "forbidden"), [("max", -math.inf), ("min", math.inf)])
def test_a_forbidden_action_is_left_out_whatever_its_row(objective, forbidden):
    rewards = [[forbidden, 1], [2, forbidden]]
    transitions = [[[math.nan, 0], [0, 1]], [[0, 1], [0, 0]]]
    model = Model.from_quantecon(rewards, transitions, 0.5, objective=objective)
    assert (solve(model).values, solve(model).policy) == ([3, 4], [1, 0])
    assert model.to_quantecon().rewards.tolist() == rewards
    assert (model.to_quantecon().transitions.sum(axis=2) == 1).all()
    with pytest.raises(InputError, match="state 0 lacks action 0"):
        model.to_mdptoolbox()


def test_done_ends_the_episode_whatever_follows():
    third = 1 / 3
    table = {
        0: {0: [(third, 1, 3, True), (0.33333333333333337, 0, 0, False), (third, 0, 0, False)]},
        1: {0: [(1.0, np.int64(1), np.float32(0.1), False)]},
    }
    model = Model.from_gymnasium(SimpleNamespace(unwrapped=SimpleNamespace(P=table)), 0.5)
    assert solve(model).values == [Fraction(3, 2), Fraction(1, 5)]
    assert model.adjusted_rows == 1 and 0 < model.largest_adjustment < 1e-16

    with_end = Model.from_quantecon(*model.to_quantecon())
    assert judge(model, solve(with_end).values, solve(with_end).policy)
    through_json = json.loads(json.dumps(model.to_gymnasium()))
    assert solve(Model.from_gymnasium(through_json, 0.5)).values == solve(model).values


def test_numbers_keep_their_meaning():
    def value(reward):
        return solve(Model.from_pairs([reward, 0.5], [[1], [1]], [0, 0], [0, 1], 0)).values[0]

    for reward in 2**53 + 1, 2**63 + 1, 10**5000 + 1, Fraction(7, 3):
        assert value(reward) == reward
    assert value("7/3") == Fraction(7, 3)
    assert value(1.1) == Fraction(11, 10)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_normalised_random_rows_are_repaired_unless_strict(dtype):
    rows = np.random.default_rng(1).random((1, 20, 20)).astype(dtype)
    rows /= rows.sum(axis=2, keepdims=True)
    model = Model.from_mdptoolbox(rows, np.ones(20), 0.5)
    assert model.adjusted_rows > 0 and solve(model).values == [2] * 20
    with pytest.raises(InputError, match="strict"):
        Model.from_mdptoolbox(rows, np.ones(20), 0.5, strict=True)


def test_sparse_input_stays_sparse():
    size = 50_000
    stay = sp.identity(size, format="csr")
    tracemalloc.start()
    model = Model.from_mdptoolbox([stay, stay], [stay, 2 * stay], 0.5)
    again = Model.from_pairs(**model.to_pairs()._asdict())
    assert sp.issparse(again.to_mdptoolbox(sparse=True).transitions[1])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1000 * size
    assert solve(again, tolerance=1e-6).values_array == pytest.approx(4, abs=1e-6)


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (
            lambda: Model.from_pairs([1, 2], [[1], [1]], [0, 0], [3, 3], 0.9),
            "3: the pair is listed",
        ),
        (lambda: Model.from_pairs([1], [[0, 1]], [1], [0], 0.9), "state 0 has no action"),
        (lambda: Model.from_pairs([1], [[0, 1]], [0], [0], 0.9), "state 1 has no action"),
        (lambda: Model.from_pairs([1], [[1]], [1], [0], 0.9), "no state 1"),
        (lambda: Model.from_pairs([1], [[1]], [0], [-1], 0.9), "negative"),
        (lambda: Model.from_pairs([1], [[1]], [0.5], [0], 0.9), "integers"),
        (lambda: Model.from_pairs([1, 2], [[1]], [0], [0], 0.9), "rewards have the shape"),
        (lambda: Model.from_pairs([math.nan], [[1]], [0], [0], 0.9), "rewards: nan"),
        (lambda: Model.from_pairs([math.inf], [[1]], [0], [0], 0.9), "rewards: inf"),
        (lambda: Model.from_pairs([1], [[0.9]], [0], [0], 0.9), "action 0: .* sum to 0.9"),
        (lambda: Model.from_pairs([1], [[0]], [0], [0], 0.9), "sum to 0"),
        (lambda: Model.from_pairs([1], [[1]], [0], [0], 1.5), "discount"),
        (lambda: Model.from_pairs([1], [[1]], [0], [0], None), "discount"),
        (lambda: Model.from_pairs([1], [[1]], [0], [0], 0.9, objective="best"), "objective"),
        (lambda: Model.from_quantecon(R, P, 0.9), r"\(S, A, S\) = \(3, 2, 3\)"),
        (lambda: Model.from_mdptoolbox(P.transpose(1, 0, 2), R, 0.9), r"\(S, S\)"),
        (lambda: Model.from_mdptoolbox(P, R.T, 0.9), r"\(S, A\) = \(3, 2\)"),
        (lambda: Model.from_mdptoolbox(P, list(R.T), 0.9), r"\(S, S\)"),
        (lambda: Model.from_mdptoolbox(P[0], R, 0.9), r"\(A, S, S\)"),
        (lambda: Model.from_mdptoolbox(P * [-1, 1, 1], R, 0.9), "negative"),
        (lambda: Model.from_gymnasium(object(), 0.9), "table `P`"),
        (lambda: Model.from_gymnasium(type("Cards", (), {"step": 0})(), 0.9), "Cards has no table"),
        (lambda: Model.from_gymnasium({0: {0: [(1, 0, 0)]}}, 0.9), "an outcome must be"),
        (lambda: Model.from_gymnasium({0: {0: [(1, -1, 0, False)]}}, 0.9), "numbered from 0"),
        (lambda: Model.from_gymnasium({}, 0.9), "no states"),
    ],
)
def test_bad_input_is_refused_with_its_cause(build, message):
    with pytest.raises(InputError, match=message):
        build()


@pytest.mark.parametrize("floats", [np.float32, np.float64])
def test_floats_mean_the_same_beside_fractions(floats):
    """The rows repeat, so that they are stored once, and need a repair."""
    rows = np.tile(np.array([[1 / 3] * 3, [0.1, 0.2, 0.7]], floats), (300, 1))
    pairs, rewards = np.divmod(np.arange(600), 200), np.arange(600) / 4
    plain = Model.from_pairs(rewards, rows, *pairs, 0.9)
    fractions = [Fraction(pair, 4) for pair in range(600)]
    assert Model.from_pairs(fractions, rows, *pairs, 0.9) == plain
    exact_rows = [[Fraction(1, 3)] * 3, ["0.1", "0.2", "0.7"]] * 300
    assert Model.from_pairs(rewards, exact_rows, *pairs, 0.9) == plain
