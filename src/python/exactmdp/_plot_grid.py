"""Values and a policy, where the states are the cells of a grid."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Floats
from ._core import InputError
from ._drawing import PLAIN, Shown, Source, axes_for, grid_shape, matplotlib, shortened
from ._model import Model
from ._public import public
from ._solution import Solution

# Rows down and columns right.
STEPS = {"←": (0, -1), "→": (0, 1), "↑": (-1, 0), "↓": (1, 0)}
STEPS |= {"↖": (-1, -1), "↗": (-1, 1), "↙": (1, -1), "↘": (1, 1)}
TYPED_ARROWS = {"<": "←", ">": "→", "^": "↑", "v": "↓"}

LONGEST_SIDE_WITH_NUMBERS = 16
LONGEST_SIDE_WITH_ACTIONS = 50

Arrows: TypeAlias = Mapping[int, str] | Mapping[str, str] | Sequence[str]


@public
def plot_grid(
    source: Source,
    shape: tuple[int, int],
    values: Any = None,
    policy: Any = None,
    *,
    arrows: Arrows | None = None,
    ax: Any = None,
) -> Any:
    """Draws values as colours and a policy as arrows, with the states by rows. Returns the axes.

    `values` and `policy` are read as `judge` reads them, and take the place of a solution's own.
    `arrows` gives each action's direction, such as "<v>^". Without it the transitions show the
    directions or, if they do not, the actions' names are written.
    """
    shown = Shown.of(source, values, policy)
    rows, columns = grid_shape(shape, shown.model.state_count)
    numbers, played = shown.values(), shown.policy()
    if numbers is None and played is None:
        raise InputError("there is nothing to draw: give a solution, values or a policy")
    side, remarks = max(rows, columns), []
    if played is not None and side > LONGEST_SIDE_WITH_ACTIONS:
        if numbers is None:
            raise InputError(
                f"a policy is drawn on at most {LONGEST_SIDE_WITH_ACTIONS} cells a side"
            )
        played, remarks = None, ["the grid is too large to show the policy"]
    directions = {}
    if played is not None:
        model = shown.model
        directions = usual_moves(model, columns) if arrows is None else read_arrows(model, arrows)

    ax = grid_axes(ax, rows, columns)
    inks = draw_cells(ax, np.full(rows * columns, np.nan) if numbers is None else numbers, columns)
    has_numbers = numbers is not None and side <= LONGEST_SIDE_WITH_NUMBERS
    if numbers is not None and has_numbers:
        write_values(ax, numbers, columns, inks, 0 if played is None else -0.32)
    if played is not None:
        remarks = draw_policy(ax, shown, played, directions, columns, inks, 0.12 * has_numbers)
    ax.set_title(shown.title(), fontsize="medium", **PLAIN)
    ax.set_xlabel("\n".join(remarks), **PLAIN)
    return ax


def grid_axes(given: Any, rows: int, columns: int) -> Any:
    cell = min(0.8, 9 / max(rows, columns))
    return axes_for(given, max(cell * columns + 2, 6), max(cell * rows + 1.3, 2.5))


def draw_cells(ax: Any, numbers: Floats, columns: int, label: str = "value") -> list[str]:
    """Colours the cells. Returns for each a colour that can be read on it."""
    finite = np.isfinite(numbers)
    colours = matplotlib("pyplot").get_cmap("viridis").with_extremes(bad="0.92")
    image = ax.imshow(
        np.where(finite, numbers, np.nan).reshape(-1, columns),
        cmap=colours,
        origin="upper",
        interpolation="nearest",
    )
    for axis in ax.xaxis, ax.yaxis:
        axis.set_major_locator(matplotlib("ticker").MaxNLocator(integer=True, min_n_ticks=1))
    ax.grid(False)
    if infinite := [f"{x:+}" for x in np.unique(numbers[np.isinf(numbers)])]:
        label += f" (grey: {' or '.join(infinite)})"
    if finite.any():
        ax.figure.colorbar(image, cax=ax.inset_axes([1.03, 0, 0.04, 1]), label=label)
    is_dark = finite & (image.norm(np.where(finite, numbers, 0)).filled(1) < 0.6)
    return ["white" if dark else "black" for dark in is_dark.tolist()]


def write_values(ax: Any, numbers: Floats, columns: int, inks: list[str], lift: float) -> None:
    for state, number in enumerate(numbers):
        if not math.isnan(number):
            row, column = divmod(state, columns)
            write(ax, column, row + lift, f"{number:.3g}", inks[state])


def write(ax: Any, x: float, y: float, text: str, ink: str, **style: Any) -> None:
    ax.text(x, y, text, color=ink, fontsize=8, ha="center", va="center", **style, **PLAIN)


def draw_policy(
    ax: Any,
    shown: Shown,
    played: list[dict[int, float]],
    directions: dict[int, str],
    columns: int,
    inks: list[str],
    drop: float,
) -> list[str]:
    """Returns the lines that explain the arrows."""
    names = shown.model.action_names
    ties: list[list[int]] = [[] for _ in played]
    if shown.given_policy is None and isinstance(shown.solution, Solution):
        ties = shown.solution.greedy_actions or ties
    has_ties, length = False, 0.42 - drop
    for state in np.flatnonzero(~ends_at_once(shown.model)).tolist():
        row, column = divmod(state, columns)
        centre = np.array([column, row + drop])
        if words := [shortened(names[each]) for each in played[state] if each not in directions]:
            write(ax, column, row + drop, "\n".join(words), inks[state], weight="bold")
        for action in directions.keys() & {*played[state], *ties[state]}:
            is_tie = action not in played[state]
            has_ties |= is_tie
            step = np.flip(STEPS[directions[action]])
            step = step / np.linalg.norm(step) * length
            tail = centre - step if len({*played[state], *ties[state]}) == 1 else centre
            ax.arrow(
                *tail,
                *(centre + step - tail),
                width=0.02 if is_tie else 0.05,
                head_width=(0.4 if is_tie else 0.65) * length,
                head_length=0.5 * length,
                length_includes_head=True,
                linewidth=0,
                color=inks[state],
                alpha=0.45 if is_tie else 0.25 + 0.75 * np.clip(played[state][action], 0, 1),
            )
    legend = "    ".join(f"{shortened(names[each])} {arrow}" for each, arrow in directions.items())
    return [legend, "faint arrows tie in the Bellman equation"] if has_ties else [legend]


def ends_at_once(model: Model) -> Any:
    """By state: whether every action ends the episode and pays the same, as in a lake's hole."""
    (transitions, rewards), states = model._float_rows(), model._choices.states
    first = np.searchsorted(states, states)
    goes_on = transitions.indices[transitions.indptr[:-1]] < model.state_count
    matters = np.bincount(states, goes_on | (rewards != rewards[first]))
    return matters[: model.state_count] == 0


