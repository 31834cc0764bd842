"""Forks, daemon threads and Ctrl-C. Each has a program of its own, which might hang or abort."""

import subprocess
import sys

import pytest

PRELUDE = """
import multiprocessing, os, signal, sys, threading, time
import numpy as np, scipy.sparse
from exactmdp import Model, judge, solve

def random_model(size, width=5):
    random = np.random.default_rng(1)
    weights = random.random((2 * size, width))
    entries = (weights / weights.sum(1, keepdims=True)).ravel()
    rows = entries, random.integers(size, size=len(entries)), np.arange(2 * size + 1) * width
    transitions = scipy.sparse.csr_matrix(rows, (2 * size, size))
    states, actions = np.divmod(np.arange(2 * size), 2)
    return Model.from_pairs(random.random(2 * size), transitions, states, actions, 0.9)
"""


def output_of(program, *arguments):
    command = [sys.executable, "-c", PRELUDE + program, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=False)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_a_forked_worker_solves_after_its_parent_has():
    program = """
model = random_model(60_000)  # Large enough for several threads.
def first_value(_):
    return solve(model, 1e-6).values_array[0]
own = first_value(0)
with multiprocessing.get_context("fork").Pool(2) as pool:
    print(pool.map(first_value, range(2)) == [own, own])
"""
    assert output_of(program) == "True\n"


@pytest.mark.parametrize(
    "work",
    [
        "solve(large, 1e-6)",
        "solve(large)",
        "solve(small).values",
        "random_model(60_000)",
        "exactmdp.audit(lambda model: [0] * model.state_count, cases=1)",
    ],
)
def test_python_exits_while_a_daemon_thread_works(work):
    program = f"""
import exactmdp
small, large = random_model(5), random_model(60_000)
class SlowExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.5)  # So the thread asks for the GIL while Python is ending.
slow = SlowExit()
def work():
    while True:
        {work}
threading.Thread(target=work, daemon=True).start()
time.sleep(0.3)
print("done")
"""
    assert output_of(program) == "done\n"


def test_ctrl_c_ends_a_load_that_reports_no_progress(tmp_path):
    program = """
os.mkfifo(sys.argv[1])  # Nobody writes to it, so reading never ends.
signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    Model.load(sys.argv[1])
except KeyboardInterrupt:
    print("interrupted", solve(random_model(3)).exact)
"""
    assert output_of(program, str(tmp_path / "model.json")) == "interrupted True\n"
