"""Dicts and pandas objects are read by label."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import dok_matrix

from exactmdp import InputError, Model, audit, evaluate, judge, solve

P = np.array([[[0.5, 0.5], [0, 1]], [[1, 0], [0.25, 0.75]]])
R = np.array([[1.0, 0], [2, 5]])
MODEL = Model.from_mdptoolbox(P, R, 0.5)
VALUES = solve(MODEL).values_array


def loaded(tmp_path, first, second):
    """Two states that are worth 1 and 2, where `go` is best."""
    path = tmp_path / "model.csv"
    rows = f"{first},go,,1,1\n{first},wait,,1,0\n{second},go,,1,2\n"
    path.write_text("state,action,next,probability,reward\n" + rows, encoding="utf-8")
    return Model.load(path, discount=0.5)


def backwards(matrix, **labels):
    return pd.DataFrame(matrix, **labels).iloc[::-1, ::-1]


def test_a_series_goes_by_its_index():
    assert judge(MODEL, pd.Series(VALUES)[::-1], pd.Series([1, 0], index=[1, 0]))
    assert not judge(MODEL, pd.Series(VALUES, index=[1, 0]))
    with pytest.raises(InputError, match="twice"):
        judge(MODEL, pd.Series(VALUES, index=[0, 0]))


def test_a_series_keeps_its_float32():
    model = Model.from_quantecon([[0.1]], [[[1]]], 0)
    assert judge(model, pd.Series([0.1], dtype=np.float32), tolerance=0)


def test_integer_labels_are_names_where_the_states_are_named_so(tmp_path):
    model = loaded(tmp_path, 1, 2)
    assert judge(model, pd.Series({2: 2, 1: 1})) and not judge(model, {2: 1, 1: 2})
    assert "order" not in str(judge(model, {2: 2, 1: 1}))
    for by_position in {0: 1, 1: 2}, [1, 2]:
        verdict = judge(model, by_position)
        assert verdict and 'in the order "1", "2"' in str(verdict)


def test_integer_labels_that_could_be_either_are_refused(tmp_path):
    path = tmp_path / "model.json"
    path.write_text(json.dumps({**json.loads(MODEL.to_json()), "states": [1, 0]}))
    with pytest.raises(InputError, match="names or their positions"):
        judge(Model.load(path), {0: 1, 1: 2})


def test_a_frame_is_read_as_an_answers_table(tmp_path):
    model = loaded(tmp_path, "us\u00e9", "b")
    frame = pd.DataFrame({"State": ["b", "use\u0301"], "V": [2, 1], "action": ["go", "go"]})
    assert judge(model, frame, frame)
    assert 'were ignored: "action"' in str(judge(model, frame))
    assert judge(model, frame.set_index("State")[["V"]].rename(columns={"V": "mine"}))
    shares = pd.DataFrame({"wait": [0, 0.75], "go": [1, 0.25]}, index=["b", "us\u00e9"])
    assert evaluate(model, shares) == [Fraction(1, 4), 2]
    assert evaluate(model, [shares.iloc[1], "go"]) == [Fraction(1, 4), 2]


def test_a_models_arrays_go_by_their_labels():
    assert Model.from_mdptoolbox([backwards(p) for p in P], backwards(R), 0.5) == MODEL
    assert Model.from_mdptoolbox({1: P[1], 0: dok_matrix(P[0])}, R, 0.5) == MODEL
    assert Model.from_mdptoolbox(P, backwards(R, columns=["0", "1"]), 0.5) == MODEL
    assert Model.from_mdptoolbox(P, {1: {1: 5, 0: 2}, 0: [1, 0]}, 0.5) == MODEL
    from_one = {"index": [1, 2], "columns": ["1", "2"]}
    assert Model.from_mdptoolbox([backwards(p, **from_one) for p in P], R, 0.5) == MODEL
    by_state = Model.from_mdptoolbox(P, [1, 2], 0.5)
    assert Model.from_mdptoolbox(P, pd.Series({1: 2, 0: 1}), 0.5) == by_state
    rows = [backwards(block) for block in P.transpose(1, 0, 2)]
    assert Model.from_quantecon(backwards(R), rows, 0.5) == MODEL


def test_other_labels_are_aligned_or_refused():
    names = {"index": ["x", "y"], "columns": ["x", "y"]}
    transitions = [pd.DataFrame(P[0], **names), backwards(P[1], **names)]
    model = Model.from_mdptoolbox(transitions, pd.DataFrame(R, ["x", "y"])[::-1], 0.5)
    assert model == Model.from_mdptoolbox(P, R, 0.5, state_names=["x", "y"])
    assert model.states == ["x", "y"] and solve(model).values == solve(MODEL).values
    with pytest.raises(InputError, match="the states have the labels"):
        Model.from_mdptoolbox(transitions, pd.DataFrame(R, ["x", "z"]), 0.5)


def test_shuffled_pairs_stay_with_their_rows():
    pairs = pd.DataFrame({"s": [0.0, 0, 1, 1], "a": [0, 1, 0, 1], "r": R.ravel()})[::-1]
    rows = P.transpose(1, 0, 2).reshape(4, 2)
    assert Model.from_pairs(pairs.r, rows[::-1], pairs.s, pairs.a, 0.5) == MODEL
    assert (
        Model.from_pairs(pairs.r, pd.DataFrame(rows), pairs.s.sort_index(), pairs.a, 0.5) == MODEL
    )


def test_a_solvers_dict_has_the_keys_of_an_answer():
    def solver(model, key):
        return {"V": solve(model).values, key: [0] * model.state_count, "sweeps": 3}

    assert audit(lambda model: {"V": solve(model).values, "sweeps": 3}, cases=0)
    for key, kind in ("Sigma", "wrong-answer"), ("polcy", "bad-output"):
        report = audit(lambda model, key=key: solver(model, key), cases=0)
        assert report.counterexample.kind == kind
