"""Reads the chapters and theorems in properties/, and finds what breaks the book's rules."""

import graphlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from markup import SUBPAGE, page_id_and_title
from places import ROOT, read, require_none

PAGE = re.compile(r"\s*/\*\* \\page (\w+) +([^\n]+)\n(.*?)\*/\n(.*)", re.DOTALL)
USES = re.compile(r"\\uses\{([^}]*)\}")
CHECKS = re.compile(r"\\checks\{([^}]*)\}")
TEST = re.compile(r"^\s*(?:TEST|TEST_F|TEST_P|TYPED_TEST|RC_GTEST_PROP)\(\s*(\w+),\s*(\w+)", re.M)
TWIN_CHECK = re.compile(r"\bcheck_\w*twin\w*\(")
COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/", re.DOTALL)
BOOK_CASES = ROOT / "src" / "generators" / "book_cases.cpp"
CASE = re.compile(r"^BookCase (\w+)\((.*?)^\}", re.DOTALL | re.M)


def distinct(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))


@dataclass(frozen=True)
class Page:
    """One file of the book: a theorem, a refutation, a lesson or a chapter's exercises."""

    path: Path
    id: str
    title: str
    prose: str
    code: str

    @property
    def file_name(self) -> str:
        return f"properties/{self.path.parent.name}/{self.path.name}"

    @property
    def uses(self) -> list[str]:
        return distinct(USES.findall(self.prose))

    @property
    def checks(self) -> list[str]:
        return distinct(CHECKS.findall(self.prose))

    @property
    def tests(self) -> list[str]:
        return [name for suite, name in tests_in(self.code) if suite == self.id]

    @property
    def code_with_helpers(self) -> str:
        """Its code, with the chapter's headers that it includes and the cases that it shares."""
        included = rf'#include "properties/{self.path.parent.name}/(\w+\.hpp)"'
        helpers = (read(self.path.parent / name) for name in re.findall(included, self.code))
        cases = CASE.findall(read(BOOK_CASES))
        shared = (body for name, body in cases if f"book_cases::{name}(" in self.code)
        return "\n".join([self.code, *helpers, *shared])

    @property
    def is_exercises(self) -> bool:
        return self.path.stem == "exercises"

    @property
    def is_lesson(self) -> bool:
        return self.path.parent.name == "introduction" and not self.is_exercises

    @property
    def is_result(self) -> bool:
        """Whether it is a theorem or a refutation."""
        return not self.is_exercises and not self.is_lesson

    @property
    def is_refutation(self) -> bool:
        return self.has_heading("The claim")

    @property
    def needs_twin(self) -> bool:
        is_existence = re.search(r"existence\s+statement", self.prose)
        return self.is_result and not self.is_refutation and not is_existence

    def has_heading(self, heading: str) -> bool:
        return re.search(rf"^## {heading}\b", self.prose, re.M) is not None


@dataclass(frozen=True)
class Chapter:
    """One folder of the book, with its files in the order of its page."""

    path: Path
    id: str
    title: str
    pages: Sequence[Page]

    @property
    def theorems(self) -> list[Page]:
        """A refutation counts as a theorem."""
        return [page for page in self.pages if page.is_result]

    @property
    def program(self) -> str:
        return f"{self.path.parent.name}_properties"


Book = Sequence[Chapter]


def pages_of(book: Book) -> list[Page]:
    return [page for chapter in book for page in chapter.pages]


def theorems_of(book: Book) -> list[Page]:
    return [theorem for chapter in book for theorem in chapter.theorems]


def tests_in(code: str) -> list[tuple[str, str]]:
    """The suite and the name of each test."""
    return TEST.findall(COMMENT.sub("", code))


def read_page(path: Path) -> Page | None:
    page = PAGE.fullmatch(read(path))
    return Page(path, *page.groups()) if page else None


