"""A small model as a graph of its states and actions."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, TypeAlias

import numpy as np

from ._arrays import Floats
from ._core import InputError, LimitError
from ._display import model_number, only_spell_numbers, short_number
from ._drawing import PLAIN, Shown, Source, axes_for, matplotlib, shortened
from ._layout import node_positions
from ._outcomes import Outcome, has_at_most, outcomes_of
from ._public import public

MOST_CHOICES = 80
MOST_TRANSITIONS = 300
INCHES_PER_UNIT = 1.3

Style: TypeAlias = dict[str, Any]
STATE: Style = {"boxstyle": "round,pad=0.6,rounding_size=1.1", "facecolor": "#dbe9f6"}
TERMINAL = {**STATE, "facecolor": "0.88", "linewidth": 2.5}
ACTION: Style = {"boxstyle": "square,pad=0.35", "facecolor": "white", "edgecolor": "0.5"}
PLAYED = {**ACTION, "facecolor": "#fde0b2", "edgecolor": "#b35806", "linewidth": 2}


@dataclass(frozen=True)
class Edge:
    tail: int
    head: int
    text: str
    is_played: bool


@dataclass
class Graph:
    """The states come first among the nodes. Each node has its text and the style of its box."""

    nodes: list[tuple[str, Style]] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)


@public
def plot_graph(
    source: Source,
    values: Any = None,
    policy: Any = None,
    *,
    only_policy: bool = False,
    ax: Any = None,
) -> Any:
    """Draws states, their actions with rewards, and outcomes with probabilities. Returns the axes.

    A solution's values stand in the states, and its actions are coloured. `values` and `policy`
    are read as `judge` reads them, and take the place of a solution's own. `only_policy` leaves
    out the other actions.
    """
    shown = Shown.of(source, values, policy)
    if not has_at_most(shown.model, MOST_CHOICES, MOST_TRANSITIONS):
        raise LimitError(
            f"a graph shows at most {MOST_CHOICES} pairs of a state and an action, "
            f"and {MOST_TRANSITIONS} transitions"
        )
    graph = graph_of(shown, only_policy)
    # An action stays near its state, and outcomes get the more room the more there are.
    reach = max(1, len(graph.edges) / len(graph.nodes))
    states = shown.model.state_count
    lengths = [(edge.tail, edge.head, 1 if edge.tail < states else reach) for edge in graph.edges]
    points = node_positions(len(graph.nodes), lengths) * np.sqrt(reach)
    low, high = points.min(axis=0) - 0.5, points.max(axis=0) + 0.5
    width, height = (high - low) * INCHES_PER_UNIT
    ax = axes_for(ax, max(width, 5.5), height + 0.8)
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
    ax.set_axis_off()
    draw_graph(ax, graph, points)
    ax.set_title(
        "\n".join(filter(None, [settings_of(shown), shown.title()])), fontsize="medium", **PLAIN
    )
    return ax


def settings_of(shown: Shown) -> str:
    """The model's own settings, but for those that the solution's question sets aside."""
    model, asked = shown.model, {} if shown.solution is None else shown.solution._asked
    is_undiscounted = "target" in asked or asked.get("criterion") == repr("average")
    parts = []
    if model._origin.has_discount and "discount" not in asked and not is_undiscounted:
        parts.append(f"discount={model_number(model.discount)}")
    if "objective" not in asked:
        parts.append(f"objective={model.objective}")
    if model._origin.rewards.own is None:
        parts.append("no reward is shown, since none was loaded")
    return f"Model: {', '.join(parts)}" if parts else ""


def value_texts(shown: Shown) -> list[str] | None:
    if shown.solution is not None and shown.given_values is None:
        return [short_number(value) for value in shown.solution.values]
    values = shown.values()
    return None if values is None else [f"{value:.6g}" for value in values]


def name_texts(names: dict[int, str], kind: str) -> dict[int, str]:
    """A bare number gets a word that says what it counts."""
    prefix = f"{kind} " if only_spell_numbers(names) else ""
    return {number: prefix + shortened(name) for number, name in names.items()}


def state_nodes(shown: Shown) -> list[tuple[str, Style]]:
    model, nodes = shown.model, []
    values, marks = value_texts(shown), model.labels or {"start": [*model.starts]}
    for state, name in name_texts(dict(enumerate(model.state_names)), "state").items():
        lines = [name, *(f"[{shortened(mark)}]" for mark in marks if state in marks[mark])]
        lines += [f"v = {values[state]}"] if values else []
        nodes.append(("\n".join(lines), TERMINAL if model._terminal[state] else STATE))
    return nodes


def graph_of(shown: Shown, only_policy: bool) -> Graph:
    model, policy = shown.model, shown.policy()
    if only_policy and policy is None:
        raise InputError("only_policy=True needs a solution or a policy")
    graph, names = Graph(state_nodes(shown)), name_texts(model.action_names, "action")
    for (state, action), row in groupby(sorted(outcomes_of(model), key=pair_of), pair_of):
        share = policy[state].get(action, 0) if policy else 0
        if share or not only_policy:
            name = names[action] + (f" ({share:.0%})" if 0 < share < 1 else "")
            add_action(graph, name, list(row), share > 0, model._origin.rewards.own is not None)
    return graph


def pair_of(outcome: Outcome) -> tuple[int, int]:
    return outcome.state, outcome.action


def add_action(graph: Graph, name: str, row: list[Outcome], is_played: bool, pays: bool) -> None:
    """An end of the episode stands in the action's box, which spares the graph a crowded node."""

    def reward_of(outcome: Outcome) -> list[str]:
        return [f"r = {model_number(outcome.reward)}"] if pays else []

    pays_alike = len({outcome.reward for outcome in row}) == 1
    node, lines = len(graph.nodes), [name, *(reward_of(row[0]) if pays_alike else [])]
    graph.edges.append(Edge(row[0].state, node, "", is_played))
    for outcome in row:
        facts = [] if outcome.probability == 1 else [model_number(outcome.probability)]
        facts += [] if pays_alike else reward_of(outcome)
        if outcome.next is None:
            lines.append(f"ends: {', '.join(facts)}" if facts else "ends")
        else:
            graph.edges.append(Edge(node, outcome.next, "\n".join(facts), is_played))
    graph.nodes.append(("\n".join(lines), PLAYED if is_played else ACTION))


