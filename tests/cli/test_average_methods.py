"""solve --criterion average --method prints what verify accepts."""

import itertools
import json
from fractions import Fraction

from program import MACHINE, ProgramTest, model_of

AVERAGE = ("--criterion", "average")
METHODS = ("relative-value-iteration", "policy-iteration")
ARITHMETICS = ("rational", "high-precision", "double")
PERIODIC = model_of(("a", "x", "b", 1, "1/3"), ("b", "x", "a", 1, 4))
ENDING = model_of(("a", "wait", "a", 1, -1), ("a", "leave", None, 1, "-7/3"))
TERMINAL = model_of(("a", "x", "t", 1, 5), ("b", "x", "a", 1, 1), terminal=["t"])
TWO_GAINS = model_of(("a", "x", "a", 1, "1/3"), ("b", "x", "b", 1, 2))


class AverageMethods(ProgramTest):
    def verified(self, model, method, arithmetic, *options, status=0):
        path = self.file("model.json", model)
        options = ("--method", method, "--arithmetic", arithmetic, *options)
        text = self.call("solve", path, *AVERAGE, *options, "--json", status=status).stdout
        self.call("verify", path, self.file("solution.json", text), *AVERAGE)
        return json.loads(text)

    def test_one_gain_is_bounded(self):
        cases = ((PERIODIC, Fraction(13, 6)), (ENDING, 0), (TERMINAL, 0))
        for (model, gain), *run in itertools.product(cases, METHODS, ARITHMETICS):
            with self.subTest(model=model, run=run):
                got = self.verified(model, *run, "--tolerance", "1e-9")
                self.assertLessEqual(abs(Fraction(got["values"]["a"]) - gain), Fraction("1e-9"))

    def test_several_gains_are_exact_in_rationals(self):
        got = self.verified(TWO_GAINS, "policy-iteration", "rational")
        self.assertEqual((got["exact"], got["values"]), (True, {"a": "1/3", "b": "2"}))

    def test_several_gains_are_no_success_otherwise(self):
        for method in METHODS:
            got = self.verified(TWO_GAINS, method, "double", "--max-iterations", 20, status=3)
            self.assertFalse(got["converged"])

    def test_other_pairings_are_refused(self):
        for options, phrase in [
            (["relative-value-iteration"], "add --criterion average"),
            (["gauss-seidel", *AVERAGE], "finds the total reward"),
            (["policy-iteration", "--horizon", 3], "only the oracle answers --horizon"),
            (["policy-iteration", "--q-values"], "only the oracle answers --q-values"),
        ]:
            with self.subTest(phrase):
                self.assert_refused(["solve", MACHINE, "--method", *options], phrase)
