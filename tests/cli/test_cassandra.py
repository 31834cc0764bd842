"""Cassandra's files, also against a plain reading that expands every entry at once."""

import itertools
import json
import random
from collections import defaultdict
from fractions import Fraction

from program import FIXTURES, ProgramTest

LAMP = FIXTURES / "lamp.pomdp"
SIZE = 3  # Of the states, the actions and the observations alike.


class DenseFile:
    """Writes random entries, and applies each to dense tables."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.words = [f"discount: 0.5 states: {SIZE} actions: {SIZE} observations: {SIZE}"]
        self.tables = {name: defaultdict(Fraction) for name in "TOR"}
        for name in "TO":
            self.add(name, ["*", "*", "*"], ["0.25"])
        for _ in range(15):
            self.add_random_entry(self.random.choice("TOR"))
        for name, row in itertools.product("TO", itertools.product(range(SIZE), repeat=2)):
            total = sum(self.tables[name][*row, column] for column in range(SIZE))
            if total != 1:
                rest = 1 - total + self.tables[name][*row, 0]
                self.add(name, [*row, 0], [float(rest)])

    def add_random_entry(self, name):
        rank = 4 if name == "R" else 3
        given = self.random.randint(rank - 2, rank)
        indices = [self.random.choice(["*", "*", *range(SIZE)]) for _ in range(given)]
        numbers = ["-3", "0", "7"] if name == "R" else ["0", "0.25", "0.5"]
        self.add(name, indices, self.random.choices(numbers, k=SIZE ** (rank - given)))

    def add(self, name, indices, numbers):
        self.words += [name, *(f":{index}" for index in indices), *map(str, numbers)]
        covered = [range(SIZE) if index == "*" else [index] for index in indices]
        rest = list(itertools.product(range(SIZE), repeat=(4 if name == "R" else 3) - len(indices)))
        for start in itertools.product(*covered):
            for end, number in zip(rest, numbers, strict=True):
                self.tables[name][start + end] = Fraction(number)

    def rows(self):
        """By state and action, the successors' probabilities and the expected reward."""
        moves, seen, pay = (self.tables[name] for name in "TOR")
        rows = {}
        for s, a in itertools.product(range(SIZE), repeat=2):
            pairs = itertools.product(range(SIZE), repeat=2)
            reward = sum(moves[a, s, t] * seen[a, t, o] * pay[a, s, t, o] for t, o in pairs)
            rows |= {(s, a, t): (moves[a, s, t], reward) for t in range(SIZE) if moves[a, s, t]}
        return rows


class Cassandra(ProgramTest):
    def test_the_last_entry_wins_as_in_dense_tables(self):
        for seed in range(60):
            dense = DenseFile(seed)
            path = self.file("m.pomdp", " ".join(dense.words))
            got = {
                (row["state"], row["action"], row["next"]): (
                    Fraction(row["probability"]),
                    Fraction(row["reward"]),
                )
                for row in json.loads(self.call("convert", path, "-").stdout)["transitions"]
            }
            self.assertEqual(got, dense.rows(), f"seed {seed}")

    def test_a_pomdp_is_read_as_its_mdp_and_says_so(self):
        got = self.document("solve", LAMP)
        self.assertEqual(got["values"], {"off": "108/7", "on": "18"})
        self.assertTrue(got["underlying_mdp"])
        self.assertIn("underlying MDP", self.call("solve", LAMP).stdout)

    def test_an_mdp_has_three_indices_and_may_have_costs(self):
        head = "values: cost discount: 0.5 states: 2 actions: a b T: * identity R: b:*:* 3\n"
        for rewards in ("R: a 1 9 9 4", "R: a : 0 1 9 R: a : 1 : 1 : * 4"):
            got = self.document("solve", self.file("m.mdp", head + rewards))
            self.assertEqual(got["values"], {"0": "2", "1": "6"})
            self.assertNotIn("underlying_mdp", got)

    def test_adjusted_rows_of_o_are_counted_and_allowed_for(self):
        head = "discount: 0.9 states: 2 actions: 1 observations: 2 T: * uniform "
        model = self.file("m.pomdp", head + "O: * : * 0.5 0.49999 R: *:*:*:0 1000")
        self.assertEqual(self.document("solve", model)["adjusted_rows"], 2)
        self.call("judge", model, self.file("a.json", {"values": [5000, 5000]}))
        self.call("judge", model, self.file("a.json", {"values": [4999, 4999]}), status=1)

    def test_reset_moves_to_the_start(self):
        text = "discount: 0.5 states: a b c actions: 1 {} T: 0 : * reset R: 0 : * : c 6"
        for start, value in [
            ("", "4"),
            ("start: uniform", "4"),
            ("start: 2", "12"),
            ("start: b c", "6"),
            ("start include: 0 1", "0"),
            ("start exclude: a", "6"),
            ("start: 0.333333 0.333333 0.333333", "4"),
        ]:
            self.assertEqual(self.values(self.file("m.mdp", text.format(start)))["a"], value)

    def test_signs_are_tokens_and_the_preamble_may_repeat(self):
        head = "discount: 0.9 states: x y z discount: 5e-1 states: a-1 b actions: 1 T: * identity "
        for rewards in ("R: * : * : * - 1", "R:*:*:*-1", "R:0:*-1-1", "R:0:a-1:0-10e-1 R:*:b:*+ 0"):
            self.assertEqual(self.values(self.file("m.mdp", head + rewards))["a-1"], "-2")
        late = self.file("m.mdp", "states: 3 actions: 1 start: 2 states: 2")
        self.assert_refused(["solve", late], "the states must come before the start")

    def test_errors_name_the_line_and_the_cause(self):
        edits = [
            ("0.25 0.75", "0.25", "line 11: the entry has too few numbers"),
            ("0.25 0.75", "0.25 0.75 0", 'line 11: "0" is one number too many'),
            ("0.25 0.75", "0.25 0.7", 'line 11: state "off", action "press"'),
            ("0.1 0.9", "0.1 0.8", 'line 16: O at state "on"'),
            ("T: leave identity", "", 'action "leave": T gives it no successor'),
            ("T: leave", "T: sleep", 'line 9: there is no action "sleep"'),
            ("T: leave", "T: 2", "line 9: the action is 2"),
            ("off on", "off off", "listed twice"),
            ("off on", "start on", 'line 4: "start" is a keyword'),
            ("leave press", "L R", 'line 5: "R" is a keyword'),
            ("discount: 0.5", "", "--discount"),
            ("observations: dark bright", "", "O needs observations"),
        ]
        self.assert_edits_refused("m.pomdp", LAMP.read_text(), edits)

    def test_a_vast_wildcard_is_refused_before_it_is_expanded(self):
        for text in (
            "states: 4000000000 actions: 1",
            "states: 10000000 actions: 3",
            "states: 1000000 actions: 2 T: * uniform",
            "states: 50 actions: 1 observations: 900000 T:* uniform O:* uniform R:*:*:*:0 1",
        ):
            path = self.file("m.pomdp", "discount: 0.9 " + text)
            self.assert_refused(["solve", path], "m.pomdp", "limit of 20000000", status=3)

    def test_a_wildcard_of_zeros_costs_nothing(self):
        text = "discount: 0.5 states: 5000 actions: 1 T:*:*:* 0 T:*:*:0 1 R:*:*:* 1"
        self.assertEqual(set(self.values(self.file("m.mdp", text)).values()), {"2"})
