"""Solutions that release 0.1.0 saved must verify for ever. Never write these files again."""

import json

from program import FIXTURES, ProgramTest

SAVED = FIXTURES / "saved-by-0.1.0"


class SavedSolutions(ProgramTest):
    def test_each_verifies_passes_and_is_read_whole(self):
        questions = json.loads((SAVED / "questions.json").read_text())
        self.assertEqual(len(questions), len(list(SAVED.glob("*.solution.json"))))
        for name, (model, *options) in questions.items():
            with self.subTest(name):
                path = SAVED / f"{name}.solution.json"
                self.call("verify", SAVED / model, path, *options)
                self.call("judge", SAVED / model, path, *options, "--tolerance", "1e-6")
                forged = json.loads(path.read_text())
                forged["values"][next(iter(forged["values"]))] = "12345"
                self.call("verify", SAVED / model, self.file("f.json", forged), *options, status=1)
