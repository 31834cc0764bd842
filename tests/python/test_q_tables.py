"""Q-values in the forms that learners hold them."""

from collections import defaultdict

import numpy as np
import pandas as pd
import pytest

from exactmdp import InputError, Model, judge, solve

# The actions are 0 and 2, and state 1 lacks the first.
MODEL = Model.from_pairs([1, 0, 3], [[1, 0], [0, 1], [0, 1]], [0, 0, 1], [0, 2, 2], 0.5)


def forms(q):
    """The right table if q, the value of action 2 in state 0, is 3."""
    return [
        np.array([[2.5, 9, q], [9, 9, 6]], np.float32),
        [[2.5, q], [6]],
        np.array([[2.5, q], [9, 6]]),
        [{2: q, 0: 2.5}, {2: 6}],
        {1: [np.nan, np.nan, 6], 0: [2.5, np.nan, q]},
        {(0, 0): 2.5, (0, 2): q, (1, 2): 6, (1, 0): 0},
        pd.DataFrame({2: [6, q], 0: [np.nan, 2.5]}, index=[1, 0]),
        pd.DataFrame({"state": [0, 0, 1], "action": [0, 2, 2], "q": [2.5, q, 6]}),
    ]


@pytest.mark.parametrize(("right", "wrong"), list(zip(forms(3), forms(2), strict=True)))
def test_each_form_is_read_by_pythons_action_numbers(right, wrong):
    assert judge(MODEL, q_values=right)
    verdict = judge(MODEL, q_values=wrong)
    assert not verdict
    found = verdict.q_values
    assert (found.worst_state, found.worst_action, found.error) == (0, 2, 1)
    assert verdict.greedy_policy.error == 1


def test_named_actions_keep_their_numbers(tmp_path):
    rows = "a,x,b,1,1\nb,z,b,1,2\na,y,b,1,3\nb,y,b,1,4\n"
    (tmp_path / "m.csv").write_text("state,action,next_state,probability,reward\n" + rows)
    model = Model.load(tmp_path / "m.csv", discount=0)
    paid = {"x": [1, np.nan], "y": [3, 4], "z": [np.nan, 2]}
    table = np.array([paid[name] for name in model.action_names.values()]).T
    np.testing.assert_array_equal(solve(model, q_values=True).q_values_array, table)
    verdict = judge(model, q_values=table)
    assert verdict
    assert any("not judged" in note for note in verdict.notes)
    verdict = judge(model, q_values=[[1, 3], [4, 2]])
    assert verdict and 'the actions in the order "x", "y", "z"' in str(verdict)


def test_a_defaultdict_is_not_changed_and_lends_no_default():
    table = defaultdict(lambda: np.array([2.5, 0, 3]), {1: defaultdict(float, {2: 6})})
    assert judge(MODEL, q_values=table, start=1, states="reachable")
    with pytest.raises(InputError, match="no Q-value for state"):
        judge(MODEL, q_values=table)
    assert table == {1: {2: 6}}


@pytest.mark.parametrize("table", [[[2.5], [6]], [3, 6], [{0: 2.5, 2: 3, 7: 0}, {2: 6}]])
def test_a_table_that_does_not_fit_is_refused(table):
    with pytest.raises(InputError):
        judge(MODEL, q_values=table)


def test_rows_in_a_file_have_the_order_of_the_models_actions(tmp_path):
    rewards, transitions = [[-np.inf, 1], [2, 5]], [[[1, 0], [1, 0]], [[0, 1], [0, 1]]]
    model = Model.from_quantecon(rewards, transitions, 0, action_names=["rest", "work"])
    rows = [[0, 1], [2, 5]]
    (path := tmp_path / "answer.json").write_text(f'{{"q_values": {rows}}}')
    assert judge(model, q_values=rows).passed
    verdict = judge(model, path)
    assert verdict.passed and 'in the order "rest", "work"' in str(verdict)


def test_integer_names_with_leading_zeros_stand_in_numeric_order(tmp_path):
    lines = ["state,action,next,probability,reward", "0,01,0,1,2", "0,00,0,1,1"]
    (table := tmp_path / "model.csv").write_text("\n".join(lines))
    model = Model.load(table, discount=0)
    for row, is_right in (([1, 2], True), ([2, 1], False)):
        (path := tmp_path / "answer.json").write_text(f'{{"q_values": [{row}]}}')
        assert judge(model, path).passed == judge(model, q_values=[row]).passed == is_right
