"""Occupancies, and the relative values of bounds on the gains."""

import json
from fractions import Fraction

from program import FERRY, MACHINE, ProgramTest, model_of

# Under "wait", the long-run shares are 2/5 and 3/5.
FIELD = model_of(
    ("dry", "wait", "dry", "0.7", 1),
    ("dry", "wait", "wet", "0.3", 1),
    ("dry", "water", "wet", 1, -9),
    ("wet", "wait", "wet", "0.8", 2),
    ("wet", "wait", "dry", "0.2", 2),
    discount="0.9",
)
AVERAGE = ("--criterion", "average")
NEAR = ("--tolerance", "1e-6")


class Occupancies(ProgramTest):
    def setUp(self):
        super().setUp()
        self.field = self.file("field.json", FIELD)

    def occupancy(self, *arguments):
        return self.document(*arguments, "--occupancy")["occupancy"]

    def test_each_question_counts_in_its_own_way(self):
        for options, dry, wet in (
            (("--start", "dry"), "56/11", "54/11"),
            (("--start", "dry", "--horizon", "2"), "163/100", "27/100"),
            (("--start", "dry", "--discount", "1"), "inf", "inf"),
            (AVERAGE, "2/5", "3/5"),
        ):
            with self.subTest(options):
                self.assertEqual(
                    self.occupancy("solve", self.field, *options),
                    {"dry": {"wait": dry, "water": "0"}, "wet": {"wait": wet}},
                )

    def test_nothing_counts_from_the_target_on(self):
        found = self.occupancy("solve", FERRY, "--target", "island")
        self.assertEqual(found["1"], {"drift": "0", "tow": "1/4"})
        self.assertEqual(found["2"], {"stay": "0"})

    def test_a_stochastic_policy_shares_out_its_visits(self):
        policy = {"policy": {"dry": {"wait": 0.5, "water": 0.5}, "wet": "wait"}}
        found = self.occupancy("evaluate", self.field, self.file("policy.json", policy), *AVERAGE)
        self.assertEqual(
            found, {"dry": {"wait": "2/17", "water": "2/17"}, "wet": {"wait": "13/17"}}
        )

    def test_the_csv_has_a_row_for_each_action(self):
        run = self.call("solve", self.field, *AVERAGE, "--occupancy", "--csv")
        self.assertEqual(
            run.stdout.splitlines(),
            [
                "state,value,decimal,action,probability,occupancy",
                "dry,1.6,1.6,wait,1,0.4",
                "dry,1.6,1.6,water,0,0",
                "wet,1.6,1.6,wait,1,0.6",
            ],
        )

    def test_the_csv_passes_the_judge_and_is_the_policy(self):
        for question in (
            (MACHINE, "--start", "new"),
            (MACHINE, "--start", "new", "--horizon", "3"),
            (self.field, *AVERAGE),
            (FERRY, "--target", "island"),
        ):
            for more in (), NEAR:
                with self.subTest(question=question, more=more):
                    text = self.call("solve", *question, *more, "--occupancy", "--csv").stdout
                    files = question[0], self.file("a.csv", text)
                    verdict = self.document("judge", *files, *question[1:])
                    self.assertLessEqual({"values", "policy"}, set(verdict))
                    self.assertEqual(
                        self.occupancy("evaluate", *files, *question[1:]),
                        self.occupancy("solve", *question),
                    )

    def test_no_action_is_made_up_where_all_have_the_same_value(self):
        rows = ("a", "go", "b", 1, 0), ("b", "x", "c", 1, 0), ("b", "y", "b", 1, 0)
        model = self.file("m.json", model_of(*rows, ("c", "x", "c", 1, 0), discount=1))
        arguments = "evaluate", model, self.file("p.json", {"policy": {}}), "--target=a"
        self.call(*arguments)
        self.assert_refused([*arguments, "--start=b", "--occupancy"], 'no action for state "b"')

    def test_what_cannot_be_answered_is_refused(self):
        self.assert_refused(["solve", self.field, "--occupancy"], "give --start")
        by_method = ["solve", MACHINE, "--start", "new", "--method", "value-iteration"]
        self.assert_refused([*by_method, "--occupancy"], "only the oracle")

    def test_verify_checks_the_occupancies_that_it_finds(self):
        for accuracy in ((), NEAR):
            solution = self.document(
                "solve", self.field, "--start", "dry", "--occupancy", *accuracy
            )
            verify = ("verify", self.field, "-", "--start")
            text = json.dumps(solution)
            self.assertIn("occupancies", self.call(*verify, "dry", input=text).stdout)
            self.assertIn("do not follow", self.call(*verify, "wet", input=text, status=1).stdout)
            self.assertIn("give --start", self.call(*verify[:3], input=text, status=1).stdout)
            solution["occupancy"]["dry"]["water"] = "0.00001"
            self.call(*verify, "dry", input=json.dumps(solution), status=1)
            del solution["occupancy"]
            self.call(*verify, "dry", "--occupancy", input=json.dumps(solution), status=1)

    def test_judge_says_that_it_leaves_them_out(self):
        solution = self.call("solve", self.field, *AVERAGE, "--occupancy", "--json").stdout
        run = self.call("judge", self.field, "-", *AVERAGE, input=solution)
        self.assertRegex(run.stdout, 'were ignored: .*"occupancy"')


class RelativeValues(ProgramTest):
    def test_they_differ_as_the_biases_do_and_verify_holds_them_to_the_certificate(self):
        field = self.file("field.json", FIELD)
        for method in ((), ("--method", "relative-value-iteration")):
            solution = self.document("solve", field, *AVERAGE, *NEAR, *method)
            h = solution["relative_values"]
            self.assertAlmostEqual(Fraction(h["wet"]) - Fraction(h["dry"]), 2, delta=1e-4)
            self.call("verify", field, "-", *AVERAGE, input=json.dumps(solution))
            h["wet"] = "77"
            run = self.call("verify", field, "-", *AVERAGE, input=json.dumps(solution), status=1)
            self.assertIn("not those of the certificate", run.stdout)

    def test_no_other_solution_has_them(self):
        self.assertNotIn("relative_values", self.document("solve", MACHINE, *AVERAGE))
        self.assertNotIn("relative_values", self.document("solve", MACHINE, *NEAR))
