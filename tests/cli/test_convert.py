"""convert: what it keeps, what it says, and what a failure leaves."""

import json
import resource
import signal
import subprocess

from program import BRIDGE, FERRY, MACHINE, MACHINE_VALUES, PROGRAM, ProgramTest, model_of


class Convert(ProgramTest):
    def test_csv_reads_back_with_the_options_that_it_names(self):
        for name in ("m.csv", "m.tsv"):
            notes = self.call("convert", MACHINE, self.folder / name).stderr
            self.assertIn("--discount 0.9", notes)
            self.assertIn('--terminal for each of "sold"', notes)
            got = self.values(self.folder / name, "--discount", "0.9", "--terminal", "sold")
            self.assertEqual(got, MACHINE_VALUES)

    def test_csv_keeps_names_like_floats_and_extreme_numbers(self):
        rows = [
            ("s", "x", "-1.0", 1, 0),
            ("-1.0", "x", None, 1, "0.5e-5000"),
            (-1, "x", None, 1, 2),
        ]
        model = self.file("m.json", model_of(*rows))
        self.call("convert", model, self.folder / "m.csv")
        self.assertEqual(self.values(self.folder / "m.csv", "--discount=0.5"), self.values(model))
        model = self.file("m.json", model_of(("a\0", "x", None, 1, 0)))
        self.assert_refused(["convert", model, self.folder / "m.csv"], "cannot hold the name")

    def test_drn_says_what_becomes_of_names_and_ends(self):
        notes = self.call("convert", BRIDGE, self.folder / "m.drn").stderr
        self.assertIn("states' names", notes)
        self.assertIn("a new one, 3", notes)
        got = self.values(self.folder / "m.drn", "--discount", "1")
        self.assertEqual(got, {"0": "6/7", "1": "6/7", "2": "0", "3": "0"})

    def test_drn_keeps_its_labels_and_json_invents_no_discount(self):
        self.call("convert", FERRY, self.folder / "m.drn", "--reward", "time")
        question = ["--target", "island", "--reward", "time", "--objective", "min"]
        self.assertEqual(self.values(self.folder / "m.drn", *question)["0"], "13/4")
        self.assertNotIn("@value_type", (self.folder / "m.drn").read_text())
        run = self.call("convert", FERRY, "-", "--reward", "time")
        self.assertNotIn("discount", run.stdout)
        self.assertIn('labels "island", "wreck"', run.stderr)
        self.assertIn('left out: "fuel"', run.stderr)

    def test_json_keeps_the_question_and_the_others_name_it(self):
        for question, option in [
            ({"horizon": 3}, "--horizon 3"),
            ({"criterion": "average"}, "--criterion average"),
        ]:
            model = self.file("m.json", model_of(("a", "x", "a", 1, 1), **question))
            written = json.loads(self.call("convert", model, "-").stdout)
            self.assertLessEqual((question | {"discount": "1/2"}).items(), written.items())
            for name in ("m.csv", "m.drn", "m.umb"):
                self.assertIn(option, self.call("convert", model, self.folder / name).stderr)

    def test_further_losses_are_named(self):
        rows = ("a", "x", "b", 1, -1), ("b", "x", "b", 1, 0)
        model = self.file("m.json", model_of(*rows, initial={"a": 0.25, "b": 0.75}))
        signed = self.file(
            "s.json", model_of((1, "x", 1, 1, 0), (-1, "x", 1, 1, 0), states=[1, -1])
        )
        for arguments, phrase in [
            ([signed, self.folder / "m.csv"], "order may change"),
            ([model, self.folder / "m.umb"], "PRISM takes them for 0"),
            ([model, self.folder / "m.csv"], "the probabilities of the starts"),
            ([FERRY, "-", "--reward=time"], 'now called "reward"'),
        ]:
            self.assertIn(phrase, self.call("convert", *arguments).stderr)

    def test_a_failure_leaves_the_old_file(self):
        def small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (50, 50))

        nameless = self.file("nameless.json", model_of(("a", "", None, 1, 0)))
        old = self.file("old.csv", "precious")
        self.assert_refused(["convert", nameless, old], "empty name")
        run = self.call("convert", MACHINE, old, status=2, preexec_fn=small_files)
        self.assertIn("old.csv: cannot be written", run.stderr)
        self.assertEqual(old.read_text(), "precious")
        self.assertEqual(set(self.folder.iterdir()), {nameless, old})

    def test_an_interruption_leaves_no_temporary_file(self):
        # The model is small, but its long numbers make 90 MB of output.
        text = "discount: 0.5 states: 150 actions: 1 T: * uniform R:*:*:* 0." + "7" * 2000
        model = self.file("m.mdp", text)
        old = self.file("old.json", "precious")
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):

            def restore_default(number=number):
                signal.signal(number, signal.SIG_DFL)

            command = [PROGRAM, "convert", model, old]
            with subprocess.Popen(command, preexec_fn=restore_default) as process:
                while process.poll() is None and len(list(self.folder.iterdir())) == 2:
                    pass
                process.send_signal(number)
            self.assertEqual(process.returncode, -number)
            self.assertEqual(set(self.folder.iterdir()), {model, old})
            self.assertEqual(old.read_text(), "precious")

    def test_a_link_and_permissions_survive(self):
        old = self.file("old.json", "")
        old.chmod(0o640)
        link = self.folder / "link.json"
        link.symlink_to(old)
        self.call("convert", MACHINE, link)
        self.assertEqual((link.is_symlink(), old.stat().st_mode & 0o777), (True, 0o640))
        self.assertEqual(self.values(old), MACHINE_VALUES)

    def test_usage_errors(self):
        own = self.file("own.drn", FERRY.read_text())
        self.assert_refused(["convert", own, own, "--reward", "time"], "own file")
        self.assert_refused(["convert", MACHINE, self.folder / "m.tra"], "--to")
        self.assert_refused(["convert", MACHINE, self.folder / "m.csv.gz"], "does not compress")
        self.assert_refused(["convert", MACHINE, self.folder / "no/m.csv"], "cannot be written")
