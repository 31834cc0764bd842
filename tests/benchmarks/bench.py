"""Measures exactmdp beside its peers, and prints a Markdown table. `./run bench` calls this.

The exit status is 1 if a check of the answers fails. A missed target only shows in the table.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from everyday import CALLS, MODELS, everyday_row
from large import HARD_SHAPES, QUERIES, hard_shape_row, query_row, slow_chain_row
from precision import STEPS, step_row
from reading import FORMATS, reading_row
from rows import Bench, Row

BUILD = Path(__file__).resolve().parents[2] / "build"
PEERS = BUILD / "peers"
PEER_PACKAGES = ("soplex", "quantecon", "pandas")

Rows = dict[str, Callable[[Bench], Row]]

WITH_PEERS: Rows = {
    "exact-garnet-300": lambda bench: bench.against_lp("garnet", 300, target=300),
    "exact-grid-32": lambda bench: bench.against_lp("grid", 32, target=70),
    "bounded-garnet": lambda bench: bench.tidy_arrays("garnet", 1_000_000, target=2),
    "bounded-grid": lambda bench: bench.tidy_arrays("grid", 1000, target=6),
    "floats-inventory": lambda bench: bench.float_arrays("inventory", target=1.5),
    "floats-random": lambda bench: bench.float_arrays("random_floats", target=4, most_bytes=32),
    "floats-savings": lambda bench: bench.float_arrays("savings", target=2),
    "slow-grid": lambda bench: slow_chain_row(bench, "slippery_grid", (300, 949)),
    "slow-corridor": lambda bench: slow_chain_row(bench, "shuffled_corridor", (10**5, 10**6)),
    "slow-river": lambda bench: slow_chain_row(bench, "riverswim", (10**5, 10**6)),
    "slow-queue": lambda bench: slow_chain_row(bench, "tandem_queue", (300, 949)),
    "slow-queue-average": lambda bench: slow_chain_row(
        bench, "tandem_queue", (300, 949), "average"
    ),
    **{f"hard-{shape}": partial(hard_shape_row, shape=shape) for shape in HARD_SHAPES},
    **{
        f"everyday-{call}-{model}": partial(everyday_row, call=call, model=model)
        for call in CALLS
        for model in MODELS
    },
}
WITHOUT_PEERS: Rows = {
    "exact-garnet-1000": lambda bench: bench.against_dixon(1000, target=5),
    "exact-memory": lambda bench: bench.exact_memory(10_000, most_bytes=4 * 10**9),
    "bounded-memory": lambda bench: bench.bounded_memory(10_000_000, most_bytes=32),
    "sweep-garnet": lambda bench: bench.sweep("garnet", 1_000_000),
    "sweep-dense": lambda bench: bench.sweep("dense", 3000),
    "sweep-grid": lambda bench: bench.sweep("grid", 1000),
    **{name: partial(step_row, step=step) for name, step in STEPS.items()},
}


def prism_rows(folder: Path) -> Rows:
    """The values are those that the Quantitative Verification Benchmark Set publishes."""
    return {
        "wlan0": lambda bench: bench.expected_time(folder / "wlan0.tra", "sent", "79630/21", 0.054),
        "csma2_2": lambda bench: bench.expected_time(
            folder / "csma2_2.tra", "all_delivered", "227630345357/3221225472", 0.018
        ),
    }


def query_rows(folder: Path, prism: Path | None) -> Rows:
    return {
        name: partial(query_row, query=query, folder=folder, prism=prism)
        for name, query in QUERIES.items()
    }


def reading_rows(baseline: Path | None) -> Rows:
    return {
        f"read-{name}": partial(reading_row, name=name, states=500_000, baseline=baseline, target=4)
        for name in FORMATS
    }


def install_peers() -> None:
    if all(any((PEERS / "conda-meta").glob(f"{name}-*")) for name in PEER_PACKAGES):
        return
    if not shutil.which("micromamba"):
        sys.exit("These rows need peers from conda-forge. Put micromamba on PATH to fetch them.")
    print(f"Installing {', '.join(PEER_PACKAGES)} into {PEERS}", file=sys.stderr)
    channel = ("--override-channels", "--channel", "conda-forge")
    command = ("micromamba", "create", "--yes", "--quiet", "--prefix", str(PEERS), *channel)
    python = f"python={sys.version_info.major}.{sys.version_info.minor}"  # That of our module.
    subprocess.run([*command, python, *PEER_PACKAGES], stdout=sys.stderr, check=True)


def describe_machine() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    cores = len(os.sched_getaffinity(0))
    threads = os.environ.get("OMP_NUM_THREADS", cores)
    return f"{name[1] if name else 'A processor'}, {cores} cores, threads: {threads}."


def print_cells(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_row(name: str, measure: Callable[[Bench], Row]) -> bool:
    """Returns whether the row ran and its check passed."""
    with tempfile.TemporaryDirectory(dir=BUILD) as scratch:
        try:
            row = measure(Bench(BUILD / "bin", PEERS / "bin", Path(scratch)))
        except subprocess.CalledProcessError as error:
            print(error, error.stderr, sep="\n", file=sys.stderr)
            print_cells(name, "", "", "", "", "**FAILED to run**")
            return False
    target = "" if row.met is None else f"{row.target}: {'met' if row.met else '**missed**'}"
    check = row.check if row.agrees else f"**FAILED**: {row.check}"
    print_cells(row.work, row.ours, row.peer, row.result, target, check)
    return row.agrees


def main() -> int:
    rows = dict(sorted((WITH_PEERS | WITHOUT_PEERS).items()))
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    names = ", ".join([*rows, *reading_rows(None), *prism_rows(Path()), *QUERIES])
    parser.add_argument("rows", nargs="*", metavar="ROW", help=f"{names} (default: all)")
    parser.add_argument(
        "--prism", type=Path, metavar="FOLDER", help="holds PRISM's exports of wlan0 and csma2_2"
    )
    parser.add_argument(
        "--baseline", type=Path, metavar="PROGRAM", help="an earlier exactmdp, for the read- rows"
    )
    parser.add_argument(
        "--large", type=Path, metavar="FOLDER", help="holds coin4_K4.umb and the other large models"
    )
    parser.add_argument(
        "--prism-program", type=Path, metavar="PROGRAM", help="an installed PRISM, to time on those"
    )
    arguments = parser.parse_args()
    if arguments.large:
        rows |= query_rows(arguments.large, arguments.prism_program)
    rows |= reading_rows(arguments.baseline and arguments.baseline.resolve())
    if arguments.prism:
        rows |= prism_rows(arguments.prism)
    chosen = arguments.rows or list(rows)
    for name in chosen:
        if name not in rows:
            parser.error(f"there is no row {name}; some need --prism or --large")
    if any(name in WITH_PEERS for name in chosen):
        install_peers()

    print(describe_machine(), end="\n\n")
    print_cells("Work", "exactmdp", "Peer", "Result", "Target", "Check")
    print("|---" * 6 + "|")
    passed = [print_row(name, rows[name]) for name in chosen]
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
