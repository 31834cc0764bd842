"""JSON models and Gymnasium tables, sound and unsound."""

import json

from program import FIXTURES, MACHINE, MACHINE_VALUES, ProgramTest, model_of

GYM = ("--format", "gym", "--discount", "1/2")


class JsonModel(ProgramTest):
    def test_layout_does_not_matter(self):
        text = MACHINE.read_text()
        for variant in (
            "\ufeff" + text.replace("\n", "\r\n"),
            json.dumps(json.loads(text), sort_keys=True, indent=2),
            json.dumps(dict(reversed(json.loads(text).items()))),
            " " * 65_532 + text,
        ):
            self.assertEqual(self.values(self.file("m.JSON", variant)), MACHINE_VALUES)

    def test_numbers_mean_what_they_say(self):
        text = json.dumps(model_of(("a", "x", None, 1, "R")))
        for written, value in [
            ("0.1", "1/10"),
            ("1e400", "1" + "0" * 400),
            ("-1E-400", "-1/1" + "0" * 400),
            ("9" * 500, "9" * 500),
            ("18446744073709551617", "18446744073709551617"),
        ]:
            path = self.file("m.json", text.replace('"R"', written))
            self.assertEqual(self.values(path), {"a": value})

    def test_an_integer_and_its_digits_are_one_name(self):
        model = model_of((1, 0, "0", 1, 1), ("0", "0", 1.0, 1, 1))
        self.assertEqual(list(self.values(self.file("m.json", model))), ["0", "1"])

    def test_words_in_strings_are_left_alone(self):
        name = '\\" NaN 1e400 \\'
        self.assertEqual(
            self.values(self.file("m.json", model_of((name, "x", None, 1, 2))))[name], "2"
        )

    def test_a_terminal_option_is_one_name(self):
        model = self.file("m.json", model_of(("a", "x", "[0,1]", 1, 2), ("a", "y", "b", 1, 1)))
        got = self.values("--terminal", "[0,1]", "--terminal", "b", model)
        self.assertEqual(got, {"a": "2", "[0,1]": "0", "b": "0"})

    def test_errors_name_the_place_and_the_cause(self):
        choice = 'line 4: state "new", action "run": '
        edits = [
            ("0.7", "0.6", choice + "the probabilities sum to 0.9"),
            ("0.7", "-0.7", choice + "the probability -0.7 is negative"),
            ("0.7", "true", choice + "the probability must be a number"),
            ("10}", "NaN}", choice + '"NaN" is not a number'),
            ("10}", "-Infinity}", choice + '"-Infinity" is not a number'),
            ("10}", "1e999999999}", choice + '"1e999999999" has an exponent beyond'),
            ('"next": "new", ', "", choice + 'the transition has no "next"'),
            ('"next": "new"', '"next": "old"', choice + '"old" is not among'),
            ('"next": "new"', '"next": 1.5', "a string or an integer"),
            ('"next": "new"', '"next": None', "line 4: this is not valid JSON"),
            ("10}", '10, "reward": 3}', 'line 4: the key "reward" is given twice'),
            ('"new", "action"', '1hello123, "action"', "line 4: this is not valid JSON"),
            ('"run"', "NaN", "line 4: the action must be a string or an integer, not NaN"),
            ("10}", "Inf}", "line 4: this is not valid JSON"),
            ("10}", "01}", "line 4: this is not valid JSON"),
            ("10}", "1e99999999999999}", "has an exponent beyond"),
            ('"run"', '"run', "line 4: this is not valid JSON"),
            ('"run"', '"\\udc00"', "line 4: "),
            ('"max"', "\u201cmax\u201d", "curly quote"),
            ('"reward"', '"rewards"', 'line 4: unknown key "rewards"'),
            ('"objective"', '"horizon": 0, "objective"', "line 1: the horizon"),
            ('"objective"', '"criterion": "mean", "objective"', '"mean" is no criterion'),
            ('"objective"', '"goal"', 'line 1: unknown key "goal"'),
            ('"max"', '"most"', '"max" or "min"'),
            ('"version": 1', '"version": 2', "version must be 1"),
            ('"discount": "9/10",', "", "--discount"),
            ('["sold"]', '"sold"', "must be an array"),
            ("30}]}", "30}]} 1", "not valid JSON"),
            ("30}]}", "30}]}\0 1", "not UTF-8"),
            ("30}]}", "30", "end of input"),
            ('"max"', "[" * 100_000, "deeper than the limit of 64"),
        ]
        self.assert_edits_refused("m.json", MACHINE.read_text(), edits)

    def test_a_bare_list_of_transitions_is_no_model(self):
        path = self.file("m.json", json.loads(MACHINE.read_text())["transitions"])
        self.assert_refused(["solve", path], 'must be an object with "transitions"')

    def test_a_key_of_the_transitions_can_be_ignored(self):
        path = self.file("m.json", MACHINE.read_text().replace("10}", '10, "Duration": [2]}'))
        self.assert_refused(["solve", path], '"Duration"', "--ignore-column")
        self.assertEqual(self.values(path, "--ignore-column", "duration"), MACHINE_VALUES)
        self.assert_refused(["solve", MACHINE, "--ignore-column", "duration"], "no transition has")

    def test_other_encodings_are_named(self):
        text = MACHINE.read_text().replace("worn", "usé")
        for encoding in ("utf-16", "cp1252"):
            self.assert_refused(["solve", self.file("m.json", text.encode(encoding))], "not UTF-8")
        self.assert_refused(["solve", self.file("m.json", "")], "empty")


