"""The outcome of an audit, as plain data."""

import json
import os
from dataclasses import dataclass, fields
from html import escape
from pathlib import Path
from typing import Any, Literal

from . import _core
from ._display import without_formulas
from ._files import PathLike
from ._judge import Verdict, verdict_of
from ._model import Model
from ._public import public
from ._solution import Solution


@dataclass(frozen=True, repr=False)
class Counterexample:
    """One finding of an audit. Call the solver with `model` to see it again."""

    kind: Literal["wrong-answer", "crash", "timeout", "bad-output"]
    part: Literal["values", "policy", "q_values", "bounds"] | None  # Wrong, or missing.
    cause: str | None  # The judge's first cause, or the gist of a message.
    title: str  # Those three in words.
    models: int  # How many of the audit's models showed it.
    known: bool
    unwatched_models: int  # If it is known: how many models its record does not cover.
    case: str  # The name of the model that was shrunk.
    description: str
    hint: str | None  # On a keyword that leaves such models out, or on why it is not known.
    model: Model
    solution: Solution
    verdict: Verdict | None  # On a wrong answer.
    fully_shrunk: bool
    repeats: bool  # Whether it failed again when it was asked again.
    _text: str
    _files: dict[str, str]  # The text of each, by name.

    def save(self, folder: PathLike) -> list[Path]:
        """Writes it for `replay=` and `known=`. Returns the model's file and the solution's."""
        for name, text in self._files.items():
            _core.save_text(name, text, os.fsencode(folder))
        return [Path(folder, name) for name in self._files]

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


@dataclass(frozen=True, repr=False)
class AuditReport:
    """The outcome of an audit. It is true if the solver passed, and prints as a report."""

    passed: bool
    findings: list[Counterexample]  # The new ones, and then the known ones.
    gone: dict[Path, str]  # The title of each known finding that no model showed, by its file.
    models_posed: int
    models_passed: int
    unsupported: dict[str, int]  # How many models the solver declined, by its reason.
    stopped_early: bool
    summary: str  # The report's first lines, with one for each finding.
    _text: str
    _json: str
    _junit: str

    @property
    def counterexample(self) -> Counterexample | None:
        """The first new finding."""
        return next((found for found in self.findings if not found.known), None)

    @property
    def models_unsupported(self) -> int:
        return sum(self.unsupported.values())

    def save(self, folder: PathLike) -> list[Path]:
        """Saves each finding. Returns the two files of one after those of another."""
        return [path for found in self.findings for path in found.save(folder)]

    def to_json(self) -> str:
        return self._json

    def to_junit(self) -> str:
        return self._junit

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        headline, *lines = self.summary.split("\n")
        headings = "".join(f"<th>{word}</th>" for word in ("", "finding", "models", "example"))
        rows = "".join(html_row(number, found) for number, found in enumerate(self.findings, 1))
        table = f"<table><tr>{headings}</tr>{rows}</table>" if rows else ""
        rest = "<br>".join(map(escape, lines[len(self.findings) :]))
        return without_formulas(f"<p><b>{escape(headline)}</b></p>{table}<p>{rest}</p>")


def html_row(number: int, found: Counterexample) -> str:
    states = found.model.state_count
    size = f"{states} state{'' if states == 1 else 's'}"
    cells = (
        number,
        f"<code>{escape(found.title)}</code>{' (known)' if found.known else ''}",
        found.models,
        f"<details><summary>{size}</summary>{found._repr_html_()}</details>",
    )
    return "<tr>" + "".join(f'<td style="text-align: left">{cell}</td>' for cell in cells) + "</tr>"


def completed(kind: type, members: dict[str, Any], document: dict[str, Any]) -> Any:
    """A dataclass of these members. Its others are those of the JSON document."""
    return kind(**{field.name: (document | members)[field.name] for field in fields(kind)})


def counterexample_of(found: dict[str, Any], document: dict[str, Any]) -> Any:
    model = found["model"] = Model(found["model"])
    found["solution"] = Solution(model, found["solution"])
    found["verdict"] = found["verdict"] and verdict_of(model, *found["verdict"])
    return completed(Counterexample, found, document)


@public
def report_of(members: dict[str, Any]) -> AuditReport:
    document = json.loads(members["_json"])
    members["findings"] = list(map(counterexample_of, members["findings"], document["findings"]))
    members["gone"] = {Path(os.fsdecode(path)): title for path, title in members["gone"].items()}
    members["summary"] = members["summary"].rstrip()
    report: AuditReport = completed(AuditReport, members, document)
    return report
