"""The rows that time reading a text file, up to the built model."""

import csv
import filecmp
import subprocess
from pathlib import Path

from rows import Bench, Row, ratio, show
from timing import best_seconds, run_process

FORMATS = {"json": "JSON", "csv": "CSV", "drn": "DRN", "prism": "PRISM"}
DISCOUNT = ("--discount", "0.99")
# Of a state of `generate garnet`.
ACTIONS = 4
TRANSITIONS = 20


def convert(bench: Bench, model: Path, name: str) -> Path:
    converted = bench.scratch / name
    run_process(
        [bench.programs / "exactmdp", "convert", model, converted, *DISCOUNT],
        bench.scratch / "convert.log",
    )
    return converted


def write_prism(table: Path, states: int) -> list[Path]:
    """The transitions and their rewards, from a table whose names are all numbers."""
    paths = [table.with_suffix(".tra"), table.with_suffix(".trew")]
    with table.open(newline="") as rows, paths[0].open("w") as tra, paths[1].open("w") as trew:
        for file in (tra, trew):
            file.write(f"{states} {ACTIONS * states} {TRANSITIONS * states}\n")
        reader = csv.reader(rows)
        next(reader)
        for state, action, successor, probability, reward in reader:
            tra.write(f"{state} {action} {successor} {probability}\n")
            trew.write(f"{state} {action} {successor} {reward}\n")
    return paths


def seconds_to_read(program: Path, model: Path) -> float:
    """Times `judge` with an answer that does not exist. It stops there, once the model is built."""
    answer = model.with_name("no-answer.json")

    def once() -> None:
        command = [str(program), "judge", str(model), str(answer), *DISCOUNT]
        run = subprocess.run(command, capture_output=True, text=True, check=False)
        if f"{answer.name}: cannot be opened" not in run.stderr:
            raise subprocess.CalledProcessError(run.returncode, command, stderr=run.stderr)

    return best_seconds(once)


def reading_row(bench: Bench, name: str, states: int, baseline: Path | None, target: int) -> Row:
    """Reads a garnet model in one of the FORMATS, beside an earlier build if there is one."""
    files = [bench.generate("garnet", states)]
    table = convert(bench, files[0], "model.csv")
    if name == "csv":
        files = [table]
    elif name == "drn":
        files = [convert(bench, table, "model.drn")]
    elif name == "prism":
        files = write_prism(table, states)

    ours = seconds_to_read(bench.programs / "exactmdp", files[0])
    megabytes = sum(file.stat().st_size for file in files) / 1e6
    millions = TRANSITIONS * states / 1e6
    rates = f"{megabytes / ours:.0f} MB/s, {millions / ours:.1f} million transitions/s"
    earlier = seconds_to_read(baseline, files[0]) if baseline else None
    result, wanted, met = ratio(ours, earlier, target) if earlier else ("", "", None)
    return Row(
        f"reading {millions:g} million transitions from {FORMATS[name]}, whole process",
        f"{show(ours)}: {rates}",
        f"the baseline {show(earlier)}" if earlier else "",
        result,
        wanted,
        met,
        "converts to the same table",
        filecmp.cmp(convert(bench, files[0], "again.csv"), table, shallow=False),
    )