class Gymnasium(ProgramTest):
    def test_done_ends_the_episode_and_thirds_are_thirds(self):
        got = self.document("solve", FIXTURES / "table.json", *GYM)
        self.assertEqual((got["values"], got["adjusted_rows"]), ({"0": "8/5", "1": "2"}, 1))

    def test_strict_repairs_nothing(self):
        self.assert_refused(["solve", FIXTURES / "table.json", *GYM, "--strict"], "strict")

    def test_without_the_format_the_message_names_the_fix(self):
        self.assert_refused(["solve", FIXTURES / "table.json"], "--format gym")

    def test_an_episode_that_ends_in_the_target_has_reached_it(self):
        table = {0: {0: [[0.25, 1, 1, True], [0.75, 2, 0, True]]}}
        table |= {1: {0: [[1, 1, 0, True]]}, 2: {0: [[1, 1, 0, False]]}}
        got = self.values(self.file("p.json", table), "--format", "gym", "--target", "1")
        self.assertEqual(got["0"], "1/4")

    def test_a_state_without_rows_can_be_terminal(self):
        table = self.file("p.json", {1: {}, 0: {0: [[1, 1, 3, True]]}})
        got = self.values(table, *GYM, "--terminal", "1")
        self.assertEqual(list(got.items()), [("0", "3"), ("1", "0")])

    def test_lists_stand_for_numbered_keys(self):
        table = self.file("p.json", [[[[1, 1, 5, False]]], [[[1, 0, 2, 1]]]])
        self.assertEqual(self.values(table, *GYM), {"0": "6", "1": "2"})

    def test_errors_name_the_state_and_the_action(self):
        edits = [
            ("[1.0, 1, -1, false]", "[1.0, 1, -1]", 'state "0", action "1": an outcome must be'),
            ("[[1.0, 1, -1, false]]", "[]", "no outcomes"),
            ("-1, false", '-1, "no"', "true or false"),
            ("]]}}", ']]}, "2": {}}', 'state "2" has no action'),
            ('"1": [[1.0', '"0": [[1.0', "given twice"),
        ]
        self.assert_edits_refused("p.json", (FIXTURES / "table.json").read_text(), edits, *GYM)
