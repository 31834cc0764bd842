"""Puts evidence into words. A new kind of record needs an entry in FINDINGS, or in COLUMNS too."""

import os
from collections.abc import Callable, Sequence
from decimal import Decimal

from evidence import Record
from markup import raw, text
from places import SiteError

NOTHING = "&ndash;"


def counted(count: str | int, noun: str) -> str:
    return f"{int(count):,} {noun}{'' if int(count) == 1 else 's'}"


def percent(ratio: str) -> str:
    return f"{(100 * Decimal(ratio)).normalize():f}\\%"


def steps_held(record: Record, case: str) -> str:
    return f"{counted(record['steps'], 'step')} held on {counted(record['cases'], case)}"


def slack(record: Record) -> str:
    if "interval_digits" not in record.facts:
        return "with no slack"
    return (
        f'decided in \\ref chapter_backups "intervals" of up to {int(record["interval_digits"]):,} '
        f"digits, with equality to within \\f$10^{{-{int(record['tie_digits'])}}}\\f$"
    )


def exact(record: Record) -> str:
    drawn = int(record["random_cases"])
    finding = steps_held(record, "random case")
    if steered := int(record["cases"]) - drawn:
        finding = f"{steps_held(record, 'case')}, {drawn:,} random and {steered:,} steered"
    finding += f", {slack(record)}."
    if "closest" not in record.facts:
        return finding
    claim = text(record["closest_claim"], "code")
    if Decimal(record["closest"]) == 1 and record["closest_is_tight"] != "true":
        return f"{finding} Equality occurred in {claim}"
    finding += f" They reached {percent(record['closest'])} of the bound in {claim}"
    if record.facts.get("closest_by_chance", record["closest"]) != record["closest"]:
        finding += f" <br>The random ones alone reached {percent(record['closest_by_chance'])}."
    return finding


def high_precision(record: Record) -> str:
    power = int(record["slack_horizon_power"])
    horizon = {0: "", 1: "H"}.get(power, f"H^{{{power}}}")
    return (
        f"{steps_held(record, 'random case')} at {text(record['digits'])} digits, within a slack "
        f"of \\f${int(record['slack_factor'])}{horizon}\\delta\\f$. "
        f"They used {percent(record['slack_used'])} of it."
    )


def examples(record: Record) -> str:
    return f"{steps_held(record, 'chosen example')}, {slack(record)}."


def larger(record: Record) -> str:
    return (
        f"{steps_held(record, 'larger random case')}, {slack(record)}. They had up to "
        f"{counted(record['states'], 'state')}, {counted(record['actions'], 'action')} in a state "
        f"and {counted(record['successors'], 'successor')} in a row."
    )


def witness(record: Record) -> str:
    finding = f"{steps_held(record, 'chosen example')}, and each tight bound was attained"
    if "tie_digits" in record.facts:
        finding += f" to within \\f$10^{{-{int(record['tie_digits'])}}}\\f$"
    if "discounts" in record.facts:
        several = "each of the discounts" if "," in record["discounts"] else "discount"
        finding += f" at {several} {text(record['discounts'])}"
    if record.facts.get("every_time") == "true":
        finding += ", every time that the chain states it"
    if terms := int(record.facts.get("terms", 0)):
        finding += f". For each listed term ({terms} in all), this happened while it was not 0"
    return f"{finding}."


def twin_search(record: Record) -> str:
    if "search_cases" not in record.facts:
        return ""
    if int(record["search_cases"]) == 0:
        return f"The search did not refute it in {counted(record['search_tried'], 'case')}."
    return f"The search refuted it after {counted(record['search_cases'], 'case')}."


def twin(record: Record) -> str:
    return (
        f"The false twin: {text(record['twin'], 'em')} <br>On the chosen example, its version of "
        f"this conclusion fails: {text(record['violated'], 'code')} <br>{twin_search(record)}"
    )


def counterexample(record: Record) -> str:
    return f"On the counterexample, the claim fails at {text(record['violated'], 'code')}"


def folded_report(record: Record, summary: str, preface: str = "") -> str:
    opening = raw(f"<details><summary>{summary}</summary>{preface}")
    return opening + text(record["report"], "pre") + raw("</details>")


def search(record: Record) -> str:
    return (
        f"The search refuted the claim after {counted(record['cases'], 'case')}, and shrank "
        f"the model to {counted(record['states'], 'state')}. "
        + folded_report(record, "The shrunk case")
    )


def shape_in_words(shape: str) -> str:
    states, actions = shape.split("x")
    return f"{counted(states, 'state')} and {counted(actions, 'action')} in each"


def z3_limits(record: Record) -> list[str]:
    """Where a machine proof is narrower than its theorem, besides the shape."""
    limits = []
    if len(record.items("objectives")) == 1:
        limits.append(f"objective {text(record['objectives'])} only")
    if "sweeps" in record.facts:
        limits.append(f"up to {counted(record['sweeps'], 'sweep')}")
    if "only_for" in record.facts:
        limits.append(text(record["only_for"]))
    return limits


