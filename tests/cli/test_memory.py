"""Memory follows the model, and running out of it is a limit that was reached."""

import gzip
import resource

from program import MACHINE, ProgramTest, model_of


def limit():
    resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))


class MemoryRunsOut(ProgramTest):
    def test_inside_long_fractions(self):
        # The value of the state k steps from the end has 4,000 k digits.
        rows = [(state, "go", state + 1, 1, 1) for state in range(2000)]
        model = self.file("m.json", model_of(*rows, terminal=[2000], discount="1e-4000"))
        run = self.call("solve", model, "--memory-limit", 100_000, status=3, preexec_fn=limit)
        self.assertIn("the memory ran out", run.stderr)


class SmallFilesThatUnpackToMuch(ProgramTest):
    """Each is a start, and then 80 MB of one piece over and over."""

    def assert_refused_in_little_memory(self, command, name, start, piece, phrase):
        megabyte = gzip.compress(piece.encode() * (1_000_000 // len(piece)))
        path = self.file(name + ".gz", gzip.compress(start.encode()) + 80 * megabyte)
        with self.subTest(name=name, start=start, piece=piece):
            run = self.call(*command, path, "--discount=0.5", status=2, preexec_fn=limit)
            self.assertIn(phrase, run.stderr)

    def test_models(self):
        header = "state,action,next,probability,reward\n"
        drn = "@type: MDP\n@nr_states\n1\n@model\nstate 0\n"
        for case in [
            ("m.json", "", " ", "empty"),
            ("m.json", '{"discount": "', "1", "longer than the limit"),
            ("m.json", "[", "0,", "no use for"),
            ("m.json", "{", '"a":0,', "given twice"),
            ("m.json", '{"transitions": [[', "[],", "no use for"),
            ("m.json", '{"states": [', "0,", "listed twice"),
            ("m.json", '{"initial": {', '"a":0,', "given twice"),
            ("m.json", '{"remarks": [', "0,", "unknown key"),
            ("m.csv", "", ",", "no header"),
            ("m.csv", header, "a", "longer than the limit"),
            ("m.csv", header, "a\n", "line 2: the row has 1"),
            ("m.csv", header, "," * 20_000 + "\n", "more cells than the limit"),
            ("m.csv", header + '"', "aaaaaaaaaaaaaaa\n", "never closed"),
            ("m.drn", "", "a", "longer than the limit"),
            ("m.drn", drn, "action a\n", "no successor"),
            ("m.tra", "", "1 ", "longer than the limit"),
            ("m.mdp", "states: 2 actions: 1 start: ", "0\n", "far more entries"),
        ]:
            self.assert_refused_in_little_memory(["solve"], *case)

    def test_answers_and_solutions(self):
        for command, *case in [
            ("judge", "a.json", '{"values": [', "0,", "no use for"),
            ("verify", "a.json", '{"values": [', "0,", "no use for"),
            ("judge", "a.csv", "state,action\n", "new,run\n", "far more rows"),
        ]:
            self.assert_refused_in_little_memory([command, MACHINE], *case)
