"""Solutions that a release saved must verify for ever. Never write these files again."""

import json

from program import FIXTURES, ProgramTest


class SavedSolutions(ProgramTest):
    def assert_each_verifies_passes_and_is_read_whole(self, saved):
        questions = json.loads((saved / "questions.json").read_text())
        self.assertEqual(len(questions), len(list(saved.glob("*.solution.json"))))
        for name, (model, *options) in questions.items():
            with self.subTest(name):
                path = saved / f"{name}.solution.json"
                self.call("verify", saved / model, path, *options)
                self.call("judge", saved / model, path, *options, "--tolerance", "1e-6")
                forged = json.loads(path.read_text())
                forged["values"][next(iter(forged["values"]))] = "12345"
                self.call("verify", saved / model, self.file("f.json", forged), *options, status=1)

    def test_those_of_0_1_0(self):
        self.assert_each_verifies_passes_and_is_read_whole(FIXTURES / "saved-by-0.1.0")

    def test_those_of_0_2_0(self):
        self.assert_each_verifies_passes_and_is_read_whole(FIXTURES / "saved-by-0.2.0")
