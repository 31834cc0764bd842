"""What a model's file or environment says, or leaves for a question to settle."""

import os
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from typing import NamedTuple, NoReturn, TypeAlias
from unicodedata import normalize

from . import _core
from ._arrays import Mask, Number
from ._core import InputError
from ._keys import Keys
from ._rewards import ModelsByReward, Read

PathLike: TypeAlias = str | os.PathLike[str]


def as_names(given: Iterable[str | int]) -> list[str]:
    return [given] if isinstance(given, str) else [str(name) for name in given]


def refuse_values(terminal: object) -> None:
    if isinstance(terminal, Mapping):
        raise InputError("here terminal= only lists states: give their values in reward_file=")


@dataclass
class ReadOptions:
    """What the core's readers take, made from a user's keywords."""

    discount: Number | None
    terminal: Iterable[str | int] = ()
    objective: str | None = None
    columns: Mapping[str, str] | None = None
    ignore_columns: Iterable[str | int] = ()
    reward_file: PathLike | bytes | None = None
    strict: bool = False
    normalize: bool = False
    drop_zero_rows: bool = False
    states: Sequence[str] = field(default=(), init=False)  # These two are a frame's.
    has_singles: bool = field(default=False, init=False)

    def __post_init__(self) -> None:
        refuse_values(self.terminal)
        self.terminal, self.ignore_columns = as_names(self.terminal), as_names(self.ignore_columns)
        self.columns = dict(self.columns or {})
        self.reward_file = None if self.reward_file is None else os.fsencode(self.reward_file)


class Origin(NamedTuple):
    """What is known of a model beside the core's."""

    notes: Sequence[str] = ()
    has_discount: bool = True  # If not, the core's is 1.
    time_limit: int | None = None
    # Where outcomes that end the episode enter states: the model in which they reach a target.
    reaching: Callable[[Mask], _core.Model] | None = None
    reward_names: Sequence[str] = ("reward",)  # Those that a question can choose among.
    chosen_reward: str | None = None  # If `load` was given one.
    # Unless `load` has chosen: the model under each reward that the core lacks, or why it is bad.
    by_reward: Mapping[str, _core.Model | str] = {}
    awaits_reward: bool = False  # Whether none of those is the default, so that the core pays 0.
    state_keys: Keys | None = None
    action_keys: Keys | None = None
    endings: Set[Hashable] = frozenset()  # What only `done` outcomes enter, and so is no state.
    path: bytes = b""  # Of its file, beside which PRISM may have listed the states.

    def require_one_reward(self) -> None:
        if self.awaits_reward:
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
    read: Read, reward: str | None, keep: Callable[[], Read] | None = None, is_gym: bool = False
) -> tuple[_core.Model, Origin]:
    """A later change to the file changes no model. So the other rewards are read at once, unless
    `keep` gives a way to read them from a copy.
    """
    file = read(reward)
    others = file.other_rewards if reward is None else []
    by_reward = (
        ModelsByReward(others, keep()) if keep and others else dict(ModelsByReward(others, read))
    )
    own = [file.reward_name] if file.has_rewards and not file.awaits_reward else []
    return file.model, Origin(
        notes=file.notes,
        has_discount=file.has_discount,
        reaching=refuse_target if is_gym else None,
        reward_names=[*own, *by_reward],
        chosen_reward=None if reward is None else file.reward_name,
        by_reward=by_reward,
        awaits_reward=file.awaits_reward,
    )
