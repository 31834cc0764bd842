"""What every public call and every public object shares."""

from collections.abc import Callable, Iterable
from functools import cached_property, wraps
from types import FunctionType
from typing import Any, ParamSpec, TypeVar

from . import _core

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Class = TypeVar("Class", bound=type)

CALLER = 3  # The `stacklevel` at which a public function warns its caller.


def public(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Runs a function in the default floating-point environment, and then restores the caller's.

    Any library may have turned on flush-to-zero or another rounding mode, and NumPy obeys both.
    """

    @wraps(function)
    def entered(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Result:
        __tracebackhide__ = True
        with _core.DefaultFloatEnvironment():
            return function(*arguments, **keywords)

    return entered


def public_members(kind: Class) -> Class:
    """Applies `public` to each method and property of a class that is not private."""
    member: Any
    for name, member in list(vars(kind).items()):
        if name.startswith("_") and not name.endswith("_"):
            continue
        if isinstance(member, cached_property):
            member.func = public(member.func)
        elif isinstance(member, property) and member.fget:
            setattr(kind, name, property(public(member.fget)))
        elif isinstance(member, classmethod):
            setattr(kind, name, classmethod(public(member.__func__)))
        elif isinstance(member, FunctionType):
            setattr(kind, name, public(member))
    return kind


def refuse_keywords(unknown: Iterable[str]) -> None:
    for keyword in unknown:
        raise TypeError(f"unexpected keyword argument {keyword!r}")


class Immutable:
    """The base of objects that never change, and work out some of their members only when asked."""

    def __getstate__(self) -> dict[str, Any]:
        """A pickle or a copy leaves out what can be worked out again."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }
