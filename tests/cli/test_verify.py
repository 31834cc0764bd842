"""verify: which question a file answers, and what acceptance means."""

from program import FERRY, MACHINE, ProgramTest, model_of


class RecordedQuestion(ProgramTest):
    def assert_rejected_with(self, model, options, records):
        solution = self.document("solve", model, *options)
        self.call("verify", model, self.file("s.json", solution), *options)
        for record in records:
            with self.subTest(record):
                forged = {key: x for key, x in (solution | record).items() if x is not None}
                run = self.call("verify", model, self.file("s.json", forged), *options, status=1)
                self.assertIn("another question", run.stdout)

    def test_a_total_is_not_taken_for_another(self):
        records = [{"target": "sold"}, {"avoid": "sold"}, {"reward": "time"}, {"horizon": 2}]
        records += [{"criterion": "average"}, {"discount": 0.5}, {"objective": "min"}]
        self.assert_rejected_with(MACHINE, [], records)

    def test_a_target_is_not_taken_for_another(self):
        records = [{"target": "wreck"}, {"target": "moon"}, {"avoid": "init"}, {"avoid": None}]
        self.assert_rejected_with(FERRY, ["--target=island", "--avoid=wreck"], records)
        question = ["--target=island", "--reward=time", "--objective=min"]
        self.assert_rejected_with(FERRY, question, [{"reward": "fuel"}, {"reward": None}])

    def test_names_may_hold_commas_or_be_floats(self):
        rows = [("s", "x", end, "1/3", 0) for end in ("(0, 1)", "(1, 1)", "g")]
        model = self.file("m.json", model_of(*rows, terminal=["(0, 1)", "(1, 1)", "g"]))
        question = ["--target=g", "--avoid=(0, 1)", "--avoid=(1, 1)"]
        self.assert_rejected_with(model, question, [{"avoid": "(0, 1)"}])
        table = self.file("m.csv", "s,a,to,p\n0.0,x,1.0,1\n1.0,x,1.0,1\n")
        self.assert_rejected_with(table, ["--target=1.0"], [{"target": "0.0"}])


class Acceptance(ProgramTest):
    def sentence(self, model, *options):
        path = self.file("s.json", self.document("solve", model, *options))
        return self.call("verify", model, path).stdout

    def test_the_sentence_names_what_was_checked(self):
        self.assertNotIn("Q-value", self.sentence(MACHINE))
        self.assertIn("the Q-values are exact", self.sentence(MACHINE, "--q-values"))
        bounded = self.sentence(MACHINE, "--q-values", "--tolerance=1e-6")
        self.assertRegex(bounded, "each value is within .* each Q-value is within")
        self.assertIn("the policy loses nothing;", bounded)
        endless = self.file("m.json", model_of(("a", "x", "a", 1, 1), discount=1))
        self.assertRegex(self.sentence(endless, "--tolerance=1e-6"), "each finite value .* attains")
