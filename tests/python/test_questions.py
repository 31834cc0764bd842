"""The keywords of solve, evaluate, verify and judge."""

import json
import os
import subprocess
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest

from exactmdp import InputError, Model, evaluate, judge, solve, verify

HALF = Fraction(1, 2)
# State 0 stays for 1, or moves on for 0. State 1 stays for 3.
LADDER = Model.from_pairs([1, 0, 3], [[1, 0], [0, 1], [0, 1]], [0, 0, 1], [0, 1, 0], 0.5)
# From state 0, the episode ends in state 2 at once with probability 1/4, or goes by way of state 1.
TABLE = {
    0: {0: [(0.25, 2, -1, True), (0.75, 3, -1, True)], 1: [(1.0, 1, -1, False)]},
    1: {0: [(1.0, 2, -1, True)], 1: [(1.0, None, -1, True)]},
    2: {0: [(1.0, 0, 0, False)], 1: [(1.0, 0, 5, True)]},
    3: {0: [(1.0, 3, 0, True)], 1: [(1.0, 3, 0, True)]},
}
DRN = """@type: MDP
@parameters

@reward_models
time fuel
@nr_states
2
@nr_choices
2
@model
state 0 [0, 0] init
\taction go [1, 5]
\t\t0 : 0.5
\t\t1 : 0.5
state 1 [0, 0] done
\taction stay [0, 0]
\t\t1 : 1
"""


@pytest.fixture
def drn(tmp_path):
    (tmp_path / "m.drn").write_text(DRN)
    return tmp_path / "m.drn"


def test_the_average_has_gains_and_a_bias():
    solution = solve(LADDER, criterion="average")
    assert (solution.values, solution.bias, solution.policy) == ([3, 3], [-3, 0], [1, 0])
    assert solve(LADDER).bias is None
    assert evaluate(LADDER, [0, 0], criterion="average") == [1, 3]
    assert judge(LADDER, 3.0, criterion="average")
    assert not judge(LADDER, np.float32(2.5), criterion="average")
    with pytest.raises(InputError, match='only under criterion="average"'):
        judge(LADDER, 3.0)


def test_a_horizon_has_a_policy_for_each_step():
    asked = {"horizon": 2, "discount": 1}
    solution = solve(LADDER, **asked)
    assert (solution.values, solution.policies) == ([3, 6], [[1, 0], [0, 0]])
    assert judge(LADDER, policies=solution.policies_array, **asked)
    assert not judge(LADDER, policies=solution.policies[::-1], **asked)
    assert evaluate(LADDER, policies=[[0, 0], [1, 0]], **asked) == [1, 6]
    assert solve(LADDER, horizon=1, final_values={1: 0.2, 0: 10}).values == [6, Fraction(31, 10)]


def test_q_values_and_bounds_are_given_when_asked_for():
    solution = solve(LADDER, q_values=True)
    assert solution.q_values == [{0: Fraction(5, 2), 1: 3}, {0: 6}]
    np.testing.assert_array_equal(solution.q_values_array, [[2.5, 3], [6, np.nan]])
    assert solve(LADDER).q_values is None
    assert evaluate(LADDER, [0, 0], q_values=True).q_values == [{0: 2, 1: 3}, {0: 6}]
    rough = evaluate(LADDER, [0, 0], discount=0.7, tolerance=1e-3)
    assert abs(rough.values[0] - Fraction(10, 3)) <= rough.error_bound <= Fraction(1, 1000)


def test_verify_holds_a_solution_against_the_question():
    solution = solve(LADDER)
    assert verify(LADDER, solution)
    for other in {"objective": "min"}, {"discount": 0.9}, {"criterion": "average"}, {"horizon": 2}:
        assert not verify(LADDER, solution, **other)
        assert verify(LADDER, solve(LADDER, **other), **other)
    rough = solve(LADDER, 0.1, discount=0.3)
    assert verify(LADDER, rough, discount=0.3, tolerance=0.1)
    assert not verify(LADDER, rough, discount=0.3, tolerance=rough.error_bound / 2)
    renamed = Model.from_pairs([1, 0, 3], [[1, 0], [0, 1], [0, 1]], [0, 0, 1], [0, 2, 0], 0.5)
    assert "not the model's" in verify(renamed, solution).rejection


def test_verify_reads_the_programs_solution(drn, tmp_path):
    command = [os.environ["EXACTMDP"], "solve", drn, "--target", "done", "--json"]
    saved = tmp_path / "solution.json"
    saved.write_bytes(subprocess.run(command, check=True, capture_output=True).stdout)
    assert verify(Model.load(drn), saved, target="done")
    assert not verify(Model.load(drn), saved, target="done", reward="time")
    assert not verify(LADDER, saved)


@pytest.mark.parametrize("target", [2, "2", [2], {2}, np.array([2]), np.arange(4) == 2, {2: True}])
def test_an_episode_that_ends_in_the_target_has_reached_it(target):
    model = Model.from_gymnasium(TABLE, 0.9)
    solution = solve(model, target=target)
    assert (solution.values, solution.policy[:3]) == ([1, 1, 1, 0], [1, 0, None])
    assert solve(model, target=target, avoid=1).values[0] == Fraction(1, 4)
    assert solve(model, target=target, horizon=1).values[0] == Fraction(1, 4)
    assert solve(model).values[1] == -1


