"""Whether a Gymnasium environment does what its table `P` says, and what else it states."""

from collections.abc import Iterator, Mapping
from typing import Any

from ._core import InputError

# Gymnasium's and Gym's own classes whose `step` and `reset` pass on each action, observation and
# reward unchanged. A time limit only truncates, and the model is of the task without it.
_HARMLESS_WRAPPERS = frozenset(
    {
        "Wrapper",
        "TimeLimit",
        "OrderEnforcing",
        "PassiveEnvChecker",
        "Autoreset",
        "AutoResetWrapper",
        "RecordEpisodeStatistics",
        "RecordVideo",
        "RenderCollection",
        "HumanRendering",
    }
)


def wrappers_of(source: Any) -> Iterator[Any]:
    environment = getattr(source, "unwrapped", source)
    while source is not environment:
        yield source
        source = getattr(source, "env", environment)


def definers(environment: Any, method: str) -> list[type]:
    """The classes that define a method, with the one that counts first."""
    return [kind for kind in type(environment).__mro__ if method in vars(kind)]


def require_harmless(wrapper: Any) -> None:
    for method in "step", "reset":
        for kind in definers(wrapper, method)[:1]:
            is_theirs = kind.__module__.partition(".")[0] in ("gymnasium", "gym")
            if not (is_theirs and kind.__name__ in _HARMLESS_WRAPPERS):
                raise InputError(
                    f"the wrapper {type(wrapper).__name__} may change rewards, actions or "
                    "observations, and the table `P` does not describe it: "
                    "give `env.unwrapped` to get the table anyway"
                )


def require_plain_steps(environment: Any) -> None:
    steps = definers(environment, "step")
    # Taxi moves its fickle passenger in `step`, after it has drawn from the table.
    if getattr(environment, "fickle_passenger", False):
        what = "Taxi's fickle passenger"
    elif any(".toy_text" in kind.__module__ for kind in steps[1:]):
        what = f"the `step` with which {steps[0].__name__} replaces Gymnasium's"
    else:
        return
    raise InputError(
        f"the table `P` does not describe {what}: give `env.unwrapped.P` to get the table anyway"
    )


def table_of(source: Any) -> Any:
    """The table of an environment that follows it. A table is returned as it is."""
    environment = getattr(source, "unwrapped", source)
    if not hasattr(environment, "P"):
        if hasattr(environment, "step"):
            raise InputError(
                f"{type(environment).__name__} has no table `P`: "
                "if its states are finite, give its rules to Model.from_function"
            )
        return source
    for wrapper in wrappers_of(source):
        require_harmless(wrapper)
    require_plain_steps(environment)
    return environment.P


def start_probabilities(source: Any) -> dict[int, Any]:
    """Empty unless the environment states them, and no subclass replaces Gymnasium's `reset`."""
    environment = getattr(source, "unwrapped", source)
    if any(".toy_text" in kind.__module__ for kind in definers(environment, "reset")[1:]):
        return {}
    stated = getattr(environment, "initial_state_distrib", None)
    if stated is None:
        return {}
    shares = stated.items() if isinstance(stated, Mapping) else enumerate(stated)
    return {state: share for state, share in shares if share != 0}


def time_limit_of(source: Any) -> int | None:
    """The least limit of its `TimeLimit` wrappers, or else that of its spec."""
    limits = [vars(wrapper).get("_max_episode_steps") for wrapper in wrappers_of(source)]
    if not any(limits):
        limits = [getattr(getattr(source, "spec", None), "max_episode_steps", None)]
    return min((int(limit) for limit in limits if limit), default=None)
