"""Another library may have turned on flush-to-zero, or another rounding mode."""

import ctypes
import math
import pickle
import platform
import struct
from contextlib import contextmanager
from fractions import Fraction

import numpy as np
import pytest

from exactmdp import InputError, Model, evaluate, judge, solve, verify

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="it sets x86's MXCSR")

LIBM = ctypes.CDLL("libm.so.6")
MXCSR_OFFSET, STATUS_FLAGS = 28, 0x3F
MODES = {"flush-to-zero": 0x8040, "downward": 0x2000, "upward": 0x4000}
TINY = 5e-324


def environment():
    state = ctypes.create_string_buffer(32)
    LIBM.fegetenv(state)
    return state


def control_bits():
    return struct.unpack_from("I", environment(), MXCSR_OFFSET)[0] & ~STATUS_FLAGS


@contextmanager
def turned_on(mode):
    before, changed = environment(), environment()
    bits = control_bits() | MODES[mode]
    struct.pack_into("I", changed, MXCSR_OFFSET, bits)
    LIBM.fesetenv(changed)
    try:
        yield
        assert control_bits() == bits
    finally:
        LIBM.fesetenv(before)


def test_the_switch_works():
    with turned_on("flush-to-zero"):
        is_kept = bool(np.array([TINY]) != 0)
    assert not is_kept


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("tiny", [TINY, np.float32(1e-45)])
def test_a_subnormal_reward_adds_up_without_end(mode, tiny):
    rewards = np.array([[tiny]])
    with turned_on(mode):
        model = Model.from_quantecon(rewards, [[[1]]], 1)
        solution = solve(model)
        accepted, passed = verify(model, solution), judge(model, [0.0])
    assert solution.values == [math.inf] and accepted and not passed


@pytest.mark.parametrize("mode", MODES)
def test_numpy_keeps_a_subnormal_probability(mode):
    transitions = np.array([[[0, TINY], [0, 1]]])
    with turned_on(mode):
        model = Model.from_mdptoolbox(transitions, [0, 0], 1, normalize=True)
        exact = solve(model, target=1).values
    assert exact == [1, 1]


@pytest.mark.parametrize("mode", MODES)
def test_every_result_is_the_one_of_the_default_environment(mode):
    rewards, shares = np.array([[1e-310, 1 / 3], [TINY, 0]]), np.array([[1, TINY], [0.3, 0.7]])
    rows, claimed = np.array([[[1, 1e-320], [0.1, 0.9]], [[0, 1], [0, 1]]]), np.array([0.5, 1e-320])

    def results():
        model = pickle.loads(pickle.dumps(Model.from_quantecon(rewards, rows, 0.1)))
        solutions = [solve(model, q_values=True), solve(model, Fraction(1, 10**6), q_values=True)]
        verdict = judge(model, claimed, shares, tolerance=TINY)
        arrays = [*model.to_quantecon()[:2], verdict.values.errors, verdict.policy.errors]
        arrays += [a for each in solutions for a in (each.values_array, each.q_values_array)]
        texts = [model.to_json(), repr(verdict), *map(str, solutions), solutions[1].to_json()]
        return [array.tobytes() for array in arrays], texts, evaluate(model, shares)

    with turned_on(mode):
        found = results()
    assert found == results()


def test_an_error_restores_the_environment():
    with turned_on("flush-to-zero"), pytest.raises(InputError):
        Model.from_quantecon([[1]], [[[2]]], 0)