@pytest.mark.parametrize(
    ("start", "regret"),
    [
        (0, 1),
        ("1", 0),
        ([0, 1], HALF),
        ([True, False], 1),
        ([0.5, 0.5], HALF),
        ({0: "1/2", 1: HALF}, HALF),
    ],
)
def test_the_regret_is_the_loss_from_the_start(start, regret):
    assert judge(LADDER, policy=[0, 0], start=start).policy.regret == regret


def test_an_answer_may_leave_out_what_is_not_judged():
    verdict = judge(LADDER, {1: 6}, [None, 0], start=1, states="reachable")
    assert verdict
    np.testing.assert_array_equal(verdict.values.errors, [np.nan, 0])
    np.testing.assert_array_equal(judge(LADDER, policy=[0, 0]).policy.errors, [1, 0])
    with pytest.raises(InputError):
        judge(LADDER, {1: 6}, start=0, states="start")


def test_an_environment_gives_its_starts_and_its_time_limit():
    shares = np.array([1, 1, 0, 1]) / 3
    inner = SimpleNamespace(P=TABLE, initial_state_distrib=shares)
    model = Model.from_gymnasium(inner, 1)
    assert (model.starts, model.time_limit) == (dict.fromkeys([0, 1, 3], Fraction(1, 3)), None)
    assert judge(model, policy=[0, 0, 0, 0], target=2).policy.regret == Fraction(1, 4)
    limited = SimpleNamespace(env=inner, unwrapped=inner, _max_episode_steps=7)
    assert "time_limit=7" in repr(Model.from_gymnasium(limited, 1))
    inner.spec, inner.initial_state_distrib = SimpleNamespace(max_episode_steps=9), shares * 2
    with pytest.warns(UserWarning, match="initial_state_distrib"):
        model = Model.from_gymnasium(inner, 1)
    assert (model.starts, model.time_limit) == ({}, 9)


def test_a_file_needs_only_what_the_question_needs(drn):
    model, timed = Model.load(drn), Model.load(drn, reward="time")
    drn.unlink()
    assert (model.labels, model.starts) == ({"done": [1], "init": [0]}, {0: 1})
    assert solve(model, target="done").values == [1, 1]
    assert solve(model, target="done", reward="fuel").values == [10, 0]
    assert solve(timed, target="done").values == [2, 0]
    assert solve(timed, horizon=2).values == [Fraction(3, 2), 0]
    assert solve(timed, criterion="average").bias == [2, 0]
    for needs_discount in solve, Model.to_json, Model.to_pairs, lambda model: model.discount:
        with pytest.raises(InputError, match=r"no discount: give one, such as discount=0\.99"):
            needs_discount(timed)
    for needs_reward in Model.to_gymnasium, lambda model: solve(model, horizon=2):
        with pytest.raises(InputError, match="choose a reward with reward="):
            needs_reward(model)


def test_a_file_without_rewards_has_none_to_choose(tmp_path):
    (tmp_path / "m.tra").write_text("2 2\n0 1 1\n1 1 1\n")
    with pytest.warns(UserWarning):
        model = Model.load(tmp_path / "m.tra")
    with pytest.raises(InputError, match="the model has none"):
        solve(model, target=1, reward="reward")


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"criterion": "average", "horizon": 3}, 'criterion="average" .* no horizon='),
        ({"target": 1, "discount": 0.5}, "no discount="),
        ({"avoid": 1}, "target="),
        ({"horizon": 2.5}, "whole number"),
        ({"final_values": [0] * 4}, "final_values= are paid when a horizon="),
        ({"target": "goal"}, "no label or state"),
        ({"target": -1}, "no state -1"),
        ({"target": [0, 0, 1, 0]}, "booleans"),
        ({"target": [True]}, "one for each state"),
        ({"start": [0.5, 0.1, 0, 0]}, "the start"),
        ({"reward": "time"}, "no reward"),
    ],
)
def test_a_senseless_question_is_refused_in_pythons_words(keywords, message):
    with pytest.raises(InputError, match=message):
        solve(Model.from_gymnasium(TABLE, 0.9), **keywords)


def test_a_loaded_gymnasium_table_never_misses_a_target_silently(tmp_path):
    (tmp_path / "m.json").write_text(json.dumps(TABLE))
    with pytest.raises(InputError, match="from_gymnasium"):
        solve(Model.load(tmp_path / "m.json", format="gym"), target=2)


def test_a_number_that_may_be_a_name_or_a_position_is_refused(tmp_path):
    rows = "state,action,next_state,probability,reward\n1,a,2,1,0\n2,a,2,1,0\n"
    (tmp_path / "m.csv").write_text(rows)
    model = Model.load(tmp_path / "m.csv")
    assert solve(model, target="1").values == [1, 0]
    assert solve(model, target=2).values == [1, 1]
    with pytest.raises(InputError, match="name or its position"):
        solve(model, target=1)


def test_a_misspelt_keyword_is_refused():
    with pytest.raises(TypeError, match="horizont"):
        solve(LADDER, horizont=3)


def test_a_float32_discount_is_also_read_as_a_solver_holds_it():
    discount = np.float32(0.999)
    held = 1 / (1 - float(discount))
    assert judge(Model.from_quantecon([[1]], [[[1]]], discount), [held]).reading == "as-held"
    assert not judge(Model.from_quantecon([[1]], [[[1]]], 0.999), [held])


def test_a_float32_among_other_numbers_is_too():
    reward = np.float32(1000.1)
    model = Model.from_quantecon([[reward, 0.1]], [[[1], [1]]], 0)
    assert solve(model).values == [Fraction(10001, 10)]
    assert judge(model, [float(reward)]).reading == "as-held"
