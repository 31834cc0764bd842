"""UMB, against archives that this file packs and unpacks by itself."""

import copy
import gzip
import json
import lzma
import struct
import tarfile

from program import BRIDGE, FERRY, ProgramTest, model_of, tar_of

DOUBLE = {"type": "double"}
GAIN = "annotations/rewards/g/"
GOAL = "annotations/aps/a/states/values.bin"


def pack(code, *values):
    return struct.pack(f"<{len(values)}{code}", *values)


def rationals(bits, *pairs):
    size = bits // 16
    return b"".join(
        top.to_bytes(size, "little", signed=True) + bottom.to_bytes(size, "little")
        for top, bottom in pairs
    )


# State 0 may go (to 1 or, by two branches, to 2) or wait. State 2 has no choice.
INDEX = {
    "format-version": 1,
    "format-revision": 7,
    "unknown": [],
    "transition-system": {
        "time": "discrete",
        "#players": 1,
        "#states": 3,
        "#initial-states": 1,
        "#choices": 3,
        "#choice-actions": 2,
        "#branches": 5,
        "#branch-actions": 0,
        "#observations": 0,
        "branch-probability-type": DOUBLE,
    },
    "annotations": {
        "aps": {"a": {"alias": "The Goal", "applies-to": ["states"], "type": {"type": "bool"}}},
        "rewards": {"g": {"applies-to": ["states", "choices", "branches"], "type": DOUBLE}},
    },
}
ARRAYS = {
    "state-to-choices.bin": pack("Q", 0, 2, 3, 3),
    "choice-to-branches.bin": pack("Q", 0, 3, 4, 5),
    "branch-to-target.bin": pack("Q", 2, 1, 2, 0, 1),
    "branch-to-probability.bin": pack("d", 0.1, 0.7, 0.2, 1, 1),
    "state-is-initial.bin": pack("Q", 1),
    "actions/choices/values.bin": pack("I", 1, 0, 0),
    "actions/choices/string-mapping.bin": pack("Q", 0, 0, 2),
    "actions/choices/strings.bin": b"go",
    GOAL: pack("Q", 2),
    GAIN + "states/values.bin": pack("d", 1, 0, 0),
    GAIN + "choices/values.bin": pack("d", 0.1, -9, 0),
    GAIN + "branches/values.bin": pack("d", 10, 0, 100, 0, 0),
}


def archive(arrays=(), system=(), reward=(), version=1):
    """The sample with some parts changed, or left out if they are None."""
    index = copy.deepcopy(INDEX) | {"format-version": version}
    index["transition-system"].update(system)
    index["annotations"]["rewards"]["g"].update(reward)
    members = {**ARRAYS, "index.json": json.dumps(index).encode(), **dict(arrays)}
    return tar_of({name: data for name, data in members.items() if data is not None})


