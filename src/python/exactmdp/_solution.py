"""The oracle's optimal values and policy."""

import os
from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any, Unpack

from . import _core
from ._arrays import Indices, as_float, read_only
from ._core import InputError
from ._display import long_number, printable
from ._evaluation import Evaluation, stated_question
from ._files import PathLike
from ._frames import labels_of
from ._model import Model
from ._public import public_members
from ._question import Question, pose


@public_members
class Solution(Evaluation):
    """Optimal values and a policy that attains them: exactly, or within the bounds.

    Under a horizon, the values and the policy are those of the first step.
    """

    @classmethod
    def load(cls, path: PathLike, model: Model, **question: Unpack[Question]) -> "Solution":
        """Reads what `save` or `exactmdp solve --json` wrote, if `verify` accepts it.

        The file says its criterion and its horizon. Give the question's other keywords again.
        """
        if not isinstance(model, Model):
            raise TypeError("give the path and then the model: Solution.load(path, model)")
        try:
            return cls._verified(path, model, question)
        except InputError:
            found = _core.any_solution_in(os.fsencode(path), model._core)
            asked = stated_question(fitting(path, found))
            if asked.keys() <= question.keys():
                raise
        asked.update(question)
        return cls._verified(path, model, asked)

    @classmethod
    def _verified(cls, path: PathLike, model: Model, question: Question) -> "Solution":
        posed = pose(model, question)
        core = fitting(path, solution_in(path, model, posed, question))
        if (rejection := _core.verify(posed, core)) is not None:
            raise not_accepted(path, rejection)
        return cls(model, core, _core.final_states(posed), question)

    def save(self, path: PathLike) -> None:
        """Writes `to_json()`."""
        self._core.save(self.model._core, os.fsencode(path))

    def to_json(self) -> str:
        """The text of a solution file, with the certificate that `verify` checks."""
        return self._core.json(self.model._core)

    @cached_property
    def policy(self) -> list[int | None]:
        """An action for each state, and None where no action is needed."""
        return self._listed(self.policy_array)

    @cached_property
    def policy_array(self) -> Indices:
        """The policy, read-only. Its entry means nothing where no action is needed."""
        return read_only(self._core.policy())

    @cached_property
    def policies(self) -> list[list[int | None]] | None:
        """Under a horizon, the policy of each step in the order of play."""
        steps = self.policies_array
        return None if steps is None else [self._listed(step) for step in steps]

    @cached_property
    def policies_array(self) -> Indices | None:
        """The same in the shape (N, S), read-only."""
        steps = self._core.steps()
        return read_only(self._core.policies()).reshape(steps, -1) if steps else None

    @cached_property
    def greedy_actions(self) -> list[list[int]] | None:
        """For each state, every action that attains the Bellman optimum. None unless `exact`."""
        greedy = self._core.greedy_actions()
        if greedy is None:
            return None
        return [[] if ends else actions for actions, ends in zip(greedy, self._ends, strict=True)]

    @cached_property
    def bias(self) -> list[Fraction] | None:
        """Under the average criterion, each state's exact bias, whose long-run mean is 0."""
        return self._core.bias()

    @property
    def policy_loss_bound(self) -> Fraction:
        """In no state does the policy lose more than this."""
        return self._core.policy_loss_bound()

    def _bounds(self) -> dict[str, Fraction]:
        return {**super()._bounds(), "policy_loss_bound": self.policy_loss_bound}

    def _listings(self) -> list[str]:
        labels = labels_of(self.model.action_names)

        def action(state: int) -> str:
            return repr(None if self._ends[state] else labels[self.policy_array[state]])

        return [*super()._listings(), f"policy={self._by_name(action)}"]

    def _cells(self) -> dict[str, Callable[[int], str]]:
        names, bias = self.model.action_names, self.bias or []

        def action(state: int) -> str:
            return "" if self._ends[state] else printable(names[self.policy_array[state]])

        cells = super()._cells()
        if bias:
            cells["bias"] = lambda state: long_number(bias[state])
        return {**cells, "action": action}

    def _columns(self, part: str, exact: bool) -> dict[Any, Any]:
        labels = labels_of(self.model.action_names)

        def labelled(policy: list[int | None]) -> list[Any]:
            return [None if action is None else labels[action] for action in policy]

        if part == "policies" and self.policies is not None:
            return dict(enumerate(map(labelled, self.policies)))
        columns = super()._columns(part, exact)
        if part != "values":
            return columns
        if self.bias is not None:
            columns["bias"] = [x if exact else as_float(x) for x in self.bias]
        return {**columns, "action": labelled(self.policy)}

    def _listed(self, policy: Indices) -> list[int | None]:
        actions = zip(policy.tolist(), self._ends.tolist(), strict=True)
        return [None if ends else action for action, ends in actions]


def solution_in(
    path: PathLike, model: Model, posed: _core.Model, question: Question
) -> _core.Solution | str:
    """A file's solution, or why it is one for another model or question."""
    reward = question.get("reward") or model._origin.rewards.own
    return _core.solution_in(os.fsencode(path), posed, reward)


def fitting(path: PathLike, found: _core.Solution | str) -> _core.Solution:
    if isinstance(found, str):
        raise not_accepted(path, found)
    return found


def not_accepted(path: PathLike, reason: str) -> InputError:
    return InputError(
        f"{os.fspath(path)} is not accepted for this model and question: {reason}; "
        "if `solve` was given keywords such as discount= or target=, give them here too"
    )
