"""Solution.save and Solution.load, and the model's file beside them."""

import json
import os
import resource
import subprocess
from pathlib import Path

import pytest

from exactmdp import InputError, Model, Solution, problems, solve, verify

EXAMPLES = Path(__file__).parents[2] / "docs/examples"
MACHINE = Model.load(EXAMPLES / "machine.json")
MEMBERS = "exact values policy policies greedy_actions bias q_values error_bound policy_loss_bound"


def members_of(solution):
    return [getattr(solution, name) for name in MEMBERS.split()]


@pytest.mark.parametrize("tolerance", [None, 1e-6])
@pytest.mark.parametrize(
    ("stated", "repeated"),
    [
        ({}, {}),
        ({"q_values": True}, {}),
        ({"criterion": "average"}, {}),
        ({"horizon": 4}, {}),
        ({"horizon": 2}, {"final_values": [3, 2, 1, 0]}),
        ({}, {"discount": 1}),
        ({}, {"target": "broken", "avoid": "sold", "objective": "min"}),
    ],
)
def test_a_solution_comes_back_from_its_file(tmp_path, tolerance, stated, repeated):
    solution = solve(MACHINE, tolerance, **stated, **repeated)
    solution.save(tmp_path / "s.json")
    loaded = Solution.load(tmp_path / "s.json", MACHINE, **repeated)
    assert members_of(loaded) == members_of(solution) and repr(loaded) == repr(solution)
    assert verify(MACHINE, loaded, tolerance=tolerance, **stated, **repeated)


def test_the_file_is_the_one_that_the_program_writes_and_checks(tmp_path):
    path = tmp_path / "rounded.csv"
    rows = "".join(f"{s},go,{t},0.333333,{s}\n" for s in range(3) for t in range(3))
    path.write_text(f"state,action,next,probability,reward\n{rows}")
    command = [os.environ["EXACTMDP"], "solve", path, "--discount=0.9", "--json"]
    theirs = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    assert theirs["adjusted_rows"] == 3
    assert json.loads(solve(Model.load(path), discount=0.9).to_json()) == theirs


def test_a_file_that_records_another_question_is_rejected(tmp_path):
    """Both states reach either target surely, so the numbers are right for both."""
    path, saved = tmp_path / "m.csv", tmp_path / "s.json"
    path.write_text("state,action,next,probability,reward\na,go,b,1,0\nb,go,a,1,0\n")
    command = [os.environ["EXACTMDP"], "solve", path, "--target=a", "--json"]
    saved.write_bytes(subprocess.run(command, capture_output=True, check=True).stdout)
    model = Model.load(path)
    assert verify(model, saved, target="a").claim.startswith("the values are optimal")
    assert Solution.load(saved, model, target=[True, False]).values == [1, 1]
    assert "another question" in verify(model, saved, target="b").rejection
    with pytest.raises(InputError, match="another question"):
        Solution.load(saved, model, target="b")


def test_a_repaired_model_and_its_solution_come_back_together(tmp_path):
    model = Model.from_mdptoolbox([[[0.333333] * 3] * 3], [[1], [2], [3]], discount=0.9)
    assert model.adjusted_rows == 3
    model.save(tmp_path / "m.json")
    solve(model).save(tmp_path / "s.json")
    loaded = Solution.load(tmp_path / "s.json", Model.load(tmp_path / "m.json"))
    assert loaded.values == [19, 20, 21]


def test_a_model_is_not_saved_as_json_over_a_file_of_another_format(tmp_path):
    path = tmp_path / "model.CSV"
    path.write_text("the source")
    with pytest.raises(InputError, match="names a csv file"):
        MACHINE.save(path)
    assert path.read_text() == "the source"


@pytest.mark.parametrize("document", [MACHINE, solve(MACHINE)])
def test_a_write_that_fails_leaves_the_old_file(tmp_path, document):
    path = tmp_path / "kept.json"
    path.write_text("the old one")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match="kept.json: cannot be written"):
            document.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert path.read_text() == "the old one" and list(tmp_path.iterdir()) == [path]
    document.save(path)
    assert path.read_text() == document.to_json()


def test_saving_a_model_warns_of_the_labels_that_are_lost(tmp_path):
    ferry = Model.load(EXAMPLES / "ferry.drn", discount=1, reward="time")
    with pytest.warns(UserWarning, match="'island', 'wreck'"):
        ferry.save(tmp_path / "ferry.json")


def test_a_target_may_take_the_hidden_end_away(tmp_path):
    model = Model.from_gymnasium(
        [[[(0.5, 1, 0, True), (0.5, 0, 0, False)]], [[(1, 1, 0, False)]]], 1
    )
    solve(model, target=1, horizon=2).save(tmp_path / "s.json")
    assert Solution.load(tmp_path / "s.json", model, target=1).values == [0.75, 1]


def test_a_file_that_is_not_right_for_the_model_is_refused(tmp_path):
    path = tmp_path / "s.json"
    solve(problems.gambler(8)).save(path)
    for other in problems.gambler(8, heads=0.3), problems.gambler(9), MACHINE:
        with pytest.raises(InputError, match="s.json is not accepted"):
            Solution.load(path, other)
    solve(MACHINE, discount=0.5).save(path)
    with pytest.raises(InputError, match='at state "new".* such as discount='):
        Solution.load(path, MACHINE)
    with pytest.raises(InputError, match="another criterion"):
        Solution.load(path, MACHINE, criterion="average")
    with pytest.raises(TypeError, match=r"load\(path, model\)"):
        Solution.load(MACHINE, path)
