import copy
import ctypes
import json
import multiprocessing
import os
import pickle
import platform
import signal
import subprocess
import sys
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

from exactmdp import InputError, Model, Unsupported, audit, judge, solve
from exactmdp.testing import assert_passes_audit


def policy_iteration(rewards, transitions, discount):
    states = np.arange(len(rewards))
    policy = rewards.argmax(axis=1)
    while True:
        system = np.eye(len(states)) - discount * transitions[states, policy]
        values = np.linalg.solve(system, rewards[states, policy])
        q = rewards + discount * transitions @ values
        improves = q.max(axis=1) > q[states, policy] + 1e-7 * (1 - discount)
        if not improves.any():
            return values, policy
        policy = np.where(improves, q.argmax(axis=1), policy)


def correct(model):
    return policy_iteration(*model.to_quantecon())


def capped(model):
    transitions, rewards, discount = model.to_mdptoolbox()
    values = np.zeros(len(rewards))
    for _ in range(250):
        values = (rewards.T + discount * transitions @ values).max(axis=0)
    return {"values": values}


def overwrites_repeated_outcomes(model):
    table = model.to_gymnasium()
    rewards = np.zeros((model.state_count, model.action_count))
    transitions = np.zeros((*rewards.shape, model.state_count))
    for state, action in np.ndindex(rewards.shape):
        for probability, successor, reward, _ in table[state][action]:
            transitions[state, action, successor] = probability
            rewards[state, action] += probability * reward
    return policy_iteration(rewards, transitions, float(model.discount))


def test_a_correct_solver_passes():
    report = audit(correct)
    assert report and report.counterexample is None and report.models_passed > 200
    assert report.save("never-made") == []
    assert_passes_audit(correct, seed=2, cases=40, terminal_states=True, uneven_actions=True)


def test_the_oracle_passes_the_widest_audit():
    widest = {"undiscounted": "any", "uneven_actions": True, "minimize": True}
    assert_passes_audit(solve, tolerance=0, cases=50, beyond_doubles=True, **widest)


@pytest.mark.parametrize("solver", [capped, overwrites_repeated_outcomes])
def test_a_fault_is_shrunk_and_can_be_replayed(solver, tmp_path):
    report = audit(solver, fail_fast=True)
    found = report.counterexample
    assert not report and found.kind == "wrong-answer" and found.model.state_count == 1
    assert found.verdict.values.right == found.solution.values[0]

    model_file, solution_file = report.save(tmp_path / "new")
    saved = Model.load(model_file)
    assert saved == found.model and model_file.read_text() == found.model.to_json()
    assert judge(saved, json.loads(solution_file.read_text())["values"], tolerance=0)
    assert json.loads(report.to_json())["counterexample"]["states"] == 1
    assert ElementTree.fromstring(report.to_junit()).find(".//failure").text.startswith("FAIL")
    with pytest.raises(AssertionError, match="The right answer"):
        assert_passes_audit(solver, replay=tmp_path / "new")
    assert_passes_audit(correct, replay=tmp_path / "new")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_loaded_model_is_the_one_that_was_posed(indent, tmp_path):
    [saved] = (Path(__file__).parents[1] / "fixtures/saved-by-0.1.0/audit").glob("*[0-9a-f].json")
    text = json.dumps(json.loads(saved.read_text()), indent=indent, sort_keys=True)
    (tmp_path / "model.json").write_text(text)
    model = Model.load(tmp_path / "model.json")
    assert model.to_json() == saved.read_text()
    assert not judge(model, *overwrites_repeated_outcomes(model))


def two_faults(model):
    if model.discount == 0:
        raise ValueError("<b>no</b> future --horizon")
    return capped(model)


def test_known_findings_pass_and_those_that_are_gone_are_named(tmp_path):
    report = audit(two_faults, cases=0)
    assert [found.kind for found in report.findings][:2] == ["crash", "wrong-answer"]
    assert "min_discount=0.1" in str(report) and "future --horizon" in str(report)
    assert len(report.save(tmp_path)) == 2 * len(report.findings)
    assert_passes_audit(two_faults, cases=0, known=tmp_path)
    with pytest.warns(UserWarning, match=r"gone: crash \(ValueError"):
        assert_passes_audit(capped, cases=0, known=tmp_path)
    with pytest.raises(AssertionError, match="1 new finding"):
        assert_passes_audit(lambda model: 1 / 0, known=tmp_path)