class Reading(ProgramTest):
    def test_the_three_kinds_of_reward_add_up_in_each_container(self):
        for compress in (bytes, gzip.compress, lzma.compress):
            got = self.document("solve", self.file("m.umb", compress(archive())), "--discount=0.5")
            self.assertEqual((got["values"]["0"], got["adjusted_rows"]), ("221/10", 0))
            self.assertEqual(got["policy"], {"0": "go", "1": "0", "2": "0"})

    def test_labels(self):
        model = self.file("m.umb", archive())
        for label, values in [
            ("The Goal", "7/10 1 0"),
            ("deadlock", "3/10 0 1"),
            ("init", "1 0 0"),
        ]:
            self.assertEqual(" ".join(self.values(model, "--target", label).values()), values)

    def test_rationals_of_any_width_and_integers(self):
        for kind, data, value in [
            ({"type": "rational"}, rationals(128, (-2, 6), (0, 1), (0, 1)), "-1/3"),
            (
                {"type": "rational", "size": 256},
                rationals(256, *[(-1, 2**127)] * 3),
                f"-1/{2**127}",
            ),
            ({"type": "int"}, pack("q", -5, 0, 0), "-5"),
            ({"type": "uint", "size": 8}, pack("B", 200, 0, 0), "200"),
        ]:
            reward = {"applies-to": ["states"], "type": kind}
            model = self.file("m.umb", archive({GAIN + "states/values.bin": data}, reward=reward))
            self.assertEqual(self.values(model, "--discount", "0")["0"], value)

    def test_a_chain_needs_only_its_targets_and_what_it_declares(self):
        arrays = dict.fromkeys(ARRAYS) | {"branch-to-target.bin": pack("Q", 1, 2, 2)}
        arrays[GAIN + "states/values.bin"] = pack("d", 0, 0, 4)
        arrays[GOAL] = ARRAYS[GOAL]
        system = {"#players": 0, "#branches": 3, "#choice-actions": 0, "#initial-states": 0}
        model = self.file("m.umb", archive(arrays, system, {"applies-to": ["states"]}))
        got = self.values(model, "--discount", "1/2")
        self.assertEqual(got, {"0": "2", "1": "4", "2": "8"})

    def assert_archive_refused(self, data, phrase):
        with self.subTest(phrase=phrase):
            self.assert_refused(
                ["solve", self.file("m.umb", data), "--discount=0.5"], "m.umb", phrase
            )

    def test_other_kinds_of_model_are_refused_by_name(self):
        for system, phrase in [
            ({"time": "stochastic", "#players": 0}, "CTMC"),
            ({"time": "stochastic"}, "CTMDP"),
            ({"time": "urgent-stochastic"}, "Markov automaton"),
            ({"#players": 2}, "game"),
            ({"#observations": 2}, "POMDP"),
            ({"branch-probability-type": None}, "LTS"),
            ({"branch-probability-type": {"type": "double-interval"}}, "interval model"),
        ]:
            self.assert_archive_refused(archive(system=system), phrase)
        self.assert_archive_refused(archive(reward={"probability-type": DOUBLE}), "distribution")
        self.assert_archive_refused(archive(reward={"applies-to": ["players"]}), '"players"')
        self.assert_archive_refused(archive(version=2), "version 2")

    def test_no_declared_member_may_be_missing_or_a_link(self):
        # The sample has as many choices as states, so it could do without their offsets.
        for name in ARRAYS.keys() - {"state-to-choices.bin"}:
            self.assert_refused(
                ["solve", self.file("m.umb", archive({name: None})), "--discount=0"]
            )
        for kind in (tarfile.SYMTYPE, tarfile.LNKTYPE):
            link = tarfile.TarInfo(GAIN + "choices/values.bin")
            link.type, link.linkname = kind, GAIN + "states/values.bin"
            self.assert_archive_refused(link.tobuf() + archive({link.name: None}), "is a link")

    def test_a_cut_at_any_block_is_refused(self):
        whole = archive({"index.json": None})
        index = tar_of({"index.json": json.dumps(INDEX).encode()})[:1024]
        for blocks in range(2 * len(ARRAYS) + 1):
            self.assert_archive_refused(index + whole[: 512 * blocks], "cut short")

    def test_arrays_must_bear_the_index_out(self):
        for name, data, phrase in [
            ("index.json", None, "not UMB"),
            ("branch-to-target.bin", None, "branch-to-target.bin is missing"),
            ("branch-to-target.bin", pack("Q", 2, 1, 3, 0, 1), "state 0: a successor is 3"),
            ("branch-to-target.bin", pack("Q", 2, 1), "has 16 bytes"),
            ("choice-to-branches.bin", pack("Q", 0, 4, 3, 5), "must rise from 0 to 5"),
            ("choice-to-branches.bin", pack("Q", 0, 3, 3, 5), "there is no successor"),
            ("choice-to-branches.bin", None, "choice-to-branches.bin is missing"),
            ("branch-to-probability.bin", pack("d", 0.1, 0.5, 0.2, 1, 1), 'action "go"'),
            ("branch-to-probability.bin", pack("d", 1, float("nan"), 0, 1, 1), "value 1"),
            ("state-is-initial.bin", pack("Q", 8), "a state after the last"),
            ("state-is-initial.bin", None, "#initial-states is 1"),
            ("actions/choices/values.bin", pack("I", 2, 0, 0), "an action is 2"),
            ("actions/choices/strings.bin", b"\xff\xff", "not UTF-8"),
        ]:
            self.assert_archive_refused(archive({name: data}), phrase)
        self.assert_archive_refused(archive(system={"#players": 0}), "a DTMC has one choice")
        for count in ("#states", "#choices", "#branches", "#choice-actions"):
            for claim in (2**61 + 3, 2**64 - 1):
                self.assert_archive_refused(archive(system={count: claim}), "the index implies")
        zero = {GAIN + "states/values.bin": rationals(128, *[(1, 0)] * 3)}
        reward = {"applies-to": ["states"], "type": {"type": "rational"}}
        self.assert_archive_refused(archive(zero, reward=reward), "the denominator is 0")


class Writing(ProgramTest):
    def unpacked(self, *arguments):
        notes = self.call("convert", arguments[0], self.folder / "m.umb", *arguments[1:]).stderr
        with tarfile.open(self.folder / "m.umb", "r:") as tar:
            self.assertEqual(tar.getnames()[0], "index.json")
            members = {member.name: tar.extractfile(member).read() for member in tar}
        return json.loads(members["index.json"]), members, notes

    def test_the_layout_is_what_storm_and_prism_read(self):
        index, members, _ = self.unpacked(FERRY, "--reward", "time")
        self.assertEqual(set(index["transition-system"]), set(INDEX["transition-system"]))
        labels = index["annotations"]["aps"]
        self.assertEqual([label["alias"] for label in labels.values()], ["island", "wreck"])
        for identifier, bits in zip(labels, (4, 8), strict=True):
            self.assertEqual(
                members[f"annotations/aps/{identifier}/states/values.bin"], pack("Q", bits)
            )
        self.assertEqual(members["state-is-initial.bin"], pack("Q", 1))
        self.assertEqual(members["state-to-choices.bin"], pack("Q", 0, 2, 4, 5, 6))
        rewards = rationals(128, *((reward, 1) for reward in (0, 2, 1, 5, 0, 0)))
        self.assertEqual(members["annotations/rewards/reward/choices/values.bin"], rewards)
        question = ["--target", "island", "--reward", "time", "--objective", "min"]
        self.assertEqual(self.values(self.folder / "m.umb", *question)["0"], "13/4")

    def test_a_number_too_wide_for_prism_gets_a_note(self):
        for bottom, bits in [(2**63 - 1, 128), (2**63, 256)]:
            model = self.file("m.json", model_of((0, "x", 0, 1, f"-1/{bottom}")))
            _, members, notes = self.unpacked(model)
            written = members["annotations/rewards/reward/choices/values.bin"]
            self.assertEqual(written, rationals(bits, (-1, bottom)))
            self.assertEqual("bits" in notes, bits > 128)

    def test_names_and_ends(self):
        self.assertIn("UMB cannot hold the states' names", self.unpacked(BRIDGE)[2])
        got = self.values(self.folder / "m.umb", "--discount", "1")
        self.assertEqual(got, {"0": "6/7", "1": "6/7", "2": "0", "3": "0"})
