"""The audit of a step, for a Python function and for a program."""

import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from step_solver import STEPS

from exactmdp import InputError, audit

SOLVER = Path(__file__).with_name("step_solver.py")
THEOREMS = {
    "backup": "bellman_equation",
    "greedy": "greedy_loss_value",
    "evaluation": "bellman_equation",
    "improvement": "policy_improvement",
    "stopping": "epsilon_optimal_stopping",
}


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(os.environ['EXACTMDP']).parent}:{os.environ['PATH']}")


def function(step, is_faulty, floats=np.float64):
    def call(model, *inputs):
        arrays = (np.asarray(part, floats) for part in model.to_quantecon())
        return STEPS[step](is_faulty, *arrays, *inputs)

    return call


def run(step, quality, *options):
    command = "exactmdp", "audit", "--step", step, "--cases", "10", "--json", *options
    result = subprocess.run([*command, "--", sys.executable, SOLVER, quality], capture_output=True)
    return result.returncode, json.loads(result.stdout)


@pytest.mark.parametrize("step", STEPS)
def test_a_program_and_a_function_get_the_same_finding_and_share_its_files(step):
    status, report = run(step, "faulty", "--save", "found", "--junit", "audit.xml")
    [found] = report["findings"]
    assert (status, found["step"], found["theorem"]) == (1, step, THEOREMS[step])
    assert found["answer"] and " fails at state " in found["inequality"]
    case = ElementTree.parse("audit.xml").find(".//failure/..")
    assert case.get("classname") == f"exactmdp.audit.{step}"
    assert subprocess.run(["bash", "-c", found["replay"]], capture_output=True).returncode == 1
    assert run(step, "faulty", "--known", "found")[0] == 0
    status, mended = run(step, "correct", "--known", "found")
    assert (status, len(mended["gone"])) == (0, 1)

    faulty = function(step, True)
    again = audit(faulty, step=step, replay="found").counterexample
    assert (again.theorem, again.answer) == (found["theorem"], found["answer"])
    assert np.all(faulty(again.model, *again.inputs) == [*again.answer.values()][0])
    assert audit(function(step, False), step=step, replay="found")
    other = "greedy" if step == "backup" else "backup"
    with pytest.raises(InputError, match="was saved for"):
        audit(function(other, False), step=other, replay="found")


@pytest.mark.parametrize("step", STEPS)
def test_a_step_in_float32_passes_just_if_it_is_correct(step):
    options = {"step": step, "precision": "single", "cases": 10}
    assert audit(function(step, False, np.float32), **options, timeout=20)
    found = audit(function(step, True, np.float32), **options).counterexample
    assert found.theorem == THEOREMS[step]
    assert found.inputs[0].dtype == (int if step in ("evaluation", "improvement") else np.float32)


def test_a_saved_finding_keeps_its_precision_and_its_laws():
    def undiscounted(model, values):
        rewards, transitions, _ = model.to_quantecon()
        return (rewards + transitions @ values).max(axis=1)

    report = audit(undiscounted, step="backup", laws_only=True, precision="single", cases=0)
    assert report.counterexample.broken_laws == ["contraction"]
    report.save("found")
    assert not audit(undiscounted, step="backup", replay="found")
    assert audit(lambda *given: function("backup", False, np.float32)(*given) + 1, replay="found")


@pytest.mark.parametrize(
    ("step", "answer"),
    [("backup", [0.0] * 99), ("greedy", None), ("improvement", [99]), ("stopping", 1.0)],
)
def test_what_is_no_answer_to_a_step_is_bad_output(step, answer):
    report = audit(lambda *_: answer, step=step, cases=0, fail_fast=True)
    assert report.counterexample.kind == "bad-output"


def test_nan_is_a_wrong_answer():
    for options in {"step": "backup"}, {"step": "backup", "laws_only": True}:
        found = audit(lambda _, values: values * np.nan, cases=0, **options).counterexample
        assert (found.kind, found.answer) == ("wrong-answer", {"values": ["nan"]})
