"""Running out of memory is a limit that was reached, wherever it happens."""

import resource

from program import ProgramTest, model_of


class MemoryRunsOut(ProgramTest):
    def test_inside_long_fractions(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (400 << 20, 400 << 20))

        # The value of the state k steps from the end has 4,000 k digits.
        rows = [(state, "go", state + 1, 1, 1) for state in range(2000)]
        model = self.file("m.json", model_of(*rows, terminal=[2000], discount="1e-4000"))
        run = self.call("solve", model, "--memory-limit", 100_000, status=3, preexec_fn=limit)
        self.assertIn("the memory ran out", run.stderr)