def z3_found(record: Record, false_claim: str, preface: str = "") -> str:
    return (
        f"Z3 refuted {false_claim} with a model of {shape_in_words(record['counterexample_shape'])}"
        ", which exact arithmetic confirmed. "
        + folded_report(record, "The counterexample", preface)
    )


def z3_proof(record: Record) -> str:
    shapes = ", and with ".join(map(shape_in_words, record.items("shapes")))
    scope = [
        *(["both objectives"] if len(record.items("objectives")) > 1 else []),
        *(f"all {text(variables)}" for variables in record.items("ranges")),
        *z3_limits(record),
        "every discount below 1",
    ]
    conclusions = "".join(
        f"<li>{text(claim, 'code')} </li>" for claim in record.items("conclusions")
    )
    fails = "The prover fails on the false twin at each of these shapes, as it must. "
    twin_run = fails if record.facts.get("twin_shapes") == record.facts["shapes"] else ""
    preface = "<p>Each line has its name from the true proof, and its numbers from the twin.</p>"
    return (
        f'\\ref z3_proofs "Machine-proved" by Z3 {text(record["z3"])} for all models with '
        f"{shapes} ({'; '.join(scope)}). That took {counted(record['obligations'], 'obligation')} "
        f"in {counted(record['cases'], 'case')}, and covers these conclusions and no others: "
        f"<ul>{conclusions}</ul> {twin_run}{z3_found(record, 'the false twin', preface)}"
    )


FINDINGS: dict[str, Callable[[Record], str]] = {
    "exact": exact,
    "high-precision": high_precision,
    "larger": larger,
    "examples": examples,
    "witness": witness,
    "twin": twin,
    "counterexample": counterexample,
    "search": search,
    "z3-proof": z3_proof,
    "z3-counterexample": lambda record: z3_found(record, "the claim"),
    "plain": lambda _: "Passed.",
}


def finding(record: Record) -> str:
    """What one test showed, for its theorem's page."""
    if record.kind not in FINDINGS:
        raise SiteError(f"{record.test} records the unknown kind of evidence {record.kind}")
    return FINDINGS[record.kind](record)


def of_kind(records: Sequence[Record], *kinds: str) -> list[Record]:
    return [record for record in records if record.kind in kinds]


def total(records: Sequence[Record], fact: str) -> int:
    """Adds up the cases or the steps on which a true chain held."""
    held = of_kind(records, "exact", "high-precision", "larger", "examples", "witness")
    return sum(int(record[fact]) for record in held)


def total_cell(records: Sequence[Record], fact: str) -> str:
    return f"{count:,}" if (count := total(records, fact)) else NOTHING


def closest(records: Sequence[Record], kind: str) -> str:
    ratios = [record["closest"] for record in of_kind(records, kind) if "closest" in record.facts]
    return percent(min(ratios, key=Decimal)) if ratios else NOTHING


def far_from_bounds(records: Sequence[Record]) -> list[str]:
    """The inequalities of one theorem on which the search stayed under half."""
    return [
        f"{percent(record['closest'])} of the bound in {text(record['closest_claim'], 'code')}"
        + ("" if record["closest_is_tight"] == "true" else ", which is not claimed to be tight")
        for record in of_kind(records, "exact")
        if Decimal(record.facts.get("closest", 1)) < Decimal("0.5")
    ]


def rejected(records: Sequence[Record]) -> str:
    twins = [
        f"{text(record['twin'])} <br><small>{twin_search(record)}</small>"
        for record in of_kind(records, "twin")
    ]
    by_example = ["the claim, by example" for _ in of_kind(records, "counterexample")[:1]]
    by_search = [
        f"the claim, by search in {counted(record['cases'], 'case')}"
        for record in of_kind(records, "search")
    ]
    by_z3 = ["the claim, by Z3" for _ in of_kind(records, "z3-counterexample")[:1]]
    return " <br>".join([*twins, *by_example, *by_search, *by_z3]) or NOTHING


def machine_proved(records: Sequence[Record]) -> str:
    lines = []
    for record in of_kind(records, "z3-proof"):
        shapes = ", ".join(shape.replace("x", "&times;") for shape in record.items("shapes"))
        lines += [shapes, *z3_limits(record)]
    return " <br>".join(lines) or NOTHING


# The evidence table's columns for the checks and for Z3, each from all the records of one theorem.
COLUMNS: dict[str, Callable[[Sequence[Record]], str]] = {
    "Cases": lambda records: total_cell(records, "cases"),
    "Steps": lambda records: total_cell(records, "steps"),
    "Search": lambda records: closest(records, "exact"),
    "Witness": lambda records: closest(records, "witness"),
    "Z3": machine_proved,
}


def run_settings() -> str:
    seed, effort = (int(os.environ.get(f"EXACTMDP_{name}", "1")) for name in ("SEED", "EFFORT"))
    return f"seed {seed} and effort {effort}"
