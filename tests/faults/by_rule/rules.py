"""Derives faults from a C++ file by rule, and writes the file with all of them behind switches.

libclang says which stretches of the text are expressions and statements. Operators are then read
from the text between them, which treats built-in, overloaded and dependent ones alike.
"""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from clang.cindex import Cursor, CursorKind, Diagnostic, Index

Span = tuple[int, int]

STRING = r'"(?:\\.|[^"\\\n])*"'
OPERATOR = re.compile(r"\s*(&&|\|\||[<>=!]=|[-+*/<>])\s*")
NUMBER = re.compile(r"\.?\d([\w.']|(?<=[eEpP])[-+])*")
# For each order: its function object, the order that differs on equal operands, and its reverse.
ORDERS = {
    "<": ("less", "<=", ">"),
    "<=": ("less_equal", "<", ">="),
    ">": ("greater", ">=", "<"),
    ">=": ("greater_equal", ">", "<="),
}
SCOPES = {"NAMESPACE", "CLASS_DECL", "STRUCT_DECL", "CLASS_TEMPLATE", "FRIEND_DECL"}
LOOPS = {"FOR_STMT", "CXX_FOR_RANGE_STMT", "WHILE_STMT"}


@dataclass
class Edit:
    """Text to put around a span. In `before`, `@0` and `@1` stand for its faults' numbers."""

    span: Span
    faults: list[str]
    before: str
    after: str = ""
    comma: Span | None = None  # An operator that becomes a comma.
    line: int = 0


def number_of(file: str, fault: str) -> int:
    """Depends on nothing else, so that an edit of one file recompiles no other."""
    return int(hashlib.sha256(f"{file} {fault}".encode()).hexdigest()[:15], 16)


def code_of(path: Path) -> str:
    """The text with blanks for comments, and one character a byte, as libclang counts."""
    return re.sub(
        rf"({STRING}|'\\?.')|//[^\n]*|/\*.*?\*/",
        lambda found: found[1] or re.sub(r"[^\n]", " ", found[0]),
        path.read_text(encoding="latin-1"),
        flags=re.DOTALL,
    )


def span_of(cursor: Cursor) -> Span:
    return cursor.extent.start.offset, cursor.extent.end.offset


