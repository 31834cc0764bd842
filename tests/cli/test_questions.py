"""The average, horizons, Q-values and starts, as the command line asks for them."""

import itertools
import os
import pty
import random
import subprocess

from program import FERRY, MACHINE, PROGRAM, ProgramTest, model_of

# Waiting pays 1 a step, and selling pays 5/2 once, so it is best to sell at the last step.
SHOP = model_of(("s", "wait", "s", 1, 1), ("s", "sell", None, 1, 2.5), discount=1)
# No episode from "a" gets to "c".
ROAD = model_of(
    ("a", "on", "b", 1, 1),
    ("a", "off", "d", 1, 0),
    ("b", "good", None, 1, 4),
    ("b", "bad", None, 1, 0),
    ("c", "good", None, 1, 9),
    ("c", "bad", None, 1, 0),
    ("d", "only", None, 1, 0),
    initial=["a"],
)


class QuestionTest(ProgramTest):
    def verdict(self, model, answer, *options, status=0):
        files = self.file("model.json", model), self.file("answer.json", answer)
        return self.document("judge", *files, *options, status=status)

    def causes(self, model, answer, part, *options):
        return [c["kind"] for c in self.verdict(model, answer, *options, status=1)[part]["causes"]]

    def assert_answer_refused(self, model, answer, phrase, *options):
        files = self.file("model.json", model), self.file("answer.json", answer)
        self.assert_refused(["judge", *files, *options], phrase)


class RealAnswers(QuestionTest):
    def test_a_long_horizon_is_judged_on_rows_of_floats(self):
        chance = random.Random(1)
        rows = []
        for state, action in itertools.product(range(12), "ab"):
            weights = [chance.random() for _ in range(12)]
            rows += [
                (str(state), action, str(t), w / sum(weights), t) for t, w in enumerate(weights)
            ]
        model = model_of(*rows, discount=1)
        for question in (
            ["--horizon", "200"],
            ["--horizon", "200", "--target", "0", "--avoid", "1"],
        ):
            solved = self.document(
                "solve", self.file("m.json", model), *question, "--tolerance", "1e-12"
            )
            answer = {"values": solved["values"], "policies": solved["policies"]}
            self.assertNotEqual(
                self.verdict(model, answer, *question)["values"]["uncertainty"], "0"
            )
            answer["values"]["5"] = "0.01"
            self.verdict(model, answer, *question, status=1)

    def test_a_tiny_probability_is_told_from_zero_without_exact_values(self):
        ladder = [(str(s), "up", str(s + 1), "1/1000", 0) for s in range(150)]
        falls = [
            (str(s), action, None, p, 0)
            for s in range(150)
            for action, p in (("up", "999/1000"), ("off", 1))
        ]
        model = model_of(*ladder, *falls, ("150", "stay", "150", 1, 0), discount=1)
        # The default tolerance would spare such values.
        question = ["--horizon", "120", "--target", "150", "--relative", "--tolerance", "1e-6"]
        values = ["0"] * 30 + [f"1e-{3 * (150 - s)}" for s in range(30, 151)]
        right = {"values": {str(state): value for state, value in enumerate(values)}}
        self.verdict(model, right, *question)
        self.verdict(model, {"values": right["values"] | {"30": "0"}}, *question, status=1)
        policy = {str(s): "up" if s >= 30 else "off" for s in range(150)}
        self.verdict(model, {"policy": policy}, *question)
        self.verdict(model, {"policy": policy | {"30": "off"}}, *question, status=1)
        policy = dict.fromkeys(map(str, range(150)), "up")
        self.verdict(model, {"policy": policy | {"149": "off"}}, *question, "--objective", "min")
        late = policy | {"29": "off"}
        self.verdict(
            model,
            {"policy": late},
            *question,
            "--objective",
            "min",
            "--start",
            "30",
            "--states",
            "start",
            status=1,
        )

    def test_weights_have_no_second_reading(self):
        half = model_of(("s", "a", "s", 0.5, 1), discount=0.9)
        self.verdict(half, {"values": [10]}, "--normalize")
        self.verdict(half, {"values": ["10/11"]}, "--normalize", status=1)
        counts = model_of(("s", "a", "s", 3, 1), ("s", "a", None, 7, 1), discount=1)
        self.verdict(counts, {"values": [5]}, "--normalize", "--horizon", "2000", status=1)

    def test_the_gain_is_judged_under_its_own_name(self):
        self.verdict(SHOP, {"Gain": 1, "policy": ["wait"]}, "--criterion", "average")
        self.verdict(SHOP, {"gain": 999, "policy": ["wait"]}, "--criterion", "average", status=1)

    def test_an_undefined_action_fails_just_where_it_is_played(self):
        nan = {"good": "NaN"}
        policy = {"c": nan, "a": "on", "b": nan, "d": "only"}
        self.assertEqual(
            self.causes(ROAD, {"policy": policy}, "policy", "--states", "reachable"),
            ["not-a-number"],
        )
        steps = [policy, policy | {"b": "good"}]
        self.verdict(ROAD, {"policies": steps}, "--horizon", "2", "--states", "start")


