"""Derives faults by rule from the trusted files and the judge, and requires that a test catches
each, or that a record in harmless/ says why none needs to. See docs/trusted.md.
"""

import argparse
import hashlib
import pickle
import re
import signal
import subprocess
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from rules import Edit, code_of, edits_of, number_of, with_switches

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
COPY = ROOT / "build" / "faults-by-rule"
MEMORY = COPY / "memory.pickle"
COPIED = ["CMakeLists.txt", "CMakePresets.json", "run", "include", "src", "properties", "tests"]
COPIED += ["docs"]
# The copy compiles sooner, and stops at an index past the end or at a missing result.
COPY_FLAGS = b"-O1 -D_GLIBCXX_ASSERTIONS -fsanitize=return,unreachable"
COPY_FLAGS += b" -fsanitize-undefined-trap-on-error"
PARSING_FLAGS = ["-std=c++20", "-DNDEBUG", f"-I{ROOT}/include", f"-I{ROOT}/src"]
TEST = re.compile(r"^(?:TYPED_)?TEST(?:_[FP])?\((\w+),\s*(\w+)\) \{.*?^\}\n", re.M | re.S)
REACHED = re.compile(r"reached fault (\d+)\n")
MAIN = b'#include "exactmdp/faults/server.hpp"\nint main() { return faults::serve(); }\n'
MOST_BYTES = 4 << 30


@dataclass(frozen=True)
class Test:
    program: str
    name: str
    digest: str  # Of its own text, and of the helpers that it may use.


@dataclass
class Reach:
    """What a test does with no fault on."""

    seconds: float
    faults: set[int]


@dataclass
class Result:
    """What is known of a fault, for as long as its file has this digest."""

    digest: str
    compiles: bool = True
    caught_by: Test | None = None
    passed: set[Test] = field(default_factory=set)


def digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:16]


def text_of(*paths: Path) -> str:
    return "".join(path.read_text(encoding="utf-8") for path in paths)


def files_in_scope() -> list[str]:
    sys.path.append(str(ROOT / "tests" / "layers"))
    from test_layers import trusted_files  # type: ignore[import]

    trusted = trusted_files(ROOT)
    paths = [*ROOT.glob("src/**/*.?pp"), *ROOT.glob("include/**/*.hpp")]
    files = sorted(str(path.relative_to(ROOT)) for path in paths)
    return [
        file
        for file in files
        if (module_of(file), Path(file).stem) in trusted
        or (module_of(file) == "judge" and Path(file).stem != "causes")
    ]


def module_of(file: str) -> str:
    parts = Path(file).with_suffix("").parts
    return parts[1] if parts[0] == "src" else parts[2]


def tests_in(folder: str) -> Iterator[Test]:
    shared = [*ROOT.glob("tests/support/*.?pp"), *ROOT.glob(f"tests/{folder}/*.hpp")]
    for path in sorted([*ROOT.glob(f"tests/{folder}/*.cpp"), *HERE.glob(f"{folder}_test.hpp")]):
        text = text_of(path)
        helpers = digest(text_of(*sorted(shared)), *TEST.sub("", text).split())
        for found in TEST.finditer(text):
            yield Test(f"{folder}_tests", f"{found[1]}.{found[2]}", digest(helpers, found[0]))


@cache
def server(program: str) -> "subprocess.Popen[str]":
    """The program, waiting for tests to run as server.hpp describes. It ends with its input."""
    return subprocess.Popen(
        ["prlimit", f"--as={MOST_BYTES}", "--core=0", COPY / "build" / "bin" / program],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        cwd=COPY,
    )


def run_test(test: Test, fault: int, seconds: float) -> tuple[bool, float, str]:
    """Whether a test passes within so much processor time, the time it takes, and its output."""
    process = server(test.program)
    output: list[str] = []
    assert process.stdin and process.stdout
    instances = f"{test.name}:{test.name.replace('.', '/*.')}:*/{test.name}/*"
    print(fault, int(seconds * 1000), instances, file=process.stdin, flush=True)
    for line in process.stdout:
        if found := re.fullmatch(r"the test ended: (\d+) (\d+)\n", line):
            status = int(found[1])
            if status in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT):  # Not the fault's doing.
                break
            return status == 0, int(found[2]) / 1e6, "".join(output)
        output.append(line)
    sys.exit(f"{test.name} was ended from outside.")


