"""Compressed files and archives, and files that no reader reads."""

import bz2
import gzip
import lzma
import tarfile
import zlib

from program import EXAMPLES, FERRY, FIXTURES, MACHINE, MACHINE_VALUES, ProgramTest, tar_of

PACKINGS = {
    ".gz": gzip.compress,
    ".XZ": lzma.compress,
    ".tar": lambda data: tar_of({"._m": b"attributes", "m": data}),
    ".tar.gz": lambda data: gzip.compress(tar_of({"folder/m": data})),
    ".xz": lambda data: lzma.compress(tar_of({"m": data})),
    "": lambda data: gzip.compress(data[:9]) + gzip.compress(data[9:]),
}


class PackedFiles(ProgramTest):
    def test_every_packing_of_every_format_gives_the_same_values(self):
        for model, options in [
            (MACHINE, ""),
            (EXAMPLES / "machine.csv", "--discount 0.9 --terminal sold"),
            (FERRY, "--target wreck"),
            (FIXTURES / "lamp.pomdp", ""),
        ]:
            expected = self.values(model, *options.split())
            for extension, pack in PACKINGS.items():
                with self.subTest(name=model.name + extension):
                    packed = self.file(model.name + extension, pack(model.read_bytes()))
                    self.assertEqual(self.values(packed, *options.split()), expected)

    def test_standard_input_and_answers(self):
        with self.file("m", gzip.compress(MACHINE.read_bytes())).open("rb") as packed:
            self.assertEqual(self.values("-", stdin=packed, input=None), MACHINE_VALUES)
        table = self.call("solve", MACHINE, "--csv").stdout
        self.call("judge", MACHINE, self.file("a.csv.gz", gzip.compress(table.encode())))

    def test_prisms_companions(self):
        for path, extension in zip(
            sorted(FIXTURES.glob("ferry*")), [".gz", ".XZ", ".tar", ".xz", ".gz"], strict=False
        ):
            self.file(path.name + extension, PACKINGS[extension](path.read_bytes()))
        (model,) = self.folder.glob("ferry.tra*")
        question = ["--target", "island", "--reward", "fuel", "--objective", "min"]
        self.assertEqual(self.values(model, *question)["0"], "17/4")
        self.file("ferry.lab", (FIXTURES / "ferry.lab").read_text())
        self.assertIn("ferry.lab is read, and not", self.call("solve", model, *question).stderr)

    def test_a_companion_in_another_compression_is_not_overlooked(self):
        self.file("m.srew.bz2", bz2.compress(b"1 1\n0 5\n"))
        model = self.file("m.tra", "1 1\n0 0 1\n")
        self.assert_refused(["solve", model, "--discount=0.5"], "m.srew.bz2", "unpack it")

    def test_damage_and_several_members_are_refused(self):
        text = MACHINE.read_bytes()
        for data, phrase in [
            (gzip.compress(text)[:-20], "damaged or cut short"),
            (lzma.compress(text)[:-20], "damaged or cut short"),
            (tar_of({"m": text})[:600], "damaged or cut short"),
            (tar_of({"m": text.ljust(1024)})[:1536], "damaged or cut short"),
            (gzip.compress(lzma.compress(text)), "compressed twice"),
            (tar_of({"m": text, "n": text}), "more than one file"),
            (tar_of({"index.json": b"{}"}), "--format umb"),
        ]:
            self.assert_refused(["solve", self.file("m.json.gz", data)], "m.json.gz", phrase)

    def test_gzips_checksum_is_tested(self):
        text = MACHINE.read_bytes()
        # Level 0 stores the bytes as they are, so the changed model is still a valid one.
        for data in (text, tar_of({"m": text}) + bytes(200_000)):
            packed = gzip.compress(data, compresslevel=0)
            self.assertEqual(self.values(self.file("m.json.gz", packed + bytes(9))), MACHINE_VALUES)
            for damaged in (packed.replace(b"30}]}", b"31}]}"), packed[:-1], packed + b"more"):
                self.assert_refused(["solve", self.file("m.json.gz", damaged)], "damaged")

    def test_the_checksum_of_xz_is_tested_after_the_end_of_a_tar(self):
        for padding in (0, 2**16 - 10240, 2**17 - 10240, 200_000):
            data = tar_of({"m": MACHINE.read_bytes()}) + bytes(padding)
            packed = lzma.compress(data, check=lzma.CHECK_CRC32)
            self.assertEqual(self.values(self.file("m.json.tar.xz", packed)), MACHINE_VALUES)
            checksum = zlib.crc32(data).to_bytes(4, "little")
            for damaged in (packed.replace(checksum, bytes(4)), packed[:-1]):
                self.assert_refused(["solve", self.file("m.json.tar.xz", damaged)], "damaged")

    def test_a_claim_past_the_limit_is_refused_at_once(self):
        header = tarfile.TarInfo("m")
        header.size = 2**31 + 1
        for name in ("m.json.tar", "m.umb"):
            path = self.file(name, header.tobuf() + bytes(1024))
            self.assert_refused(["solve", path], name, "limit of 2147483648", status=3)


class ForeignFiles(ProgramTest):
    def test_the_message_says_what_the_file_is_and_what_to_do(self):
        for name, options, phrase in [
            ("m.nm", [], "-exportmodel"),
            ("m.prism", ["--format", "prism"], "-exportmodel"),
            ("m.mdp", [], "-exportmodel"),
            ("m.jani.gz", [], "storm --jani"),
            ("m.pexp", [], "combined file"),
            ("m.lab", [], "give the .tra file"),
            ("m.xlsx", [], "as CSV"),
            ("m.dat", [], "--format json|csv"),
        ]:
            path = self.file(name, "// A die\nmdp\nmodule die\nendmodule\n")
            self.assert_refused(["solve", path, *options], name, phrase)