class EveryQuestion(QuestionTest):
    def test_each_solution_verifies_passes_and_evaluates_to_itself(self):
        final = self.file("final.json", {"values": [5, 3, 1, 0]})
        for model, *question in (
            (MACHINE, "--q-values"),
            (MACHINE, "--criterion", "average"),
            (MACHINE, "--horizon", 4, "--final-values", final, "--q-values"),
            (FERRY, "--target", "island", "--avoid", "wreck", "--q-values"),
            (FERRY, "--target", "island", "--horizon", 3, "--q-values"),
            (FERRY, "--target", "island", "--reward", "time", "--objective", "min", "--q-values"),
        ):
            for tolerance in ((), ("--tolerance", "1e-9")):
                with self.subTest(question=question, tolerance=tolerance):
                    solution = self.document("solve", model, *question, *tolerance)
                    path = self.file("solution.json", solution)
                    self.call("verify", model, path, *question)
                    self.call("judge", model, path, *question)
                    worth = self.document("evaluate", model, path, *question, *tolerance)
                    self.assertEqual(worth["exact"], not tolerance)
                    self.call("judge", model, self.file("worth.json", worth), *question)

    def test_options_that_make_no_sense_together_are_refused(self):
        final = self.file("final.json", {"values": [5, 3, 1, 0]})
        for *options, reason in (
            ("--criterion", "average", "--horizon", 3, "endless run"),
            ("--criterion", "average", "--target", "sold", "endless run"),
            ("--criterion", "average", "--discount", 0.5, "undiscounted"),
            ("--criterion", "average", "--q-values", "no Q-values"),
            ("--final-values", final, "--horizon"),
            ("--final-values", final, "--horizon", 2, "--target", "sold", "1 in the target"),
            ("--horizon", 2, "--target", "sold", "--reward", "reward", "asks for a probability"),
            ("--avoid", "worn", "--target"),
            ("--horizon", 0, "from 1"),
            ("--start", "old", "no state"),
        ):
            with self.subTest(options):
                self.assert_refused(["solve", MACHINE, *options], reason)

    def test_the_average_gets_a_note_on_the_discount(self):
        run = self.call("solve", MACHINE, "--criterion", "average")
        self.assertIn("the discount is not used", run.stderr)

    def test_a_refusal_follows_the_note_that_explains_it(self):
        text = "discount: 0.9\nstates: 2\nactions: 1\nstart: 0.5 0.4\nT: 0\nidentity\n"
        path = self.file("model.mdp", "values: reward\n" + text)
        self.assert_refused(["solve", path, "--occupancy"], "sum to 0.9", "give --start")

    def test_a_terminal_state_has_no_final_value(self):
        final = self.file("final.json", {"values": [0, 0, 0, 7]})
        self.assert_refused(["solve", MACHINE, "--horizon", 2, "--final-values", final], "terminal")


class Average(QuestionTest):
    AVERAGE = "--criterion", "average"

    def test_one_number_is_every_gain_and_a_scaled_one_is_recognised(self):
        self.verdict(SHOP, {"values": 1}, *self.AVERAGE)
        self.assertEqual(
            self.causes(SHOP, {"values": 0.5}, "values", *self.AVERAGE), ["scaled-gain"]
        )
        self.assertEqual(self.causes(SHOP, {"values": 0.5037}, "values", *self.AVERAGE), [])
        self.assert_answer_refused(SHOP, {"values": 1}, "--criterion average")

    def test_a_forged_bias_is_rejected(self):
        model = self.file("model.json", SHOP)
        solution = self.document("solve", model, *self.AVERAGE)
        solution["bias"]["s"] = "1"
        self.call("verify", model, self.file("forged.json", solution), *self.AVERAGE, status=1)


class Horizons(QuestionTest):
    def test_a_horizon_that_is_off_by_one_is_recognised(self):
        self.verdict(SHOP, {"values": [4.5]}, "--horizon", 3)
        for value, causes in ((3.5, 1), (5.5, 1), (6.5, 0)):
            found = self.causes(SHOP, {"values": [value]}, "values", "--horizon", 3)
            self.assertEqual(found, ["horizon-off-by-one"] * causes)
        plan = {"policies": [["wait"], ["sell"]]}
        self.assert_answer_refused(SHOP, plan, "off by one", "--horizon", 3)
        self.assert_answer_refused(SHOP, plan, "--horizon")

    def test_policies_in_reverse_order_are_recognised(self):
        plan = [["wait"], [{"wait": 1, "sell": 0}], ["sell"]]
        self.verdict(SHOP, {"policies": plan}, "--horizon", 3)
        causes = self.causes(SHOP, {"policies": plan[::-1]}, "policy", "--horizon", 3)
        self.assertEqual(causes, ["reversed-policies"])
        answer = {"policy": ["sell"], "policies": plan}
        self.assert_answer_refused(SHOP, answer, "not the first", "--horizon", 3)

    def test_rounded_rows_have_their_second_reading(self):
        rows = [("s", "a", "s", p, 0) for p in (0.666667, 0.166667, 0.166667)]
        final = self.file("final.json", {"values": [1000]})
        question = "--horizon", 100, "--final-values", final
        for value, status in ((1000, 0), (1000 * 1.000001**100, 0), (1000.05, 1)):
            answer = {"values": [value], "Q": [[value]], "policy": ["a"]}
            self.verdict(model_of(*rows, discount=1), answer, *question, status=status)