def draw_graph(ax: Any, graph: Graph, points: Floats) -> None:
    centred: Style = {"ha": "center", "va": "center", "color": "black", **PLAIN}
    boxes = []
    for point, (text, style) in zip(points, graph.nodes, strict=True):
        # An arrow ends at a box, which learns its size as it is drawn. So a node is drawn both
        # before the arrows and over them.
        boxes.append(
            ax.text(*point, text, bbox=style, size=9, zorder=1, **centred).get_bbox_patch()
        )
        ax.text(*point, text, bbox=style, size=9, zorder=3, **centred)
    taken = list(points)
    # Edges between the same two nodes fan out.
    counts = Counter(frozenset((edge.tail, edge.head)) for edge in graph.edges)
    drawn: Counter[frozenset[int]] = Counter()
    for edge in graph.edges:
        ends = frozenset((edge.tail, edge.head))
        bend = (drawn[ends] - (counts[ends] - 1) / 2) * min(0.6, 2.4 / counts[ends])
        bend = (bend if edge.tail < edge.head else -bend) if counts[ends] > 1 else 0.08
        drawn[ends] += 1
        tail, head = points[edge.tail], points[edge.head]
        arrow = matplotlib("patches").FancyArrowPatch(
            tail,
            head,
            patchA=boxes[edge.tail],
            patchB=boxes[edge.head],
            arrowstyle="-|>",
            connectionstyle=f"arc3,rad={bend}",
            mutation_scale=12,
            color=PLAYED["edgecolor"] if edge.is_played else "0.5",
            linewidth=1.6 if edge.is_played else 0.9,
            zorder=2,
            clip_on=False,
        )
        ax.add_patch(arrow)
        if edge.text:
            taken.append(clearest_place(tail, head, bend, taken))
            backing = {"facecolor": "white", "edgecolor": "none", "pad": 1}
            ink = PLAYED["edgecolor"] if edge.is_played else "0.25"
            ax.text(
                *taken[-1], edge.text, bbox=backing, size=8, zorder=4, **centred | {"color": ink}
            )


def clearest_place(tail: Floats, head: Floats, bend: float, taken: list[Floats]) -> Any:
    """A point on an arrow's Bezier curve for its text: the middle, unless that is crowded."""
    dx, dy = head - tail
    control = (tail + head) / 2 + bend * np.array([dy, -dx])
    places = [
        (1 - t) ** 2 * tail + 2 * t * (1 - t) * control + t**2 * head
        for t in (0.5, 0.4, 0.6, 0.3, 0.7, 0.2, 0.8)
    ]
    return max(places, key=lambda at: min(0.45, float(np.hypot(*np.subtract(taken, at).T).min())))
