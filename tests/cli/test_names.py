"""The many ways to write one key or one name."""

from program import FERRY, MACHINE, MACHINE_VALUES, ProgramTest, model_of

RIGHT = list(MACHINE_VALUES.values())
BEST = ["run", "service", "sell", None]
COMPOSED, DECOMPOSED = "us\u00e9", "use\u0301"


class Keys(ProgramTest):
    def test_a_transition_takes_the_headings_of_a_table(self):
        row = {"From": 0, "a": 0, "next_state": 0, "prob": 1, "R": 3}
        model = self.file("m.json", {"discount": 0.5, "transitions": [row]})
        self.assertEqual(self.values(model), {"0": "6"})
        model = self.file("m.json", {"discount": 0.5, "transitions": [{**row, "to": 1}]})
        self.assert_refused(["solve", model], '"next_state" and "to" mean the same')

    def test_each_name_of_a_part_is_judged(self):
        for values, policy in ("Values", "POLICY"), ("V", "sigma"), ("v", "Pi"):
            answer = self.file("a.json", {values: [0] * 4, policy: BEST, "iter": [2]})
            got = self.document("judge", MACHINE, answer, status=1)
            self.assertEqual((got["values"]["verdict"], got["policy"]["verdict"]), ("fail", "pass"))

    def test_no_part_is_skipped(self):
        for more, phrase in [
            ({"Policy": "[0 1 1]"}, '"Policy" was saved as text'),
            ({"sigma": "run"}, "must be an object or an array"),
            ({"polcy": "[0 1 1]"}, 'unknown key "polcy"'),
            ({"policy": BEST, "Policy": BEST}, "two keys have one name"),
        ]:
            answer = self.file("a.json", {"values": RIGHT, **more})
            self.assert_refused(["judge", MACHINE, answer], phrase)

    def test_the_verdict_names_what_it_assumed_and_passed_over(self):
        def report(model, name, answer):
            return self.call("judge", model, self.file(name, answer)).stdout

        order = 'in the order "new", "worn", "broken", "sold"'
        text = report(MACHINE, "a.json", {"values": RIGHT, "policy": BEST, "pi": [1], "sweeps": 9})
        self.assertEqual(text.count(order), 1)
        self.assertIn('keys were ignored: "pi", "sweeps"', text)
        self.assertIn(order, report(MACHINE, "a.csv", "\n".join(["value", *RIGHT])))
        self.assertNotIn("order", report(MACHINE, "a.json", {"values": MACHINE_VALUES}))
        numbered = self.file("m.json", model_of((0, 0, None, 1, 1)))
        self.assertNotIn("order", report(numbered, "a.json", {"values": [1]}))
        text = report(numbered, "a.csv", "state,value,action,Visits\n0,1,0,7\n")
        self.assertIn('columns were ignored: "Visits"', text)


class Names(ProgramTest):
    def test_a_float_stands_for_its_integer(self):
        row = '{"s": 1.0e+01, "a": 0.0e+00, "to": 10, "p": 1e+00, "r": 1e-01}'
        model = self.file("m.json", f'{{"discount": 0.5, "transitions": [{row}]}}')
        self.assertEqual(self.values(model), {"10": "1/5"})
        for name, text in [
            ("a.json", '{"policy": [0.0e+00]}'),
            ("a.json", '{"policy": {"10.0": {"0.0": 1}}}'),
            ("a.csv", "state,action\n1.000e+01,-0.000e+000\n"),
        ]:
            self.call("judge", model, self.file(name, text))
        for text, phrase in [
            ('{"policy": {"10": 0, "10.0": 0}}', "named twice"),
            ('{"policy": {"10.000000000000000001": 0}}', "no state"),
            ('{"policy": ["1e-999"]}', "no action"),
        ]:
            self.assert_refused(["judge", model, self.file("a.json", text)], phrase)

    def test_normal_forms_are_one_name(self):
        for one, other in (COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED):
            rows = (one, one, other, "1/2", 3), (other, other, one + "!", "1/2", 3)
            model = [self.file("m.json", model_of(*rows)), "--terminal", other + "!"]
            self.assertEqual(self.values(*model), {COMPOSED: "4", COMPOSED + "!": "0"})
            self.assertEqual(self.values(*model, "--target", other + "!")[COMPOSED], "1")
            self.call("judge", *model, self.file("a.json", {"policy": {other: other}}))
            self.call("judge", *model, self.file("a.csv", f"state,action\n{other},{other}\n"))
            saved = self.call("solve", *model, "--json").stdout.replace(COMPOSED, other)
            self.call("verify", *model, self.file("s.json", saved))

    def test_so_are_labels_and_rewards(self):
        for one, other in (COMPOSED, DECOMPOSED), (DECOMPOSED, COMPOSED):
            text = FERRY.read_text().replace("island", one).replace("time", one)
            question = "--target", other, "--reward", other, "--objective", "min"
            self.assertEqual(self.values(self.file("m.drn", text), *question)["0"], "13/4")
