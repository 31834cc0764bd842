"""What the end-to-end tests share. CTest names the program in EXACTMDP."""

import io
import json
import os
import subprocess
import tarfile
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("EXACTMDP", ROOT / "build/bin/exactmdp")).resolve()
EXAMPLES = ROOT / "docs/examples"
FIXTURES = ROOT / "tests/fixtures"
MACHINE = EXAMPLES / "machine.json"
BRIDGE = EXAMPLES / "bridge.json"
FERRY = EXAMPLES / "ferry.drn"
MACHINE_VALUES = {"new": "8920/127", "worn": "7520/127", "broken": "30", "sold": "0"}


def model_of(*rows, **members):
    """A JSON model from rows of (state, action, next, probability, reward)."""
    keys = ("state", "action", "next", "probability", "reward")
    transitions = [dict(zip(keys, row, strict=True)) for row in rows]
    return {"discount": "1/2", **members, "transitions": transitions}


def tar_of(members):
    """A plain tar archive of the bytes by name."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as tar:
        for name, data in members.items():
            header = tarfile.TarInfo(name)
            header.size = len(data)
            tar.addfile(header, io.BytesIO(data))
    return packed.getvalue()


class ProgramTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def file(self, name, content):
        """Saves bytes, text or JSON data in the test's own folder."""
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        path = self.folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def call(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "input": "", **options}
        command = [PROGRAM, *map(str, arguments)]
        run = subprocess.run(command, stderr=subprocess.PIPE, text=True, timeout=60, **options)
        self.assertEqual(run.returncode, status, f"{arguments}\n{run.stdout}\n{run.stderr}")
        return run

    def document(self, *arguments, **options):
        return json.loads(self.call(*arguments, "--json", **options).stdout)

    def values(self, *arguments, **options):
        return self.document("solve", *arguments, **options)["values"]

    def assert_refused(self, arguments, *phrases, status=2):
        run = self.call(*arguments, status=status)
        for phrase in phrases:
            self.assertIn(phrase, run.stderr)
        self.assertEqual(run.stdout, "")

    def assert_edits_refused(self, name, text, edits, *options):
        """Each edit is (old, new, phrase): the changed file is refused with its name and phrase."""
        for old, new, phrase in edits:
            with self.subTest(new=new, phrase=phrase):
                self.assertIn(old, text)
                path = self.file(name, text.replace(old, new, 1))
                self.assert_refused(["solve", path, *options], name, phrase)
