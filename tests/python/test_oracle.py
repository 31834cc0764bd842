import math
import os
import signal
import threading
import tomllib
from fractions import Fraction
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse as sp

import exactmdp
from exactmdp import InputError, LimitError, Model, evaluate, judge, problems, solve
from exactmdp.testing import assert_optimal

# Staying in state 0 pays 1, and leaving leads to a state that pays 2 either way.
MODEL = Model.from_mdptoolbox([[[1, 0], [0, 1]], [[0, 1], [0, 1]]], [[1, 0], [2, 2]], 0.9)


def random_model(size):
    random = np.random.default_rng(1)
    rows = np.repeat(np.arange(2 * size), 4)
    entries = np.tile([0.1, 0.2, 0.3, 0.4], 2 * size), (rows, random.integers(size, size=len(rows)))
    states, actions = np.divmod(np.arange(2 * size), 2)
    transitions = sp.coo_matrix(entries, (2 * size, size))
    return Model.from_pairs(
        random.integers(1000, size=2 * size), transitions, states, actions, 0.99
    )


def test_the_version_is_the_one_in_the_package_description():
    description = Path(__file__).parents[2] / "pyproject.toml"
    assert exactmdp.__version__ == tomllib.loads(description.read_text())["project"]["version"]


def test_an_exact_solution_has_fractions_and_read_only_arrays():
    solution = solve(MODEL)
    assert solution.exact and solution.error_bound == solution.policy_loss_bound == 0
    assert solution.values == [18, 20] and isinstance(solution.values[0], Fraction)
    assert solution.greedy_actions == [[1], [0, 1]]
    assert solution.policy_array.tolist() == solution.policy and solution.policy[0] == 1
    with pytest.raises(ValueError, match="read-only"):
        solution.values_array[0] = 0


def test_a_bounded_solution_keeps_its_bounds():
    model = random_model(30)
    right, near = solve(model).values, solve(model, tolerance=1e-9)
    assert not near.exact and near.greedy_actions is None
    error = max(abs(a - b) for a, b in zip(right, near.values, strict=True))
    assert 0 < error <= near.error_bound <= Fraction("1e-9")
    assert near.values_array.tolist() == [float(value) for value in near.values]
    with pytest.raises(InputError, match="tolerance"):
        solve(model, tolerance=0)


def test_infinite_values_are_floats():
    model = Model.from_mdptoolbox([np.eye(3)], [1, -1, 0], 1)
    assert solve(model).values == solve(model).values_array.tolist() == [math.inf, -math.inf, 0]
    assert judge(model, np.array([math.inf, -math.inf, 0]))


def test_a_file_keeps_its_names_and_terminal_states(tmp_path):
    (tmp_path / "in.json").write_text(
        """{"states": ["end", "a"], "terminal": ["end"], "transitions": [
        {"state": "a", "action": "wait", "next": "a", "probability": 1, "reward": -1},
        {"state": "a", "action": "go", "next": "end", "probability": 1, "reward": "-1/3"}]}"""
    )
    model = Model.load(tmp_path / "in.json", discount=0.5)
    assert (model.state_names, model.action_names) == (["end", "a"], {0: "wait", 1: "go"})
    assert (solve(model).policy, solve(model).greedy_actions) == ([None, 1], [[], [1]])
    assert model.terminal_states == [0]
    assert judge(model, {"a": "-1/3", "end": 0}, {"a": "go"}, tolerance=0)
    assert solve(Model.from_mdptoolbox(*model.to_mdptoolbox())).policy[1] == 1
    model.save(tmp_path / "out.json")
    assert Model.load(tmp_path / "out.json") == model


@pytest.mark.parametrize(
    ("policy", "first_value"),
    [
        ([0, 0], 10),
        (np.array([1.0, 0.0]), 18),
        (np.array([1, 0], dtype=np.float32), 18),
        ({1: 0, 0: 1}, 18),
        (np.full((2, 2), 0.5), Fraction(190, 11)),
        (np.array([[1 / 3, 2 / 3], [0, 1]]), Fraction(370, 21)),
        ([{0: Fraction(1, 3), 1: Fraction(2, 3)}, 0], Fraction(370, 21)),
    ],
)
def test_every_form_of_policy_is_evaluated(policy, first_value):
    assert evaluate(MODEL, policy) == [first_value, 20]


