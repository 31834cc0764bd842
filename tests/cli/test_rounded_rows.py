"""Rows that miss a sum of 1: how they are read, and how answers to them are judged."""

from program import ProgramTest, model_of


def thirds(state, action, successors, reward):
    return [(state, action, successor, 0.333333, reward) for successor in successors]


class TwoReadings(ProgramTest):
    def verdict(self, model, answer, *options, status):
        files = self.file("model.json", model), self.file("answer.json", answer)
        return self.document("judge", *files, *options, status=status)

    def test_rewards_do_not_excuse_a_probability(self):
        model = model_of(*thirds("s", "a", "gxy", 1e6), terminal=list("gxy"))
        self.verdict(model, {"values": [0.333333, 1, 0, 0]}, "--target", "g", status=0)
        self.verdict(model, {"values": [0.3334, 1, 0, 0]}, "--target", "g", status=1)

    def test_a_penalty_on_an_unused_action_excuses_nothing(self):
        rows = [("s", "good", None, 1, 100), ("s", "bad", None, 1, 99)]
        model = model_of(*rows, *thirds("s", "forbidden", "sss", -1e9))
        verdict = self.verdict(model, {"values": [99.99], "policy": ["bad"]}, status=1)
        self.assertEqual([verdict[part]["verdict"] for part in ("values", "policy")], ["fail"] * 2)

    def test_a_pit_excuses_nothing_elsewhere(self):
        rows = [("s", "jump", "pit", 1, 0), *thirds("s", "stay", "sss", 1)]
        model = model_of(*rows, *thirds("pit", "sink", ["pit"] * 3, -1e9))
        as_written = 0.999999 / (1 - 0.999999 / 2)
        self.verdict(model, {"values": [as_written, -1e9 * as_written]}, status=0)
        verdict = self.verdict(model, {"values": [2.001, -1e9 * as_written]}, status=1)
        self.assertEqual(verdict["values"]["verdict"], "fail")

    def test_a_policy_that_loses_much_fails_near_discount_1(self):
        model = model_of(*thirds("s", "good", "sss", 1), *thirds("s", "bad", "sss", 0.9868))
        verdict = self.verdict(model, {"policy": ["bad"]}, "--discount", "0.9999", status=1)
        self.assertEqual(verdict["policy"]["error"], "132")

    def test_one_reading_must_serve_for_all_parts(self):
        model = model_of(*thirds("s", "rounded", "sss", 1), ("s", "exact", "s", 1, 0.9995))
        for policy, status in (("exact", 0), ("rounded", 1)):
            answer = {"values": [999.5], "policy": [policy]}
            verdict = self.verdict(model, answer, "--discount", "0.999", status=status)
            self.assertEqual(verdict["reading"], "repaired" if status else "as-held")

    def test_a_free_loop_that_leaks_does_not_arrive(self):
        model = model_of(*thirds("s", "wait", "sss", 0), ("s", "go", "g", 1, 5), terminal=["g"])
        question = "--target", "g", "--reward", "reward", "--objective", "min"
        self.verdict(model, {"values": [5, 0]}, *question, status=0)
        self.verdict(model, {"values": [0, 0]}, *question, status=1)

    def test_costly_loops_may_sum_to_more_than_1_at_discount_1(self):
        rows = [("s", "bump", "s", p, -1) for p in (0.666667, 0.166667, 0.166667)]
        rows += [("s", "go", to, p, -100) for to, p in (("s", 0.666667), ("s", 0.166667))]
        model = model_of(*rows, ("s", "go", None, 0.166667, -100), discount=1)
        self.verdict(model, {"values": [-100.0001 / 0.166666]}, status=0)

    def test_rounded_observations_have_a_second_reading(self):
        text = "discount: 0.5 values: reward states: 1 actions: 1 observations: 3 T: 0 identity\n"
        model = self.file("m.pomdp", text + "O: 0 0.333333 0.333333 0.333333 R: 0:0:0 300 600 600")
        for value, status in ((1000, 0), (999.999, 0), (999.9995, 1)):
            self.call("judge", model, self.file("a.json", {"values": [value]}), status=status)


class RowsThatAreRefused(ProgramTest):
    def test_normalize_reads_any_positive_row(self):
        model = self.file("m.json", model_of(("s", "a", "s", 3, 1), ("s", "a", None, 1, 5)))
        self.assert_refused(["solve", model], "sum to 4", "--normalize")
        self.assertEqual(self.values(model, "--normalize"), {"s": "16/5"})
        self.assert_refused(["solve", model, "--normalize", "--strict"], "choose one")

    def test_a_row_of_zeros_is_dropped_only_when_asked(self):
        model = self.file("m.json", model_of(("s", "off", "s", 0, 9), ("s", "on", "s", 1, 1)))
        self.assert_refused(["solve", model], "all zero", "not available", "--drop-zero-rows")
        self.assertEqual(self.values(model, "--drop-zero-rows"), {"s": "2"})


class OrderOfStates(ProgramTest):
    def test_integer_names_stand_in_numeric_order(self):
        rows = [(state, "a", None, 1, state) for state in (10, -1, 2)]
        model = self.file("m.json", model_of(*rows))
        self.call("judge", model, self.file("a.json", {"values": [-1, 2, 10]}))
        self.call("judge", model, self.file("a.json", {"values": [10, -1, 2]}), status=1)


class RelativeErrorsOfLargeModels(ProgramTest):
    def test_a_tiny_value_is_judged_by_its_own_size(self):
        rewards = [7.4e-11, *[1] * 100]
        model = self.file("m.json", model_of(*((s, 0, None, 1, r) for s, r in enumerate(rewards))))
        for first, worst in ((7.4e-11, "1"), (1e-10, "0")):
            answer = self.file("a.json", {"values": [first, 1.001, *rewards[2:]]})
            verdict = self.document("judge", model, answer, "--relative", status=1)
            self.assertEqual(verdict["values"]["worst_state"], worst)
