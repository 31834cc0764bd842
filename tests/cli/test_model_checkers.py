"""Storm's and PRISM's files, and questions about a target."""

import shutil
from fractions import Fraction

from program import BRIDGE, FERRY, FIXTURES, MACHINE, ProgramTest

LEAST_TIME = ("--target", "island", "--reward", "time", "--objective", "min")


class Questions(ProgramTest):
    def test_both_formats_give_the_known_answers(self):
        for model in (FERRY, FIXTURES / "ferry.tra"):
            for question, value in [
                ("--target island", "1"),
                ("--target island --objective min", "0"),
                ("--target wreck", "1/7"),
                ("--target island --reward time --objective min", "13/4"),
                ("--target island --reward fuel --objective min", "17/4"),
                ("--target island --reward time", "inf"),
                ("--target wreck --reward time --objective min", "inf"),
                ("--reward time --discount 1/2", "21/8"),
            ]:
                with self.subTest(model=model.name, question=question):
                    options = question.split()
                    solution = self.document("solve", model, *options)
                    self.assertEqual(solution["values"]["0"], value)
                    saved = self.file("solution.json", solution)
                    self.call("verify", model, saved, *options)
                    self.call("judge", model, saved, *options, "--tolerance", "0")
                    attained = self.document("evaluate", model, saved, *options)
                    self.assertEqual(attained["values"], solution["values"])

    def test_a_free_loop_is_caught_on_the_original_model(self):
        solution = self.document("solve", FERRY, *LEAST_TIME)
        solution["policy"]["0"] = "wait"
        saved = self.file("solution.json", solution)
        self.assertIn("miss", self.call("verify", FERRY, saved, *LEAST_TIME, status=1).stdout)
        verdict = self.call("judge", FERRY, saved, *LEAST_TIME, status=1).stdout
        self.assertIn('loop through state "0"', verdict)

    def test_a_policy_needs_no_action_in_the_target(self):
        policy = self.file("p.json", {"policy": ["sail", "tow", None, "stay"]})
        self.call("judge", FERRY, policy, *LEAST_TIME)

    def test_unknown_names_list_the_known_ones(self):
        self.assert_refused(["solve", FERRY, "--target", "isle"], '"init", "island", "wreck"')
        self.assert_refused(["solve", FERRY, "--target=island", "--reward=t"], '"time", "fuel"')
        self.assert_refused(["solve", FERRY, "--discount", "0.5"], "--reward", '"time", "fuel"')

    def test_a_state_is_a_label_where_there_are_none(self):
        solution = self.document("solve", BRIDGE, "--target", "home")
        self.assertEqual(solution["values"], {"shore": "6/7", "bridge": "6/7", "home": "1"})
        self.call("verify", BRIDGE, self.file("s.json", solution), "--target", "home")
        self.assert_refused(["solve", MACHINE, "--target=sold", "--reward=reward"], "negative")

    def test_a_rounded_row_weighs_only_the_rewards_of_its_branches(self):
        total = Fraction("0.999999")
        header = "@type: MDP\n@reward_models\nr\n@nr_states\n1\n@model\n"
        drn = self.file("m.drn", header + "state 0 [1]\naction a [4]\n" + "0 : 0.333333\n" * 3)
        mdp = self.file("m.tra", "1 1 3\n" + "0 0 0 0.333333\n" * 3)
        self.file("m.trew", "1 1 3\n" + "0 0 0 4\n" * 3)
        chain = self.file("c.tra", "1 3\n" + "0 0 0.333333\n" * 3)
        self.file("c.trew", "1 3\n" + "0 0 4\n" * 3)
        for name in ("m.srew", "c.srew"):
            self.file(name, "1 1\n0 1\n")
        for model, step in [(drn, 5), (mdp, 5), (chain, 1 + 4 * total)]:
            for reward in (5, 1 + 4 * total, 5 * total):
                answer = self.file("a.json", {"values": [str(reward / (1 - total / 2))]})
                arguments = [model, answer, "--discount", "1/2", "--tolerance", "1e-9"]
                self.call("judge", *arguments, status=0 if reward == step else 1)

    def test_the_initial_state_comes_first_in_the_table(self):
        text = FERRY.read_text().replace(" init", "").replace("[0, 1]", "[0, 1] init")
        table = self.call("solve", self.file("m.drn", text), *LEAST_TIME).stdout
        self.assertRegex(table, r"exactly.*\n1 \(initial\) +tow +5 +5\n0 ")