def usual_moves(model: Model, columns: int) -> dict[int, str]:
    """Each action's arrow, if the moves to neighbouring cells tell all the actions apart.

    A step counts with its mean chance over the cells from which any action takes it. So walls and
    holes do not matter, and a slip to the left cancels one to the right.
    """
    rows, (states, actions) = model._float_rows(), model._choices
    choices = rows.choice_of_each_entry()
    starts, successors = states[choices], rows.transitions.indices
    steps = np.subtract(np.divmod(successors, columns), np.divmod(starts, columns)).T
    is_cell = successors < model.state_count
    entries = {step: (steps == step).all(axis=1) & is_cell for step in STEPS.values()}
    cells = {step: len(np.unique(starts[taken])) for step, taken in entries.items()}
    # A rare step, such as a fall from a cliff to the cell beside it, counts for little.
    fewest = max(1, max(cells.values()) / 2)
    arrow_of: dict[Any, str] = {step: arrow for arrow, step in STEPS.items()}
    moves = {}
    for action in model.action_names:
        chances = rows.transitions.data * (actions[choices] == action)
        total = np.zeros(2)
        for step, taken in entries.items():
            total += np.multiply(step, chances[taken].sum() / max(cells[step], fewest))
        if (size := abs(total).max()) > 0.1:
            moves[action] = arrow_of[tuple(np.round(total / size))]
    # One action may stay where it is.
    are_distinct = len(set(moves.values())) == len(moves) >= max(len(model.action_names) - 1, 2)
    return moves if are_distinct else {}


def read_arrows(model: Model, arrows: Arrows) -> dict[int, str]:
    names = model.action_names
    if not isinstance(arrows, Mapping) and len(arrows) != len(names):
        raise InputError(f"the model has {len(names)} actions, and arrows= has {len(arrows)}")
    given: Any = arrows if isinstance(arrows, Mapping) else dict(zip(names, arrows, strict=True))
    numbers: dict[Any, int] = {action: action for action in names}
    numbers |= {name: action for action, name in names.items()}
    directions = {}
    for action, arrow in given.items():
        if action not in numbers:
            raise InputError(f"arrows=: the model has no action {action!r}")
        if arrow == ".":
            continue
        if arrow not in (*TYPED_ARROWS, *STEPS):
            known = " ".join([*TYPED_ARROWS, *STEPS])
            raise InputError(f"arrows=: {arrow!r} is none of {known}, nor . for no arrow")
        directions[numbers[action]] = TYPED_ARROWS.get(arrow, arrow)
    return directions
