"""A model file, with what it leaves for a question to settle."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias
from unicodedata import normalize

from . import _core
from ._core import InputError

PathLike: TypeAlias = str | os.PathLike[str]


@dataclass(frozen=True)
class Rewards:
    """The rewards that a question can choose among. A model with only one calls it `reward`."""

    own: str | None = "reward"  # That of the model itself. If None, it pays 0 in place of one.
    was_chosen: bool = False  # Whether `load` was given `reward=`.
    are_absent: bool = False  # Whether the file has none.
    # While none is chosen: the model under each, or why it cannot be read.
    others: Mapping[str, _core.Model | str] = field(default_factory=dict)

    def require_own(self) -> None:
        if self.own is None:
            raise InputError(f"choose a reward with reward=; the rewards are {list(self.others)}")

    def has_same_choice(self, other: "Rewards") -> bool:
        def same(ours: _core.Model | str, theirs: _core.Model | str) -> bool:
            if isinstance(ours, str) or isinstance(theirs, str):
                return ours == theirs
            return ours.equals(theirs)

        return self.others.keys() == other.others.keys() and all(
            same(model, other.others[name]) for name, model in self.others.items()
        )

    def model_paying(self, name: str, own_model: _core.Model) -> _core.Model:
        if self.are_absent:
            raise InputError(f"there is no reward {name!r}; the model has none")
        models = self.others if self.own is None else {self.own: own_model}
        found = [models[key] for key in models if normalize("NFC", key) == normalize("NFC", name)]
        if not found and self.was_chosen:
            raise InputError(f"the model was loaded with reward={self.own!r}, and has no other")
        if not found:
            raise InputError(f"there is no reward {name!r}; the rewards are {list(models)}")
        if isinstance(found[0], str):
            raise InputError(found[0])
        return found[0]


def rewards_of(
    file: _core.ModelFile, was_chosen: bool, read: Callable[[str], _core.ModelFile]
) -> Rewards:
    """All are read at once, so that a later change to the file does not change the model."""
    if was_chosen or not file.other_rewards:
        return Rewards(file.reward_name, was_chosen, are_absent=not file.has_rewards)
    models: dict[str, _core.Model | str] = {}
    for name in file.other_rewards:
        try:
            models[name] = read(name).model
        except InputError as error:
            models[name] = str(error)
    return Rewards(None, others=models)