def read_chapter(path: Path) -> Chapter:
    listed = distinct(SUBPAGE.findall(read(path)))
    found = filter(None, map(read_page, sorted(path.parent.glob("*.cpp"))))
    pages = sorted(found, key=lambda page: [*listed, page.id].index(page.id))
    return Chapter(path, *page_id_and_title(path), pages)


def tests_without_page(folder: Path, book: Book) -> Iterator[str]:
    pages = {page.path: page.id for page in pages_of(book)}
    for path in sorted(folder.rglob("*.[ch]pp")):
        for suite, name in tests_in(read(path)):
            if suite != pages.get(path):
                yield (
                    f"{path}: the property {suite}.{name} has no page. Its file must open with "
                    f"'/** \\page {suite} Title', in a folder that has a chapter.md"
                )


def theorem_faults(theorem: Page) -> Iterator[str]:
    for heading in ("Counterexample",) if theorem.is_refutation else ("Statement", "Proof"):
        if not theorem.has_heading(heading):
            yield f"the page has no heading '## {heading}'"
    if not theorem.is_refutation and theorem.prose.lstrip().startswith("#"):
        yield "the page does not open with its idea"
    if "Notes on the tests" in re.findall(r"^## (.*)", theorem.prose, re.M)[:-1]:
        yield "'## Notes on the tests' is not the last heading"
    if theorem.needs_twin and not TWIN_CHECK.search(COMMENT.sub("", theorem.code)):
        yield "the theorem has no false twin, and does not call itself an existence statement"


def exercise_faults(page: Page) -> Iterator[str]:
    exercises = re.split(r"^### Exercise \d+", page.prose, flags=re.M)[1:]
    for number, exercise in enumerate(exercises, 1):
        if re.findall(r"\\(?:end)?answer\b", exercise) != ["\\answer", "\\endanswer"]:
            yield f"exercise {number} needs one answer, between \\answer and \\endanswer"
    if not exercises or len(page.tests) < len(exercises):
        yield f"the page has {len(exercises)} exercises and {len(page.tests)} tests"


def page_faults(page: Page, known: set[str]) -> Iterator[str]:
    name = f"{page.path.parent.name}_exercises" if page.is_exercises else page.path.stem
    if page.id != name:
        yield f"the page {page.id} is not named after its file, as {name}"
    if not page.tests:
        yield f"the page {page.id} has no test"
    if page.is_result:
        yield from theorem_faults(page)
    if page.is_exercises:
        yield from exercise_faults(page)
    for used in page.uses:
        if used not in known:
            yield f"\\uses{{{used}}} names no theorem"


def chapter_faults(chapter: Chapter, known: set[str]) -> Iterator[str]:
    listed = SUBPAGE.findall(read(chapter.path))
    for page in chapter.pages:
        if page.id not in listed:
            yield f"{chapter.path}: {page.id} is missing from its chapter"
        yield from (f"{page.path}: {fault}" for fault in page_faults(page, known))
    if not any(page.is_exercises and [page.id] == listed[-1:] for page in chapter.pages):
        yield f"{chapter.path}: the chapter does not end with its exercises"


def dependency_faults(theorems: Sequence[Page]) -> Iterator[str]:
    for name, count in Counter(theorem.id for theorem in theorems).items():
        if count > 1:
            yield f"{count} theorems are named {name}"
    try:
        graphlib.TopologicalSorter({theorem.id: theorem.uses for theorem in theorems}).prepare()
    except graphlib.CycleError as cycle:
        yield f"a cycle of proofs: {' uses '.join(reversed(cycle.args[1]))}"


def read_book(folder: Path) -> list[Chapter]:
    """Raises SiteError if the theorems cannot be put in an order."""
    book = [read_chapter(path) for path in sorted(folder.glob("*/chapter.md"))]
    require_none(dependency_faults(pages_of(book)))
    return book


def book_faults(folder: Path, book: Book) -> Iterator[str]:
    yield from tests_without_page(folder, book)
    known = {theorem.id for theorem in theorems_of(book)}
    for chapter in book:
        yield from chapter_faults(chapter, known)