@dataclass
class Definition:
    """Finds the edits of one function or member."""

    code: str
    edits: list[Edit] = field(default_factory=list)
    expressions: set[Span] = field(default_factory=set)
    around: list[Span] = field(default_factory=list)  # The ancestors of what is visited.
    seen: set[tuple[Span, str]] = field(default_factory=set)

    def text(self, span: Span) -> str:
        return re.sub(r"\s*\n\s*", " ", self.code[span[0] : span[1]])

    def name(self, span: Span, change: str) -> str:
        """Does not depend on the wording of messages, or on where lines are broken."""
        code = re.sub(rf"{STRING}(\s*{STRING})*", '""', self.text(span))
        return "`" + re.sub(r"([({]) ", r"\1", code) + f"` {change}"

    def place(self, span: Span) -> str:
        """The code around a constant, which tells it from others of its value."""
        larger = (s for s in reversed(self.around) if s[1] - s[0] > span[1] - span[0] + 1)
        return " in " + self.name(next(larger, span), "").strip()

    def add(self, span: Span, change: str, before: str, after: str = ")") -> None:
        if (span, change) not in self.seen:
            self.seen.add((span, change))
            self.edits.append(Edit(span, [self.name(span, change)], before, after))

    def replace(self, span: Span, change: str, wrong: str) -> None:
        self.add(span, change, f"(::faults::on(@0) ? ({wrong}) : ")

    def force(self, span: Span, *outcomes: bool, place: str = "") -> None:
        """The switch is asked only where it would change the outcome."""
        for outcome in outcomes:
            word = str(outcome).lower()
            before = f"::faults::force(@0, {word}, static_cast<bool>("
            self.add(span, f"is {word}{place}", before, "))")

    def skip(self, statement: Cursor) -> None:
        if statement.kind.is_expression():
            self.add(span_of(statement), "is skipped", "(::faults::on(@0) ? void() : void(", "))")

    def visit_if(self, cursor: Cursor, children: list[Cursor]) -> None:
        has_else = self.code[: span_of(children[-1])[0]].rstrip().endswith("else")
        head, branches = children[: -1 - has_else], children[-1 - has_else :]
        for branch in branches if has_else else []:
            self.skip(branch)
        if re.match(r"if\s+constexpr", self.text(span_of(cursor))):
            return
        if head[0].kind.name != "VAR_DECL":
            self.force(span_of(head[-1]), False, True)
        elif not has_else:
            name = self.name(span_of(head[0]), "is ignored")
            self.edits.append(Edit(span_of(branches[0]), [name], "if (!::faults::on(@0))"))

    def visit_loop(self, cursor: Cursor, body: Cursor) -> None:
        self.skip(body)
        head = span_of(cursor)[0], len(self.code[: span_of(body)[0]].rstrip())
        once = "for (bool again_ = false, once_ = true; once_; once_ = false)"
        stop = "if (std::exchange(again_, true) && ::faults::on(@0)) break; else"
        self.edits.append(Edit(span_of(cursor), [], once))
        self.edits.append(Edit(span_of(body), [self.name(head, "runs once")], stop))

    def visit_call(self, cursor: Cursor) -> None:
        span = span_of(cursor)
        is_operator = cursor.spelling.startswith("operator")
        if is_operator or not re.match(r"(std::)?(min|max|abs|magnitude)[(<]", self.text(span)):
            return
        for argument in cursor.get_arguments():
            part = span_of(argument)
            if self.code[part[0]] == "{":
                inner = next(c for c in argument.walk_preorder() if c.kind.name == "INIT_LIST_EXPR")
                for term in map(span_of, inner.get_children()):
                    self.keep(span, term)
            elif span[0] < part[0] and self.code[part[1]] in ",)":
                self.keep(span, part)

    def keep(self, span: Span, part: Span, sign: str = "") -> None:
        change = "becomes " + self.name(part, "").strip().replace("`", f"`{sign}", 1)
        self.replace(span, change, f"{sign}({self.text(part)})")

    def visit_constant(self, cursor: Cursor) -> None:
        span, kind = span_of(cursor), cursor.kind.name
        text = self.text(span)
        if self.code[span[1]] == ">":  # A template's argument.
            return
        if kind == "CXX_BOOL_LITERAL_EXPR" and text in ("true", "false"):
            self.force(span, text == "false", place=self.place(span))
        elif (NUMBER.fullmatch(text) and text.strip("0.UL")) or is_named_number(cursor):
            self.replace(span, "is halved" + self.place(span), f"{text} / 2")

    def visit(self, cursor: Cursor) -> None:
        kind, span = cursor.kind.name, span_of(cursor)
        if kind == "STATIC_ASSERT" or is_constexpr_variable(cursor):
            return  # A named constant is halved where it is used.
        if cursor.kind.is_expression() and span[0] >= span[1]:
            return  # It stands in a macro, and has no text here.
        is_macro = kind == "PAREN_EXPR" and self.code[span[0]] != "("
        children = [] if is_macro else list(cursor.get_children())
        # The name of an overloaded operator is an expression too, but no operand.
        if cursor.kind.is_expression() and self.text(span).strip("-+*/<>=!&|"):
            self.expressions.add(span)
        if kind == "COMPOUND_STMT":
            for child in children:
                self.skip(child)
        elif kind == "IF_STMT":
            self.visit_if(cursor, children)
        elif kind in LOOPS:
            self.visit_loop(cursor, children[-1])
        elif kind == "CONDITIONAL_OPERATOR":
            self.force(span_of(children[0]), False, True)
        elif kind == "CALL_EXPR":
            self.visit_call(cursor)
        elif "LITERAL" in kind or kind == "DECL_REF_EXPR":
            self.visit_constant(cursor)
        self.around.append(span)
        for child in children:
            self.visit(child)
        self.around.pop()

    def visit_binary(self, left: Span, operator: str, right: Span) -> None:
        span = left[0], right[1]
        if operator in ("&&", "||"):
            self.force(left, operator == "&&")
            self.force(right, operator == "&&")
        elif operator in ("==", "!="):
            self.force(span, False, True)
        elif operator in ORDERS:
            orders = operator, *ORDERS[operator][1:]
            objects = ", ".join(f"std::{ORDERS[order][0]}<>" for order in orders)
            names = [self.name(span, f"has {order}") for order in orders[1:]]
            before = f"::faults::compare<{objects}>(@0, @1, "
            self.edits.append(Edit(span, names, before, ")", (left[1], right[0])))
        elif '"' not in self.text(span):  # The parts of a message are no terms.
            self.keep(span, left)
            if operator != "/":
                self.keep(span, right, "-" if operator == "-" else "")

    def visit_operators(self) -> None:
        ends = defaultdict(list)
        for start, end in sorted(self.expressions):
            ends[start].append(end)
        for start, end in sorted(self.expressions):
            if self.code[start] == "-" and (start + 1, end) in self.expressions:
                self.replace((start, end), "loses its sign", self.text((start + 1, end)))
            for middle in ends[start]:
                found = OPERATOR.match(self.code, middle, end)
                if found and start < middle and (found.end(), end) in self.expressions:
                    self.visit_binary((start, middle), found[1], (found.end(), end))