def test_values_and_policy_are_judged_apart():
    verdict = judge(MODEL, values=[18.000001, 20], policy=[0, 0])
    assert not verdict and verdict.values and not verdict.policy
    assert (verdict.policy.worst_state, verdict.policy.error, verdict.policy.given) == (0, 8, 10)
    assert not judge(MODEL, [18.0000011, 20])
    assert judge(MODEL, [18.00001, 20], relative=True).policy is None
    assert judge(MODEL, np.array([18.1, 20], dtype=np.float32)).values.error == Fraction(1, 10)
    assert "constant" in judge(MODEL, [19, 21]).values.causes[0]


def test_nan_fails():
    assert math.isnan(judge(MODEL, [math.nan, 20]).values.given)
    assert not judge(MODEL, policy=np.full((2, 2), math.nan))


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ({}, "neither"),
        ({"values": [18]}, "2 states"),
        ({"values": [18, 20, 0]}, "2 states"),
        ({"values": 18}, "one number stands for all values only"),
        ({"values": {18, 20}}, "array"),
        ({"values": {0: 18, 1: 20, 2: 0}}, "no state 2"),
        ({"values": [18, None]}, "state 1"),
        ({"policy": [2, 0]}, "state 0"),
        ({"policy": [-1, 0]}, "state 0"),
        ({"policy": [0.5, 0]}, "state 0"),
        ({"policy": [0, None]}, "no action"),
        ({"policy": [[1], [1]]}, "2 probabilities"),
        ({"policy": [[0.5, 0.6], [1, 0]]}, "sum to 1.1"),
    ],
)
def test_an_answer_that_does_not_fit_is_refused(answer, message):
    with pytest.raises(InputError, match=message):
        judge(MODEL, **answer)


def test_a_solution_is_a_whole_answer():
    assert judge(MODEL, solve(MODEL, q_values=True), tolerance=0).q_values
    assert judge(MODEL, solve(MODEL, horizon=3), horizon=3, tolerance=0).policy
    assert not judge(MODEL, solve(MODEL, discount=0.5))
    with pytest.raises(InputError, match="whole answer"):
        judge(MODEL, solve(MODEL), [1, 0])


def test_claimed_bounds_are_judged():
    close = [Fraction(18) + Fraction(1, 10**7), 20]
    assert judge(MODEL, close, error_bound=1e-7).bounds.passed
    verdict = judge(MODEL, close, error_bound=1e-30)
    assert verdict.values and not verdict.bounds and not verdict
    assert "bounds" in verdict._repr_html_()
    assert judge(MODEL, policy=[0, 0], policy_loss_bound=8, tolerance=10)
    assert not judge(MODEL, policy=[0, 0], policy_loss_bound=7.9, tolerance=10).bounds.passed
    assert judge(MODEL, solve(MODEL, 1e-7)).bounds.passed
    assert not judge(MODEL, solve(MODEL, discount=0.8), tolerance=100).bounds.passed


def test_a_claimed_bound_must_be_a_number():
    assert judge(MODEL, [18, 20]).bounds is None
    for keyword in "error_bound", "policy_loss_bound":
        with pytest.raises(InputError, match=f"{keyword}: NaN is no bound"):
            judge(MODEL, [18, 20], [1, 0], **{keyword: math.nan})


def test_each_call_that_solves_obeys_the_memory_limit():
    model = problems.garnet(500)
    exact = solve(model)
    for call in (
        partial(solve, model),
        partial(evaluate, model, exact.policy),
        partial(judge, model, exact.values, tolerance=0),
    ):
        with pytest.raises(LimitError, match="memory limit of 1 MiB"):
            call(memory_limit=1)
    assert solve(MODEL, memory_limit=1).values == [18, 20]
    with pytest.raises(InputError, match="memory_limit="):
        solve(MODEL, memory_limit=-1)


def test_the_assertion_carries_the_report():
    assert_optimal(MODEL, [18, 20], [1, 0])
    with pytest.raises(AssertionError, match="the right one is 18"):
        assert_optimal(MODEL, [17, 20])


def test_a_long_call_lets_threads_run_and_answers_ctrl_c():
    model = random_model(20_000)  # Its exact solution takes minutes.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            solve(model)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, previous)
