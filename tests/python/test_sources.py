"""What environments and files say beside their numbers."""

import math

import numpy as np
import pytest

from exactmdp import InputError, Model, solve

TABLE = {0: {0: [(1.0, 0, 3, False)]}}


def stand_in(name, *bases, module="gymnasium.wrappers.common", methods=("step",)):
    return type(name, bases, {"__module__": module, **dict.fromkeys(methods, lambda self: None)})


class Lake(stand_in("FrozenLakeEnv", module="gymnasium.envs.toy_text.frozen_lake")):
    P = TABLE

    @property
    def unwrapped(self):
        return self


WRAPPER = stand_in("Wrapper", module="gymnasium.core", methods=("step", "reset"))
TIME_LIMIT = stand_in("TimeLimit", WRAPPER)


def wrapped(*kinds):
    environment = Lake()
    for kind in kinds:
        inner, environment = environment, kind()
        environment.env, environment.unwrapped = inner, inner.unwrapped
    return environment


def test_harmless_wrappers_pass():
    renderer = stand_in("Mine", WRAPPER, module="mine", methods=("render",))
    environment = wrapped(stand_in("OrderEnforcing", WRAPPER), TIME_LIMIT, renderer)
    assert solve(Model.from_gymnasium(environment, 0.5)).values == [6]


@pytest.mark.parametrize(
    "kind",
    [
        stand_in("ClipReward", stand_in("RewardWrapper", WRAPPER), methods=()),
        stand_in("TimeLimit", TIME_LIMIT, module="mine"),
        stand_in("Restart", WRAPPER, module="mine", methods=("reset",)),
    ],
)
def test_other_wrappers_are_refused_at_any_depth(kind):
    environment = wrapped(kind, TIME_LIMIT)
    with pytest.raises(InputError, match=f"{kind.__name__} .*env.unwrapped"):
        Model.from_gymnasium(environment, 0.5)
    assert solve(Model.from_gymnasium(environment.unwrapped, 0.5)).values == [6]


def test_an_environment_that_leaves_its_table_is_refused():
    taxi = wrapped(TIME_LIMIT)
    taxi.unwrapped.fickle_passenger = True
    for environment in taxi, stand_in("Shaped", Lake, module="mine")():
        with pytest.raises(InputError, match=r"env\.unwrapped\.P"):
            Model.from_gymnasium(environment, 0.5)


def test_a_table_may_mix_float32_rows_with_floats():
    shares = np.float32([3, 5, 13]) / np.float32(21)
    rounded = [(share, 0, 1, False) for share in shares]
    model = Model.from_gymnasium({0: {0: rounded, 1: [(0.1, 0, 0, False), (0.9, 0, 0, True)]}}, 0.5)
    assert model.adjusted_rows == 1 and solve(model).values == [2]


def test_the_toolbox_form_can_forbid_an_action():
    transitions = [[[1, 0], [0, 1]], [[0.5, 0.5], [1, 0]]]
    by_pair = [[1, -math.inf], [2, 0]]
    by_transition = [[[1, -math.inf], [0, 2]], [[99, -math.inf], [0, 0]]]
    for rewards in by_pair, by_transition:
        assert solve(Model.from_mdptoolbox(transitions, rewards, 0.5)).values == [2, 4]


def test_messages_name_the_keywords_that_mend_a_row():
    with pytest.raises(InputError, match="normalize=True"):
        Model.from_quantecon([[1]], [[[0.9]]], 0.5)
    assert solve(Model.from_quantecon([[1]], [[[0.9]]], 0.5, normalize=True)).values == [2]
    arrays = [[[0]], [[1]]], [[9, 1]], 0.5
    with pytest.raises(InputError, match="drop_zero_rows=True"):
        Model.from_mdptoolbox(*arrays)
    assert solve(Model.from_mdptoolbox(*arrays, drop_zero_rows=True)).values == [2]


@pytest.mark.parametrize("keyword", ["normalise", "target"])
def test_a_constructor_refuses_a_keyword_that_it_lacks(keyword):
    with pytest.raises(TypeError, match=f"^unexpected keyword argument '{keyword}'$"):
        Model.from_gymnasium(TABLE, 0.5, **{keyword: True})


def test_load_takes_the_options_of_a_table(tmp_path):
    path, rewards = tmp_path / "m.csv", tmp_path / "r.csv"
    path.write_text("use --strict,a,to,p\n0,x,0,0.9\n0,y,0,0\n")
    rewards.write_text("state,reward\n0,3\n")
    with pytest.raises(InputError, match=r'"use --strict".* columns=\{"state": HEADING\}'):
        Model.load(path, discount=0.5)
    options = {"columns": {"state": "use --strict"}, "reward_file": rewards, "discount": 0.5}
    model = Model.load(path, **options, normalize=True, drop_zero_rows=True)
    assert solve(model).values == [6]


def test_load_keeps_the_readers_notes(tmp_path):
    path = tmp_path / "m.pomdp"
    path.write_text(
        "discount: 0.5 values: reward states: 1 actions: 1 observations: 1\n"
        "T: * identity O: * uniform R: * : * : * : * 1\n"
    )
    with pytest.warns(UserWarning, match="underlying MDP"):
        model = Model.load(path)
    assert "underlying MDP" in model.notes[0]


def test_load_chooses_a_reward(tmp_path):
    path = tmp_path / "m.drn"
    path.write_text(
        "@type: MDP\n@reward_models\ntime fuel\n@nr_states\n1\n@model\n"
        "state 0\naction go [1, 4]\n0 : 1\n"
    )
    with pytest.raises(InputError, match="with reward="):
        solve(Model.load(path, discount=0.5))
    assert solve(Model.load(path, discount=0.5, reward="fuel")).values == [8]


def test_a_column_that_changes_the_model_is_dropped_only_by_name(tmp_path):
    path = tmp_path / "m.csv"
    path.write_text("state,action,next,probability,reward,duration\na,x,a,1,1,2\na,y,a,1,3,5\n")
    with pytest.raises(InputError, match="ignore_columns="):
        Model.load(path, discount=0.5)
    for ignored in "duration", ["Duration"]:
        assert solve(Model.load(path, discount=0.5, ignore_columns=ignored)).values == [6]