class Campaign:
    """The faults of some files. Whatever takes time is kept in `memory` for the next run."""

    def __init__(self, files: Sequence[str], folders: Sequence[str]) -> None:
        COPY.mkdir(parents=True, exist_ok=True)
        self.memory: dict[str, Any] = pickle.loads(MEMORY.read_bytes()) if MEMORY.exists() else {}
        rules = digest(text_of(HERE / "rules.py"))
        if self.memory.get("rules") != rules:  # A fault of the same name keeps its result.
            self.forget(lambda key: key.startswith(("edits ", "reach ")))
            self.memory["rules"] = rules
        self.digests = {file: digest(text_of(ROOT / file)) for file in files}
        self.tests = [test for folder in folders for test in tests_in(folder)]
        self.edits = self.parse()
        self.reach: dict[Test, Reach] = {}
        self.catches: Counter[tuple[str, Test]] = Counter()

    def forget(self, is_outdated: Callable[[str], bool]) -> None:
        self.memory = {key: known for key, known in self.memory.items() if not is_outdated(key)}

    def save(self) -> None:
        MEMORY.with_suffix(".new").write_bytes(pickle.dumps(self.memory))
        MEMORY.with_suffix(".new").replace(MEMORY)

    def parse(self) -> dict[str, list[Edit]]:
        new = defaultdict(list)
        for file, known in self.digests.items():
            if f"edits {known}" not in self.memory:
                new[module_of(file)].append(ROOT / file)
        for paths in new.values():
            for path, edits in edits_of(paths, PARSING_FLAGS).items():
                self.memory[f"edits {self.digests[str(path.relative_to(ROOT))]}"] = edits
        return {file: self.memory[f"edits {known}"] for file, known in self.digests.items()}

    def faults(self, file: str) -> list[tuple[int, str]]:
        return [(edit.line, fault) for edit in self.edits[file] for fault in edit.faults]

    def result(self, file: str, fault: str) -> Result:
        known: Result | None = self.memory.get(f"{file} {fault}")
        return known if known and known.digest == self.digests[file] else Result(self.digests[file])

    def write_copy(self) -> None:
        """Touches only the files that differ, so that the build does no more than it must."""
        paths = [path for name in COPIED for path in (ROOT / name, *(ROOT / name).rglob("*"))]
        texts = {str(path.relative_to(ROOT)): path.read_bytes() for path in paths if path.is_file()}
        texts |= {f"include/exactmdp/faults/{h.name}": h.read_bytes() for h in HERE.glob("*.hpp")}
        texts["tests/support/main.cpp"] = MAIN
        texts["tests/rounding/replay_test.cpp"] = b'#include "exactmdp/faults/rounding_test.hpp"\n'
        texts["CMakePresets.json"] = texts["CMakePresets.json"].replace(b"-O2", COPY_FLAGS)
        for file, edits in self.edits.items():
            kept = [e for e in edits if all(self.result(file, f).compiles for f in e.faults)]
            texts[file] = with_switches(file, code_of(ROOT / file), kept).encode("latin-1")
        for path in [path for name in COPIED for path in (COPY / name).rglob("*")]:
            if path.is_file() and str(path.relative_to(COPY)) not in texts:
                path.unlink()
        for file, text in texts.items():
            if not (COPY / file).exists() or (COPY / file).read_bytes() != text:
                (COPY / file).parent.mkdir(parents=True, exist_ok=True)
                (COPY / file).write_bytes(text)

    def build(self) -> None:
        """Leaves out the faults that the compiler refuses, until it takes the rest."""
        by_number = {number_of(f, x): (f, x) for f in self.edits for _, x in self.faults(f)}
        while True:
            self.write_copy()
            command = ["bash", str(COPY / "run"), "build", *{test.program for test in self.tests}]
            build = subprocess.run(command, capture_output=True, text=True, check=False)
            if build.returncode == 0:
                return
            places = re.findall(r"^(\S+):(\d+):\d+: +(?:error|required from)", build.stderr, re.M)
            lines = [code_of(COPY / "build" / p).split("\n")[int(n) - 1] for p, n in set(places)]
            refused = {int(n) for n in re.findall(r"(\d+)ULL", "".join(lines))} & by_number.keys()
            if not refused:
                errors = [line for line in build.stderr.splitlines() if "error" in line.lower()]
                sys.exit("\n".join(["The copy does not compile:", *errors]))
            for file, fault in map(by_number.__getitem__, refused):
                self.memory[f"{file} {fault}"] = Result(self.digests[file], compiles=False)

    def measure_reach(self) -> None:
        sources = digest(*sorted(self.digests.values()))
        self.forget(lambda key: key.startswith("reach ") and sources not in key)
        for test in self.tests:
            key = f"reach {sources} {test}"
            if key not in self.memory:
                passes, seconds, output = run_test(test, 0, 600)
                if not passes:
                    sys.exit(f"{test.name} fails without any fault:\n{REACHED.sub('', output)}")
                reached = set(map(int, REACHED.findall(output)))
                self.memory[key] = Reach(seconds, reached)
            self.reach[test] = self.memory[key]

    def try_fault(self, file: str, fault: str, most_seconds: float) -> Result:
        result, number = self.result(file, fault), number_of(file, fault)
        if not result.compiles or result.caught_by in self.reach:
            return result
        result.caught_by = None
        tests = [
            test
            for test, reach in self.reach.items()
            if number in reach.faults and reach.seconds <= most_seconds
            if test not in result.passed
        ]
        # First the test that caught it before an edit, then those that catch most for their time.
        function = f"{file} {fault.partition(':')[0]}"
        tests.sort(key=lambda test: self.reach[test].seconds / (0.1 + self.catches[function, test]))
        tests.sort(key=lambda test: test.name != self.memory.get(f"catcher {number}"))
        for test in tests:
            if not run_test(test, number, 1 + 5 * self.reach[test].seconds)[0]:
                result.caught_by = test
                self.memory[f"catcher {number}"] = test.name
                self.catches[function, test] += 1
                break
            result.passed.add(test)
        self.memory[f"{file} {fault}"] = result
        return result