def test_a_known_finding_fails_once_it_spreads_and_warns_if_that_would_not_show(tmp_path):
    def with_room_for(states):
        return lambda model: correct(model) if model.state_count <= states else 1 / 0

    audit(with_room_for(3), cases=0).save(tmp_path)
    assert_passes_audit(with_room_for(3), cases=0, known=tmp_path)
    with pytest.raises(AssertionError, match="has spread"):
        assert_passes_audit(with_room_for(1), cases=0, known=tmp_path)
    with pytest.warns(UserWarning, match="no record for 5 models"):
        assert_passes_audit(with_room_for(3), cases=5, known=tmp_path)


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it uses the constants of x86")
@pytest.mark.parametrize("timeout", [None, 60])
def test_the_solver_runs_in_the_callers_rounding_and_the_audit_does_not(timeout):
    libm = ctypes.CDLL("libm.so.6")
    nearest, downward, upward = 0, 0x400, 0x800

    class Values(list):
        def __iter__(self):
            assert libm.fegetround() == nearest
            return super().__iter__()

    def meddling(model):
        assert libm.fegetround() in ((upward, downward) if timeout else (upward,))
        values = Values(solve(model).values)
        libm.fesetround(downward)
        return values, None

    libm.fesetround(upward)
    try:
        report = audit(meddling, cases=0, timeout=timeout)
        assert libm.fegetround() == upward
    finally:
        libm.fesetround(nearest)
    assert report


def audit_two_faults(seed):
    return audit(two_faults, seed=seed, cases=0, timeout=60)


def test_a_report_is_pickled_copied_and_shown_as_a_table(tmp_path):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        [report] = pool.map(audit_two_faults, [1])
    for same in pickle.loads(pickle.dumps(report)), copy.deepcopy(report), copy.copy(report):
        assert (repr(same), same.to_json(), bool(same)) == (repr(report), report.to_json(), False)
        found = same.findings[1]
        assert judge(found.model, capped(found.model)["values"], tolerance=1e-6) == found.verdict
        assert found.save(tmp_path)[0].read_text() == found.model.to_json()
    page = ElementTree.fromstring(f"<div>{report._repr_html_()}</div>".replace("<br>", " "))
    assert [row[1][0].text for row in page.iter("tr") if row[0].text] == [
        found.title for found in report.findings
    ]


def test_a_declined_model_is_neither_passed_nor_failed():
    def picky(model):
        if model.discount == 0:
            raise Unsupported("no future")
        return correct(model)

    report = audit(picky, cases=0)
    assert report and report.unsupported == {"no future": 1} and "min_discount=" in str(report)
    assert report.models_passed == report.models_posed - report.models_unsupported
    assert not audit(picky, cases=0, max_discount=0)


def test_declining_most_models_fails_and_a_reason_is_no_formula():
    def pickier(model):
        if model.state_count > 1:
            raise Unsupported("from $x to $y")
        return correct(model)

    with pytest.raises(AssertionError, match="more than half"):
        assert_passes_audit(pickier, cases=20)
    page = ElementTree.fromstring(audit(pickier, cases=0)._repr_html_().replace("<br>", " "))
    assert "mathjax_ignore" in page.get("class") and "$x to $y" in "".join(page.itertext())


def test_a_known_bad_output_does_not_cover_another(tmp_path):
    audit(lambda model: correct(model) if model.discount else None, cases=0).save(tmp_path)

    def names_no_action(model):
        return correct(model) if model.state_count == 1 else (None, [99] * model.state_count)

    assert audit(names_no_action, cases=0, known=tmp_path).counterexample.kind == "bad-output"


def as_pair(model):
    solution = solve(model)
    if model.horizon:
        return solution.values_array, solution.policies_array
    return solution.values[0], solution.policy


@pytest.mark.parametrize(
    ("solver", "question"),
    [
        (solve, {"criterion": "average", "terminal_states": True}),
        (as_pair, {"criterion": "average", "unichain": True}),
        (lambda model: {"gain": solve(model).values, "bias": []}, {"criterion": "average"}),
        (solve, {"horizon": 3, "terminal_states": True}),
        (as_pair, {"horizon": 2}),
        (lambda model: solve(model, q_values=True), {"only": "q-values", "horizon": 2}),
        (lambda model: solve(model, q_values=True).q_values_array, {"only": "q_values"}),
        (solve, {"min_discount": 1}),
    ],
)
def test_other_questions_are_audited(solver, question):
    assert_passes_audit(solver, cases=10, **question)
    assert not audit(capped, fail_fast=True, **question)


