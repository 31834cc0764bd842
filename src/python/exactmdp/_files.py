"""A model file, with what it leaves for a question to settle."""

import os
from collections.abc import Callable, Mapping, Sequence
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
    names: Sequence[str] = ("reward",)  # Those that are left to choose among.
    # While none is chosen: the model under each, or why it cannot be read.
    others: Mapping[str, _core.Model | str] = field(default_factory=dict)

    def require_own(self) -> None:
        """Raises InputError if there are several and none is chosen."""
        _core.choose_reward(self.names, None)

    def has_same_choice(self, other: "Rewards") -> bool:
        def same(ours: _core.Model | str, theirs: _core.Model | str) -> bool:
            if isinstance(ours, str) or isinstance(theirs, str):
                return ours == theirs
            return ours.equals(theirs)

        return self.others.keys() == other.others.keys() and all(
            same(model, other.others[name]) for name, model in self.others.items()
        )

    def model_paying(self, name: str, own_model: _core.Model) -> _core.Model:
        if self.was_chosen and normalize("NFC", name) != normalize("NFC", self.names[0]):
            raise InputError(f"the model was loaded with reward={self.own!r}, and has no other")
        found = self.others.get(self.names[_core.choose_reward(self.names, name)], own_model)
        if isinstance(found, str):
            raise InputError(found)
        return found


def rewards_of(
    file: _core.ModelFile, was_chosen: bool, read: Callable[[str], _core.ModelFile]
) -> Rewards:
    """All are read at once, so that a later change to the file does not change the model."""
    if was_chosen or not file.other_rewards:
        return Rewards(file.reward_name, was_chosen, [file.reward_name] if file.has_rewards else [])
    models: dict[str, _core.Model | str] = {}
    for name in file.other_rewards:
        try:
            models[name] = read(name).model
        except InputError as error:
            models[name] = str(error)
    return Rewards(None, names=file.other_rewards, others=models)