class Drn(ProgramTest):
    def test_optional_parts_and_spellings(self):
        text = FERRY.read_text()
        for variant in (
            "\ufeff" + text.replace("\n", " \r\n"),
            text.replace("\t", "").replace(" : ", ":"),
            text.replace("@nr_choices\n6\n", "").replace("@value_type: rational\n", ""),
            text.replace("] island", '] "far away" "island"'),
            text.replace("1/4", "$q").replace("@reward_m", "@placeholders\n$q : 0.25\n@reward_m"),
            text.replace("2 : 3/4", "2 : 1/2\n// more\n2 : 1/4"),
            text.replace("[2, 4]", "[2, 4] brave // [sic]").replace("3/4", "3/4 // likely"),
            text.replace("[2, 4]", "[2]").replace("wait [0, 0]", "wait // [free]"),
            text.replace("time fuel", "  time  fuel"),
        ):
            self.assertEqual(self.values(self.file("m.drn", variant), *LEAST_TIME)["0"], "13/4")

    def test_a_short_list_of_rewards_is_padded_with_zeros(self):
        model = self.file("m.drn", FERRY.read_text().replace("[2, 4]", "[2]"))
        question = ["--target", "island", "--reward", "fuel", "--objective", "min"]
        self.assertEqual(self.values(model, *question)["0"], "1/4")

    def test_an_extra_blank_is_a_reward_without_a_name(self):
        for names, unnamed, named in [(" r ", "13/4", "17/4"), ("r  ", "17/4", "13/4")]:
            model = self.file("m.drn", FERRY.read_text().replace("time fuel", names))
            question = [model, "--target", "island", "--objective", "min", "--reward"]
            got = [self.values(*question, name)["0"] for name in ("", "r")]
            self.assertEqual(got, [unnamed, named])

    def test_a_chain_needs_no_action_lines(self):
        text = (
            "@type: DTMC\n@nr_states\n2\n@model\nstate 0 [3]\n0 : 1/2\n1 : 1/2\nstate 1 end\n1 : 1"
        )
        self.assertEqual(self.values(self.file("m.drn", text), "--discount", "1")["0"], "6")

    def test_choices_are_positional(self):
        for names, expected in [
            (["go", "go", "stop"], ["go#0", "go#1", "stop"]),
            (["__NOLABEL__", "__NOLABEL__"], ["0", "1"]),
            (["1", "__NOLABEL__"], ["1#0", "1#1"]),
            (["a", "a", "a#1"], ["a#0#0", "a#1#1", "a#1#2"]),
        ]:
            rows = "".join(f"action {name} [1]\n0 : 1\n" for name in names)
            text = f"@type: MDP\n@reward_models\n\n@nr_states\n1\n@model\nstate 0\n{rows}"
            got = self.document("solve", self.file("m.drn", text), "--discount", "1/2")
            self.assertEqual((got["values"]["0"], got["greedy_actions"]["0"]), ("2", expected))

    def test_errors_name_the_line_and_the_cause(self):
        edits = [
            ("MDP", "CTMC", 'line 2: the model\'s type is "CTMC"'),
            ("MDP", "DTMC", "line 16: a DTMC has one action"),
            ("rational", "double-interval", "double-interval"),
            ("@parameters\n", "@parameters\np q", "parametric"),
            ("states\n4", "states\n4000000000", "@nr_states is 4000000000, but the file holds 4"),
            ("choices\n6", "choices\n7", "@nr_choices"),
            ("state 1", "state 2", "line 19: state 1 must come next"),
            ("2 : 3/4", "4 : 3/4", "line 18: the successor is 4"),
            ("2 : 3/4", "2 : 1/2", 'line 17: state "0", action "sail"'),
            ("2 : 3/4", "2 : [0.5, 1]", "interval"),
            ("[2, 4]", "[2, 4, 6]", "line 16: there are 3 rewards"),
            ("[2, 4]", "[2] [4]", "line 16: the action has two lists"),
            ("\t\t0 : 1\n", "", 'action "wait": there is no successor'),
            ("@model", "", "line 13"),
        ]
        self.assert_edits_refused("m.drn", FERRY.read_text(), edits, *LEAST_TIME)


