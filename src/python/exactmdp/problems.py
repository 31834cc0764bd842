"""The named problems, with the settings and the defaults of `exactmdp generate`."""

from collections.abc import Iterable

from . import _core
from ._arrays import Number, as_count
from ._core import InputError
from ._files import Origin
from ._model import Model
from ._public import public

__all__ = ["car_rental", "gambler", "garnet", "grid", "gridworld", "inventory", "taxicab"]


def _problem(name: str, /, **settings: object) -> Model:
    for keyword in settings.keys() & {"size", "goal", "capacity", "most_moved", "digits", "states"}:
        as_count(keyword, settings[keyword])
    core, error = _core.problem(name, **settings)
    notes = [f"rounding the Poisson terms moves no value by more than {error}"] if error else []
    return Model(core, Origin(notes))


@public
def gridworld(size: int = 4, *, slip: Number = 0, discount: Number = 1) -> Model:
    """Sutton and Barto's grid with an exit in two corners, where each move pays -1.

    The cells are numbered by rows. `slip` is the chance of moving sideways instead.
    """
    return _problem("gridworld", size=size, slip=slip, discount=discount)


@public
def gambler(goal: int = 100, *, heads: Number = "2/5", allow_zero_stake: bool = False) -> Model:
    """The state is the capital, the action is the stake, and reaching the goal pays 1."""
    return _problem("gambler", goal=goal, heads=heads, allow_zero_stake=bool(allow_zero_stake))


@public
def car_rental(capacity: int = 20, *, most_moved: int = 5, digits: int = 16) -> Model:
    """Jack's car rental. With i cars in the first lot and j in the second, the state is "i,j".

    The Poisson terms are rounded to `digits` places, and `notes` bounds what that changes.
    """
    return _problem("car-rental", capacity=capacity, most_moved=most_moved, digits=digits)


@public
def taxicab(*, discount: Number = 1) -> Model:
    """Howard's taxicab. It never ends, so ask with `criterion="average"` or give a discount."""
    return _problem("taxicab", discount=discount)


@public
def inventory(
    capacity: int = 3,
    *,
    order_cost: Number = 4,
    unit_cost: Number = 2,
    holding_cost: Number = 1,
    price: Number = 8,
    demand: Iterable[Number] = ("1/4", "1/2", "1/4"),
    discount: Number = 1,
) -> Model:
    """Puterman's inventory. The state is the stock, and the action is the number ordered.

    `demand` lists the chances that 0, 1, 2, ... units are asked for.
    """
    if isinstance(demand, str) or hasattr(demand, "keys") or not isinstance(demand, Iterable):
        raise InputError("demand= must be a list or an array of the chances of 0, 1, 2, ... units")
    return _problem("inventory", **locals())


@public
def garnet(states: int = 100, *, seed: int = 1) -> Model:
    """A random model with 4 actions, each with 5 successors, at discount 99/100."""
    return _problem("garnet", states=states, seed=as_count("seed", seed, bits=64))


@public
def grid(size: int = 10, *, seed: int = 1) -> Model:
    """A slippery grid with random negative rewards, at discount 99/100."""
    return _problem("grid", size=size, seed=as_count("seed", seed, bits=64))
