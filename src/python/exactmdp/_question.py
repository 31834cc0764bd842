"""The keywords that `solve`, `evaluate`, `verify` and `judge` share."""

from typing import Any, Literal, TypedDict

from . import _core
from ._answers import by_state
from ._arrays import Mask, Number, as_count
from ._model import Model
from ._outline import Objective
from ._states import mask_of, start_distribution


class Question(TypedDict, total=False):
    """What is asked. Without any keyword, it is the total reward at the model's discount."""

    criterion: Literal["total", "average"] | None
    horizon: int | None
    final_values: Any
    target: Any
    avoid: Any
    reward: str | None
    start: Any
    objective: Objective | None
    discount: Number | None


def core_memory_limit(mebibytes: int | None) -> int | None:
    return None if mebibytes is None else as_count("memory_limit", mebibytes, bits=44)


def chosen_model(model: Model, question: Question, target: Mask | None) -> _core.Model:
    """The model under the keywords that choose its rows, reward, objective, starts and discount."""
    core = model._core if target is None else model._core_reaching(target)
    if (reward := question.get("reward")) is not None:
        core = model._origin.rewards.model_paying(reward, core)
    elif target is None:
        model._origin.rewards.require_own()
    if (objective := question.get("objective")) is not None:
        core = core.with_objective(objective)
    if (start := question.get("start")) is not None:
        core = core.with_starts(start_distribution(model, start))
    if (discount := question.get("discount")) is not None:
        core = core.with_discount(discount)
    return core


def pose(
    model: Model, question: Question, tolerance: Number | None = None, q_values: bool = False
) -> _core.Model:
    """The core's model, together with its question."""
    for keyword in question:
        if keyword not in Question.__annotations__:
            raise TypeError(f"unexpected keyword argument {keyword!r}")
    if not isinstance(q_values, bool):
        raise TypeError("q_values= is True or False here; `judge` takes a table of Q-values")

    def states_of(keyword: Literal["target", "avoid"]) -> Mask | None:
        given = question.get(keyword)
        return None if given is None else mask_of(model, given, keyword)

    if all(question.get(keyword) is None for keyword in ("criterion", "horizon", "target")):
        question = question.copy()
        question["criterion"], question["horizon"] = model.criterion, model.horizon
    target, avoid = states_of("target"), states_of("avoid")
    horizon, final_values = question.get("horizon"), question.get("final_values")
    return _core.pose(
        chosen_model(model, question, target),
        criterion=str(question.get("criterion") or "total"),
        horizon=None if horizon is None else as_count("horizon", horizon),
        final_values=[] if final_values is None else by_state(model, final_values, "values"),
        target=target,
        avoid=avoid,
        adds_rewards=question.get("reward") is not None or model._origin.rewards.was_chosen,
        has_discount=model._origin.has_discount,
        sets_discount=question.get("discount") is not None,
        tolerance=tolerance,
        q_values=q_values,
    )