class Prism(ProgramTest):
    def setUp(self):
        super().setUp()
        for path in FIXTURES.glob("ferry*"):
            shutil.copy(path, self.folder)

    def test_a_chain_with_a_deadlock_and_unnamed_rewards(self):
        model = self.file("c.tra", "2 2\n0 0 0.5 a\n0 1 0.5 b\n")
        self.file("c.lab", '0="init" 1="deadlock"\n0: 0\n1: 1\n')
        self.file("c.srew", "2 1\n0 3\n")
        self.file("c.trew", "2 1\n0 1 4\n")
        self.assertEqual(self.values(model, "--target", "deadlock", "--reward", "1")["0"], "10")

    def test_a_repaired_deadlock_has_its_label(self):
        model = self.file("c.tra", "3 2\n0 1 0.25\n0 2 0.75\n")
        self.assertEqual(self.values(model, "--target", "deadlock", "--terminal", "2")["0"], "1/4")
        self.file("c.lab", '0="init" 1="deadlock"\n0: 0\n')
        self.assertEqual(self.values(model, "--target", "deadlock")["0"], "1")

    def two_actions_to_one_successor(self, first, second, rewards):
        lines = "".join(f"0 1 {reward}\n" for reward in rewards)
        self.file("c.trew", f"2 {len(rewards)}\n{lines}")
        return self.file("c.tra", f"2 3\n0 1 {first} a\n0 1 {second} b\n1 1 1\n"), "--discount=1"

    def test_each_of_a_chains_rewards_is_paid_once(self):
        for row, value in [((0.5, 0.5, [4]), "2"), ((0.25, 0.75, [4, 8]), "7")]:
            self.assertEqual(self.values(*self.two_actions_to_one_successor(*row))["0"], value)
        for rewards, phrase in [([4], "does not say which"), ([1, 2, 3], "line 4: this reward")]:
            arguments = self.two_actions_to_one_successor(0.25, 0.75, rewards)
            self.assert_refused(["solve", *arguments], "c.trew", phrase)

    def test_a_choices_reward_is_paid_once(self):
        model = self.file("c.tra", "2 2 4\n0 0 1 0.25\n0 0 0 0.5\n0 0 1 0.25\n1 0 1 1\n")
        for rewards, value in [("2 2 2\n0 0 0 4\n0 0 1 4", "4"), ("2 2 1\n0 0 0 4", "2")]:
            self.file("c.trew", rewards)
            self.assertEqual(self.values(model, "--discount", "0")["0"], value)

    def test_a_dash_gives_an_initial_state(self):
        for text in ("2 2 2\n- - 1 -\n0 0 0 1\n1 0 1 1\n", "2 2\n0 0 1\n1 1 1\n- 1\n"):
            model = self.file("c.tra", text)
            self.assertEqual(self.values(model, "--target", "init"), {"0": "0", "1": "1"})
        self.file("c.lab", '0="init"\n0: 0\n')
        self.assert_refused(["solve", model, "--target", "init"], "different initial states")

    def test_rewards_of_a_longer_name_are_not_taken(self):
        self.file("ferry2.tra", "1 0\n")
        question = ["--target", "island", "--reward", "fuel"]
        self.assert_refused(["solve", self.folder / "ferry.tra", *question], 'rewards are "time"\n')

    def test_errors_name_the_line_and_the_cause(self):
        edits = [
            ("(MDP)", "(CTMC)", 'line 1: the model\'s type is "CTMC"'),
            ("4 6 8", "4 6 8 2", "POMDP"),
            ("4 6 8", "mdp", "Storm's dialect"),
            ("4 6 8", "4 6 4000000000", "but the file holds 8"),
            ("4 6 8", "4000000000 6 8", "far more than 8 transitions"),
            ("4 6 8\n0 0 0", "20000 6 8\n15000 0 0", "line 3: 15000 states are claimed"),
            ("0 0 0 1 wait", "0 1:0 wait", '"rows" variant'),
            ("3 0 3 1 stay", '3 0 3 1 stay\n# Labels\n0="init"', "combined file (.pexp)"),
            ("0 0 0 1 wait", "- 0 0 1", "line 3: an initial state's line"),
            ("1 1 2 1 tow", "1 2 2 1 tow", "line 8: a state's choices"),
            ("3 0 3", "0 0 3", "line 10: the states must come in rising order"),
            ("1/4 sail", "1/4 row", 'named both "sail" and "row"'),
            (".75", ".65", 'line 4: state "0", action "sail"'),
        ]
        text = (FIXTURES / "ferry.tra").read_text()
        self.assert_edits_refused("ferry.tra", text, edits, "--target", "island")

    def test_errors_in_other_files_name_them(self):
        for name, old, new, phrase in [
            ("ferry.lab", "3: 3", "3: 7", "line 5: label 7 is not declared"),
            ("ferry.lab", "3: 3", "4: 3", "line 5: the state is 4"),
            ("ferry1.trew", "4 6 5", "5 6 5", "another model's"),
            ("ferry1.trew", "4 6 5", "4 6 6", "but the file holds 5"),
            ("ferry1.trew", "1 1 2 5", "1 1 3 5", "line 8: the model has no such transition"),
            ("ferry1.trew", "1 1 2 5", "1 0 3 1", "line 8: this reward is given twice"),
        ]:
            text = (FIXTURES / name).read_text()
            self.file(name, text.replace(old, new))
            self.assert_refused(["solve", self.folder / "ferry.tra", *LEAST_TIME], name, phrase)
            self.file(name, text)