def is_constexpr_variable(cursor: Cursor) -> bool:
    return cursor.kind == CursorKind.VAR_DECL and any(
        token.spelling == "constexpr" for token in list(cursor.get_tokens())[:3]
    )


def is_named_number(cursor: Cursor) -> bool:
    return (
        cursor.kind == CursorKind.DECL_REF_EXPR
        and bool(re.search(r"\b(int|long|double|float)$", cursor.type.get_canonical().spelling))
        and is_constexpr_variable(cursor.referenced)
    )


def definitions(scope: Cursor, files: set[str]) -> Iterator[Cursor]:
    for cursor in scope.get_children():
        if cursor.location.file and cursor.location.file.name in files:
            yield from definitions(cursor, files) if cursor.kind.name in SCOPES else [cursor]


def edits_of(paths: Sequence[Path], flags: Sequence[str]) -> dict[Path, list[Edit]]:
    """Parses the files as one. A fault's name is its function, its code and the change."""
    includes = "".join(f'#include "{path}"\n' for path in paths)
    unit = Index.create().parse("unit.cpp", flags, [("unit.cpp", includes)])
    if errors := [str(d) for d in unit.diagnostics if d.severity >= Diagnostic.Error]:
        raise SystemExit("\n".join(errors))
    codes = {path: code_of(path) for path in paths}
    edits: dict[Path, list[Edit]] = {path: [] for path in paths}
    counts: Counter[tuple[Path, str]] = Counter()
    for cursor in definitions(unit.cursor, set(map(str, paths))):
        path = Path(cursor.location.file.name)
        definition = Definition(codes[path])
        definition.visit(cursor)
        definition.visit_operators()
        for edit in sorted(definition.edits, key=lambda edit: edit.span[0]):
            edit.line = codes[path].count("\n", 0, edit.span[0]) + 1
            for index, fault in enumerate(edit.faults):
                name = f"{cursor.spelling.partition('<')[0]}: {fault}"
                counts[path, name] += 1
                count = counts[path, name]
                edit.faults[index] = name if count == 1 else f"{name} ({count})"
            edits[path].append(edit)
    return edits


def with_switches(file: str, code: str, edits: Sequence[Edit]) -> str:
    """Each switch has a line of its own, so that the compiler's errors name the fault."""
    insertions = []
    for order, edit in enumerate(edits):
        start, end = edit.span
        before = edit.before
        for index, fault in enumerate(edit.faults):
            before = before.replace(f"@{index}", f"{number_of(file, fault)}ULL")
        # Around the same text, a statement's prefix is outermost and a comparison innermost.
        depth = bool(edit.after) + bool(edit.comma)
        insertions.append(((start, 1, -end, depth, order), f"\n{before}\n"))
        insertions.append(((end, 0, -start, -depth, -order), edit.after))
        if edit.comma:
            first, last = edit.comma
            code = code[:first] + ",".ljust(last - first) + code[last:]
    # The pragma silences the warnings that the switches cause.
    parts, done = ['#pragma GCC system_header\n#include "exactmdp/faults/switch.hpp"\n'], 0
    for (place, *_), text in sorted(insertions):
        parts += [code[done:place], text]
        done = place
    return "".join(parts) + code[done:]