def read_harmless() -> dict[str, set[str]]:
    """By file, the faults that have a reason."""
    harmless: dict[str, set[str]] = defaultdict(set)
    for path in HERE.glob("harmless/*.toml"):
        for file, records in tomllib.loads(text_of(path)).items():
            if not (ROOT / file).is_file() or not all(record.get("reason") for record in records):
                sys.exit(f"{path}: {file} must exist, and each of its records needs a reason")
            harmless[file].update(fault for record in records for fault in record["faults"])
    return harmless


def settle(campaign: Campaign, file: str, harmless: set[str], options: argparse.Namespace) -> bool:
    """Tries a file's faults, and says whether each is caught or harmless and no record is stale."""
    counts: Counter[str] = Counter()
    stale = set(harmless)
    for line, fault in campaign.faults(file):
        is_tried = options.harmless_too or fault not in harmless
        result = campaign.try_fault(file, fault, options.slowest) if is_tried else Result("")
        if not result.compiles:
            counts["refused by the compiler"] += 1
            print(f"{file}:{line}: does not compile: {fault}")
        elif result.caught_by:
            counts["caught"] += 1
        elif fault in harmless:
            counts["harmless"] += 1
            stale.remove(fault)
        else:
            counts["SURVIVED"] += 1
            word = "SURVIVED" if result.passed else "NOT REACHED"
            print(f"{file}:{line}: {word}: {fault}", flush=True)
    for fault in sorted(stale):
        print(f"{file}: STALE, since it is caught or no longer exists: {fault}")
    summary = "".join(f", {count} {outcome}" for outcome, count in sorted(counts.items()))
    print(f"{file}: {counts.total()} faults{summary}", flush=True)
    campaign.save()
    return not stale and not counts["SURVIVED"]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("places", nargs="*", help="files or folders; by default all")
    parser.add_argument(
        "--tests",
        default="certificate,graph,judge,model,number,oracle,plumbing,question,rounding",
        help="the folders of tests to run (default: %(default)s)",
    )
    parser.add_argument(
        "--slowest", type=float, default=600, help="leave out tests that take more seconds"
    )
    parser.add_argument(
        "--harmless-too", action="store_true", help="require the recorded faults to survive"
    )
    arguments = parser.parse_args()
    files, scope = [], files_in_scope()
    for place in arguments.places or [ROOT]:
        found = [file for file in scope if (ROOT / file).is_relative_to(Path(place).resolve())]
        files += found or sys.exit(f"{place} has no file of the checker or the judge.")
    files = list(dict.fromkeys(files))
    harmless = read_harmless()
    campaign = Campaign(files, arguments.tests.split(","))
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        campaign.build()
        campaign.measure_reach()
        settled = [settle(campaign, file, harmless[file], arguments) for file in files]
    finally:
        campaign.save()
    return 0 if all(settled) else 1


if __name__ == "__main__":
    sys.exit(main())
