"""A model's outcomes one by one, for tables and pictures."""

from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from ._display import Table, model_number, printable
from ._frames import frame_of, labels_of, state_labels
from ._outline import Outline

HEADINGS = ("state", "action", "next", "probability", "reward")  # Those of a model's CSV file.


class Outcome(NamedTuple):
    state: int
    action: int
    next: int | None  # None ends the episode.
    probability: Fraction
    reward: Fraction  # The action's expected reward, unless an audit posed one for each outcome.


def outcomes_of(model: Outline) -> list[Outcome]:
    states, actions = (column.tolist() for column in model._choices)
    end = model.state_count
    return [
        Outcome(states[choice], actions[choice], None if to == end else to, probability, reward)
        for choice, to, probability, reward in model._core.exact_outcomes()
    ]


def has_at_most(model: Outline, choices: int, transitions: int) -> bool:
    """Whether the model is so small, without working out its exact numbers."""
    return (
        model.state_count <= choices
        and model._core.stored_transitions() <= transitions
        and len(model._choices.states) <= choices
    )


def float_columns(model: Outline) -> list[Any]:
    """Each outcome's choice, successor, probability and reward."""
    if listed := model._core.listed_outcomes():
        return [np.array(column) for column in zip(*listed, strict=True)]
    rows = model._float_rows()
    choices = rows.choice_of_each_entry()
    acts = ~model._terminal[model._choices.states[choices]]
    columns = choices, rows.transitions.indices, rows.transitions.data, rows.rewards[choices]
    return [column[acts] for column in columns]


def outcome_frame(model: Outline, exact: bool) -> Any:
    columns: list[Any]
    if exact:
        rows = model._core.exact_outcomes()
        columns = [[row[place] for row in rows] for place in range(4)]
    else:
        columns = float_columns(model)
    choices, successors, probabilities, rewards = columns
    states, actions = [*state_labels(model.state_names), None], labels_of(model.action_names)
    labelled = (
        [states[state] for state in model._choices.states[choices].tolist()],
        [actions[action] for action in model._choices.actions[choices].tolist()],
        [states[state] for state in successors],
    )
    return frame_of(dict(zip(HEADINGS, (*labelled, probabilities, rewards), strict=True)))


def outcome_table(model: Outline) -> Table:
    outcomes, actions = outcomes_of(model), model.action_names
    # While a file's reward is not chosen, the core's model pays 0 in place of one.
    headings = HEADINGS if model._origin.rewards.own is not None else HEADINGS[:-1]

    def row(place: int) -> list[str]:
        state, action, to, probability, reward = outcomes[place]
        successor = "(end of episode)" if to is None else model._state_name(to)
        names = map(printable, (model._state_name(state), actions[action], successor))
        return [*names, model_number(probability), model_number(reward)][: len(headings)]

    return Table.abridged(f"Model: {model._summary()}", headings, len(outcomes), row)