def test_a_saved_model_keeps_its_question(tmp_path):
    found = audit(capped, horizon=3, fail_fast=True).counterexample
    model = Model.load(found.save(tmp_path)[0])
    assert model.horizon == 3 and solve(model).values == found.solution.values
    assert solve(model, criterion="total").values != found.solution.values


def test_with_a_timeout_a_hang_and_a_dying_process_are_findings(tmp_path):
    def fragile(model):
        if model.discount == 0:
            sleeper = subprocess.Popen(["sleep", "100"])
            (tmp_path / str(sleeper.pid)).touch()
            sleeper.wait()
        if model.state_count == 40:
            os.kill(os.getpid(), signal.SIGKILL)
        return correct(model)

    report = audit(fragile, cases=0, timeout=1, shrink_time=0)
    assert [found.title for found in report.findings] == ["timeout", "crash (signal 9)"]
    for sleeper in tmp_path.iterdir():
        wait_until_gone(sleeper.name)


def wait_until_gone(pid):
    deadline = time.monotonic() + 60
    while state := subprocess.run(["cat", f"/proc/{pid}/stat"], capture_output=True).stdout:
        if state.split()[2] == b"Z":
            return
        assert time.monotonic() < deadline
        time.sleep(0.01)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_the_child_ends_with_an_interrupted_audit(number):
    program = """
import exactmdp, os, signal, time
signal.signal(signal.SIGINT, signal.default_int_handler)
exactmdp.audit(lambda model: print(os.getpid(), flush=True) or time.sleep(100), timeout=100)
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE) as process:
        child = int(process.stdout.readline())
        process.send_signal(number)
        assert process.wait() == -number
        wait_until_gone(child)


def test_an_exception_is_a_finding_with_its_traceback():
    def divides(model):
        return np.divide(correct(model)[0], 1 + 0 * (1 / model.discount)).astype(float), None

    found = audit(divides, cases=0).counterexample
    assert found.kind == "crash" and found.model.discount == 0
    assert "in divides" in found.description and "ZeroDivisionError" in found.description
    assert audit(divides, min_discount=0.1, cases=10)


@pytest.mark.parametrize(
    "answer",
    [
        None,
        [2.0],
        (2.0, 2.0),
        (None, None),
        {"value": [2]},
        ([2, 2], [0]),
        ([2], [1]),
        (["\udc80"], None),
        (None, ["\udc80"]),
    ],
)
def test_what_is_no_answer_is_a_finding(answer):
    assert audit(lambda model: answer, fail_fast=True).counterexample.kind == "bad-output"


def test_claimed_bounds_are_judged():
    def claiming(**bounds):
        def solver(model):
            values, policy = correct(model)
            return {"values": values + 1e-7, "policy": policy, **bounds}

        return solver

    [found] = audit(claiming(error_bound=1e-30), cases=0).findings
    assert (found.part, found.cause) == ("bounds", "false-bound")
    assert found.verdict.values and not found.verdict.bounds
    assert audit(claiming(error_bound=1e-30), cases=0, only="values")
    assert audit(claiming(error_bound=1e-6, policy_loss_bound=np.inf), cases=0)
    assert audit(claiming(error_bound="small"), cases=0).counterexample.kind == "bad-output"
    report = audit(lambda model: solve(model, tolerance=1e-7), cases=0)
    assert report and "the claimed bounds on 46" in report.summary


def test_only_one_part_is_judged_if_asked():
    assert audit(lambda model: (correct(model)[0], [99]), only="values", cases=5)
    for values in {"junk": 1}, ["junk"]:
        assert audit(lambda model, v=values: (v, correct(model)[1]), only="policy", cases=0)
    assert not audit(capped, only="policy", fail_fast=True)


def test_ctrl_c_in_the_solver_ends_the_audit():
    def interrupted(model):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        audit(interrupted)


@pytest.mark.parametrize(
    "options",
    [
        {"cases": -1},
        {"seed": 0.5},
        {"only": "both"},
        {"undiscounted": True},
        {"tolerance": -1},
        {"horizon": 0},
        {"timeout": 0},
        {"known": "no-such-folder"},
        {"criterion": "mean"},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError):
        audit(correct, **options)