class QValues(QuestionTest):
    def test_rows_go_by_action_number_whatever_the_files_order(self):
        rows = [(0, 2, None, 1, 7), (0, 0, None, 1, 5), (1, 1, None, 1, 3)]
        for q in ([[5, "-inf", 7], [0, 3, 0]], [[5, 7], [3]], {"1": {"1": 3}, "0": [5, 7]}):
            self.verdict(model_of(*rows), {"Q": q})
        verdict = self.verdict(model_of(*rows), {"Q": [[8, 7], [3]]}, status=1)
        self.assertEqual(
            (verdict["q_values"]["worst_action"], verdict["q_values"]["error"]), ("0", "3")
        )
        self.assertEqual(verdict["greedy_policy"]["loss"], "2")
        self.assert_answer_refused(model_of(*rows), {"Q": [[5], [3]]}, "the row has 1")
        self.assert_answer_refused(model_of(*rows), {"Q": {"0": [5, 7]}}, "no Q-value")

    def test_csv_goes_there_and_back(self):
        table = self.call("solve", MACHINE, "--q-values", "--csv").stdout
        verdict = self.document("judge", MACHINE, self.file("q.csv", table))
        self.assertEqual((verdict["q_values"]["error"], "policy" in verdict), ("0", False))


class Starts(QuestionTest):
    def test_only_the_states_that_matter_need_entries(self):
        self.verdict(
            ROAD, {"values": {"a": 3}, "policy": {"a": "on", "b": "good"}}, "--states", "start"
        )
        self.assert_answer_refused(ROAD, {"policy": {"a": "on"}}, 'state "b"', "--states", "start")
        answer = {"policy": {"a": "on", "b": "good"}}
        self.verdict(ROAD, answer, "--states", "reachable")  # State d has one action.
        off_road = {"policy": {"a": "off"}}
        self.assert_answer_refused(ROAD, off_road, 'state "b"', "--states", "reachable")
        self.assert_answer_refused(ROAD, {"values": {"b": 4}}, 'state "a"', "--states", "start")
        self.assert_answer_refused(SHOP, {"values": [1]}, "--start", "--states", "start")

    def test_a_failure_where_no_episode_goes_is_named_and_has_no_regret(self):
        answer = {"policy": ["on", "good", "bad", "only"]}
        self.assertEqual(self.causes(ROAD, answer, "policy"), ["unreachable-state"])
        self.assertEqual(
            self.verdict(ROAD, answer, "--states", "reachable")["policy"]["regret"], "0"
        )
        self.assertEqual(self.causes(ROAD, {"policy": ["on", "bad", "bad", "only"]}, "policy"), [])

    def test_the_regret_weighs_the_starts(self):
        answer = {"policy": ["on", "good", "bad", "only"]}
        weighted = {**ROAD, "initial": {"a": "2/3", "c": "1/3"}}
        self.assertEqual(self.verdict(weighted, answer, status=1)["policy"]["regret"], "3")
        verdict = self.verdict(weighted, answer, "--start", "a", "--start", "c", status=1)
        self.assertEqual(verdict["policy"]["regret"], "9/2")

    def test_starts_come_from_each_format_and_survive_conversion(self):
        def starts(path):
            return self.call("convert", path, "-").stdout.split('"initial": ')[1].split("}")[0]

        pomdp = "discount: 0.5 values: reward states: x y actions: 1 observations: 1 start: .25 .75"
        pomdp = pomdp.replace(" .", " 0.") + " T: 0 identity O: 0 uniform"
        self.assertEqual(starts(self.file("m.pomdp", pomdp)), '{"x": "1/4", "y": "3/4"')
        for extension in ("drn", "umb"):
            converted = self.folder / f"road.{extension}"
            self.call("convert", self.file("road.json", ROAD), converted, "--start", "c")
            self.assertEqual(starts(converted), '{"2": 1')

    def test_a_terminal_gets_the_start_and_the_first_rows_and_a_pipe_gets_all(self):
        rows = [(state, "a", None, 1, state) for state in range(3000)]
        model = self.file("long.json", model_of(*rows, initial=[2500]))
        self.assertGreater(len(self.call("solve", model).stdout.splitlines()), 3000)
        reading, terminal = pty.openpty()
        subprocess.run([PROGRAM, "solve", model], stdout=terminal, check=True, timeout=60)
        os.close(terminal)
        shown = b""
        while b"accepted" not in shown:
            shown += os.read(reading, 1 << 16)
        os.close(reading)
        self.assertIn(b"2500 (initial)", shown)
        self.assertIn(b"2979 more states", shown)
