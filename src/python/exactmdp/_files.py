"""What a model's file or environment says, or leaves for a question to settle."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, NoReturn, TypeAlias
from unicodedata import normalize

from . import _core
from ._arrays import Mask
from ._core import InputError

PathLike: TypeAlias = str | os.PathLike[str]


class Origin(NamedTuple):
    """What is known of a model beside the core's."""

    notes: Sequence[str] = ()
    has_discount: bool = True  # If not, the core's is 1.
    time_limit: int | None = None
    # Where outcomes that end the episode enter states: the model in which they reach a target.
    reaching: Callable[[Mask], _core.Model] | None = None
    reward_names: Sequence[str] = ("reward",)  # Those that a question can choose among.
    chosen_reward: str | None = None  # If `load` was given one.
    # While none of several is chosen, and the core pays 0: the model under each, or why it is bad.
    by_reward: Mapping[str, _core.Model | str] = {}

    def require_one_reward(self) -> None:
        _core.choose_reward(self.reward_names, None)

    def model_paying(self, name: str, own_model: _core.Model) -> _core.Model:
        if self.chosen_reward and normalize("NFC", name) != normalize("NFC", self.chosen_reward):
            raise InputError(
                f"the model was loaded with reward={self.chosen_reward!r}, and has no other"
            )
        place = _core.choose_reward(self.reward_names, name) or 0
        found = self.by_reward.get(self.reward_names[place], own_model)
        if isinstance(found, str):
            raise InputError(found)
        return found


def refuse_target(target: Mask) -> NoReturn:
    raise InputError(
        "load forgets where a `done` outcome leads, which target= needs: "
        "give the file's table to Model.from_gymnasium"
    )


def read_model(
    read: Callable[[str | None], _core.ModelFile], reward: str | None, is_gym: bool
) -> tuple[_core.Model, Origin]:
    """All rewards are read at once, so that a later change to the file changes no model."""
    file = read(reward)
    by_reward: dict[str, _core.Model | str] = {}
    for name in file.other_rewards if reward is None else ():
        try:
            by_reward[name] = read(name).model
        except InputError as error:
            by_reward[name] = str(error)
    return file.model, Origin(
        notes=file.notes,
        has_discount=file.has_discount,
        reaching=refuse_target if is_gym else None,
        reward_names=list(by_reward) or ([file.reward_name] if file.has_rewards else []),
        chosen_reward=None if reward is None else file.reward_name,
        by_reward=by_reward,
    )
