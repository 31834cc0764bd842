"""The search for a counterexample to a claim."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from html import escape
from itertools import count
from typing import Any, TypeAlias, TypeVar

from . import _core
from ._arrays import Number, as_count
from ._core import InputError
from ._files import PathLike
from ._model import Model
from ._outline import Objective
from ._public import public

Exact: TypeAlias = Fraction | int
Side: TypeAlias = Exact | Iterable[Exact]
Drawn = TypeVar("Drawn")


class Unmet(BaseException):
    """Ends a case that the claim does not speak of. The claim's own `except` lets it pass."""


class Given:
    """One case of a claim: a small model, any variables that it asks for, and the truth about them.

    Vectors are lists of fractions, and policies lists of actions, both by state. Asking for a name
    again gives the same variable.
    """

    def __init__(self, core: _core.Given) -> None:
        self._core = core
        self._drawn: dict[str, tuple[str, Any]] = {}

    @cached_property
    def model(self) -> Model:
        return Model(self._core.model())

    def values(self, name: str) -> list[Fraction]:
        """Any number for each state."""
        return list(self._draw(name, self._core.values))

    def policy(self, name: str) -> list[int]:
        """Any action for each state."""
        return list(self._draw(name, self._core.policy))

    def number(self, name: str) -> Fraction:
        """Any number."""
        return self._draw(name, self._core.number)

    def share(self, name: str) -> Fraction:
        """Any number from 0 to 1."""
        return self._draw(name, self._core.share)

    def backup(
        self, values: Iterable[Exact], policy: Iterable[int] | None = None
    ) -> list[Fraction]:
        """TV, or the backup of one policy."""
        return self._core.backup(values, policy)

    def greedy_policy(self, values: Iterable[Exact]) -> list[int]:
        """Any policy that is greedy for the values. Its name is "greedy", then "greedy2"."""
        names = ("greedy" if number == 1 else f"greedy{number}" for number in count(1))
        name = next(name for name in names if name not in self._drawn)
        return list(self._draw(name, lambda name: self._core.greedy_policy(name, values)))

    def optimal_values(self) -> list[Fraction]:
        return self._core.optimal_values()

    def value_of(self, policy: Iterable[int]) -> list[Fraction]:
        return self._core.value_of(policy)

    def suppose(self, condition: object) -> bool:
        """Drops the case unless the condition holds. So it returns only True."""
        if not condition:
            raise Unmet
        return True

    def _draw(self, name: str, draw: Callable[[str], Drawn]) -> Drawn:
        if name not in self._drawn:
            self._drawn[name] = draw.__name__, draw(name)
        kind, variable = self._drawn[name]
        if kind != draw.__name__:
            raise InputError(f"the name {name!r} already belongs to another kind of variable")
        drawn: Drawn = variable
        return drawn


@dataclass(frozen=True, repr=False)
class ConjectureResult:
    """What `refute` found. It prints as a report."""

    refuted: bool
    model: Model | None  # Of the shrunk counterexample.
    variables: dict[str, Any]  # What the claim drew there, by name.
    closest: Fraction | float  # The largest left / right. It is above 1 just if the claim failed.
    cases: int  # How many were tried, up to the first counterexample.
    cases_concluding: int  # How many of them met what the claim supposes.
    _text: str

    def __bool__(self) -> bool:
        raise TypeError("this could mean either outcome: ask for .refuted")

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


@public
def refute(
    claim: Callable[[Given], tuple[Side, Side]],
    seed: int = 1,
    *,
    cases: int = 5000,
    max_states: int = 4,
    max_actions: int = 3,
    discounts: Iterable[Number] | None = None,
    objective: Objective | None = "max",
    save: PathLike | None = None,
) -> ConjectureResult:
    """Searches for a case in which `left <= right` fails, where `claim(given)` returns that pair.

    Each side is a fraction, or a list of them. The search draws random cases, and varies those on
    which the sides come closest. It shrinks a counterexample, and writes its model to the file
    `save`. If it finds none, that is evidence and no proof. `objective=None` draws both objectives.

    An exception of the claim refutes nothing. It is raised again, with the case as a note.
    """

    def sides(core: _core.Given) -> Any:
        try:
            pair: object = claim(Given(core))
        except Unmet:
            return None
        except Exception as error:
            error.add_note(f"The claim raised this on the following case.\n{core.tables()}")
            raise
        if not isinstance(pair, tuple | list) or len(pair) != 2:
            raise TypeError(f"the claim must return (left, right), and not {pair!r}")
        return pair

    if isinstance(discounts, str) or not isinstance(discounts, Iterable | None):
        raise TypeError(f"discounts must be a list, such as [{discounts!r}]")
    members = _core.refute(
        sides,
        as_count("seed", seed, bits=64),
        as_count("cases", cases, bits=31),
        as_count("max_states", max_states),
        as_count("max_actions", max_actions),
        discounts,
        objective,
        None if save is None else os.fsencode(save),
    )
    members["model"] = members["model"] and Model(members["model"])
    return ConjectureResult(**members)
