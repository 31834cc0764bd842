"""With a tolerance, no call turns the rows of a model of floats into fractions."""

import copy
import pickle
from types import SimpleNamespace

import numpy as np
import pytest
import scipy.sparse

from exactmdp import InputError, Model, Solution, _core, evaluate, judge, solve, verify

# Even the chain of one policy has more than the 10,000 transitions that may be made exact freely.
SIZE, WIDTH, SUCCESSORS, TOLERANCE = 1000, 2, 11, 1e-6
RANDOM = np.random.default_rng(3)
PAIRS = np.arange(SIZE * WIDTH)
REWARDS = RANDOM.random(len(PAIRS))
ROWS = scipy.sparse.csr_matrix(
    (
        RANDOM.dirichlet(np.ones(SUCCESSORS), len(PAIRS)).ravel(),
        RANDOM.integers(SIZE, size=SUCCESSORS * len(PAIRS)),
        np.arange(len(PAIRS) + 1) * SUCCESSORS,
    ),
    (len(PAIRS), SIZE),
)
ANYHOW, SHARES = RANDOM.integers(WIDTH, size=SIZE), RANDOM.dirichlet(np.ones(WIDTH), SIZE)
QUESTIONS = {
    "discounted": {},
    "another discount": {"discount": 0.5, "objective": "min", "start": 0},
    "horizon": {"horizon": 5, "final_values": RANDOM.random(SIZE)},
    "average": {"criterion": "average"},
    "target": {"target": np.arange(SIZE) < 10, "avoid": np.arange(SIZE) > 980},
    "reward to a target": {"target": np.arange(SIZE) < 100, "reward": "reward", "objective": "min"},
}


def from_arrays(rows=ROWS):
    return Model.from_pairs(REWARDS, rows, *divmod(PAIRS, WIDTH), 0.9)


def solved(given, **more):
    return solve(given.model, TOLERANCE, **given.question, **more)


def judged(given, passes, **answer):
    assert judge(given.model, tolerance=1e-4, **answer, **given.question).passed == passes


def saved(given):
    solved(given).save(given.folder / "solution.json")
    return given.folder / "solution.json"


def shown(solution):
    return repr(solution), str(solution), solution._repr_html_(), solution.to_frame()


def other_than_best(given):
    return (solved(given).policy_array + 1) % WIDTH


CALLS = {
    "solve": lambda given: shown(solved(given)),
    "Q-values": lambda given: solved(given, q_values=True).q_values_array,
    "evaluate": lambda given: evaluate(given.model, ANYHOW, tolerance=TOLERANCE, **given.question),
    "evaluate shares": lambda given: evaluate(
        given.model, SHARES, tolerance=TOLERANCE, **given.question
    ),
    "verify": lambda given: verify(given.model, solved(given), **given.question),
    "save and load": lambda given: Solution.load(saved(given), given.model, **given.question),
    "pickle": lambda given: pickle.loads(pickle.dumps(solved(given))).values,
    "right values": lambda given: judged(given, True, values=solved(given).values_array),
    "wrong values": lambda given: judged(given, False, values=solved(given).values_array + 0.01),
    "a solution": lambda given: judged(given, True, values=solved(given)),
    "wrong policy": lambda given: judged(given, False, policy=other_than_best(given)),
    "wrong shares": lambda given: judged(given, False, policy=SHARES),
    "right Q-values": lambda given: judged(
        given, True, q_values=solved(given, q_values=True).q_values_array
    ),
    "wrong Q-values": lambda given: judged(given, False, q_values=SHARES + 1),
}
CASES = [
    (call, question)
    for call in CALLS
    for question in QUESTIONS
    if not ("Q-values" in call and question == "average")  # The average has none.
]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    path = tmp_path_factory.mktemp("floats") / "model.csv"
    from_arrays().to_frame().to_csv(path, index=False)
    return path


@pytest.fixture(params=["arrays", "file"])
def model(request, table):
    """The test fails if any rows are made exact before it ends."""
    before = _core.exact_conversions()
    yield from_arrays() if request.param == "arrays" else Model.load(table, discount=0.9)
    assert _core.exact_conversions() == before


def test_the_counter_moves_for_an_exact_answer():
    before = _core.exact_conversions()
    solve(from_arrays(), horizon=1)
    assert _core.exact_conversions() == before + 1


@pytest.mark.parametrize(("call", "question"), CASES)
def test_a_call_with_a_tolerance(model, tmp_path, call, question):
    CALLS[call](SimpleNamespace(model=model, question=QUESTIONS[question], folder=tmp_path))


@pytest.mark.parametrize(
    "call",
    [
        Model.to_pairs,
        Model.to_quantecon,
        Model.to_mdptoolbox,
        Model.to_gymnasium,
        Model.to_frame,
        Model._repr_html_,
        repr,
        copy.deepcopy,
        lambda model: pickle.loads(pickle.dumps(model)).to_pairs(),
        lambda model: (model.adjusted_rows, model.largest_adjustment),
    ],
)
def test_looking_at_a_model(model, call):
    call(model)


def test_refusing_a_row():
    before = _core.exact_conversions()
    with pytest.raises(InputError, match="sum to"):
        from_arrays(ROWS * 0.9)
    assert _core.exact_conversions() == before
