"""Each rule of the site's build, on a small book that breaks it."""

import json
import os
import re
import sys
import tempfile
import unittest
from pathlib import Path

from book import book_faults, read_book
from book_pages import far_from_bounds_section
from build_site import run_doxygen
from evidence import Record, gather_evidence
from grades import grades_of
from graph import essential_uses, foundations, graph_html
from lean import LeanProof
from links import add_backlinks, dead_links
from markup import page, text
from numbering import labels_of, with_numbers, with_uses
from pictures import placement_faults
from places import SiteError, read, write
from plots import PLOTS
from theorem_pages import theorem_page

PROOF = "The idea.\n## Statement\nIt is so.\n## Proof\n"
EXERCISE = "### Exercise 1: why\n\\answer\nSo.\n\\endanswer\n"
TWIN = "check_false_twin(chain, twin, example);"
HEADER = """/// \\file
/// Steps.
#pragma once

namespace exactmdp {
/// One step.
int step(int x);
/// Two steps.
int step(int x, int y);
/// No step.
int rest();
}  // namespace exactmdp
"""


class SmallBook(unittest.TestCase):
    def setUp(self):
        self.root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder = self.root / "properties"
        self.chapter = write(self.folder / "one/chapter.md", "# One {#chapter_one}\n")
        self.add("first")

    def add(self, name, prose=PROOF, code=None, listed=True):
        code = f"TEST({name}, holds) {{ {TWIN} }}" if code is None else code
        write(self.folder / f"one/{name}.cpp", f"/** \\page {name} On {name}\n{prose}\n*/\n{code}")
        if listed:
            write(self.chapter, f"{read(self.chapter)}- \\subpage {name}\n")

    def assert_one_fault(self, faults, words):
        faults = list(faults)
        self.assertEqual(len(faults), 1, faults)
        self.assertIn(words, faults[0])


class Rules(SmallBook):
    def faults(self, exercises=EXERCISE):
        """Ends the chapter with these exercises, if any."""
        if exercises:
            source = (
                f"/** \\page one_exercises Exercises\n{exercises}*/\nTEST(one_exercises, why) {{}}"
            )
            write(self.folder / "one/exercises.cpp", source)
            write(self.chapter, f"{read(self.chapter)}- \\subpage one_exercises\n")
        return list(book_faults(self.folder, read_book(self.folder)))

    def test_a_sound_book_has_no_fault(self):
        self.add("second", PROOF + r"By \uses{first}.")
        self.assertEqual(self.faults(), [])

    def test_a_property_needs_a_page(self):
        write(self.folder / "one/bare.cpp", "TEST(bare, holds) {}")
        self.assert_one_fault(self.faults(), "bare.holds has no page")

    def test_a_property_must_belong_to_the_page_of_its_file(self):
        self.add("second", code=f"TEST(second, holds) {{ {TWIN} }}\nTEST(first, more) {{}}")
        self.assert_one_fault(self.faults(), "first.more has no page")

    def test_a_folder_of_properties_needs_a_chapter(self):
        write(self.folder / "two/lost.cpp", "/** \\page lost Lost\n*/\nTEST(lost, holds) {}")
        self.assert_one_fault(self.faults(), "lost.holds has no page")

    def test_a_page_needs_a_test_outside_comments(self):
        self.add("second", code=f"/*\nTEST(second, holds) {{}}\n*/ {TWIN}")
        self.assert_one_fault(self.faults(), "second has no test")

    def test_a_theorem_must_be_in_its_chapter(self):
        self.add("second", listed=False)
        self.assert_one_fault(self.faults(), "second is missing from its chapter")

    def test_a_theorem_needs_a_proof(self):
        self.add("second", "The idea.\n## Statement\n")
        self.assert_one_fault(self.faults(), "no heading '## Proof'")

    def test_a_theorem_opens_with_its_idea(self):
        self.add("second", "## Statement\n## Proof\n")
        self.assert_one_fault(self.faults(), "does not open with its idea")

    def test_the_notes_on_the_tests_come_last(self):
        self.add("second", PROOF + "## Notes on the tests\n## More\n")
        self.assert_one_fault(self.faults(), "is not the last heading")

    def test_a_chapter_ends_with_exercises(self):
        self.assert_one_fault(self.faults(""), "does not end with its exercises")

    def test_an_exercise_needs_an_answer_and_a_test(self):
        self.assert_one_fault(self.faults("### Exercise 1: why\n"), "needs one answer")
        self.assert_one_fault(self.faults(2 * EXERCISE), "2 exercises and 1 tests")

    def test_a_theorem_needs_a_false_twin(self):
        self.add("second", code=f"TEST(second, holds) {{}}  // {TWIN}")
        self.assert_one_fault(self.faults(), "no false twin")

    def test_refutations_and_existence_statements_need_no_twin(self):
        self.add("wrong", "## The claim\n## Counterexample\n", "TEST(wrong, fails) {}")
        self.add("some", PROOF + "An existence\nstatement.", "TEST(some, holds) {}")
        self.assertEqual(self.faults(), [])

    def test_a_use_must_name_a_theorem(self):
        self.add("second", PROOF + r"\uses{chapter_one}")
        self.assert_one_fault(self.faults(), "names no theorem")

    def test_uses_must_not_form_a_cycle(self):
        self.add("second", PROOF + r"\uses{third}")
        self.add("third", PROOF + r"\uses{second}")
        self.assertRaisesRegex(SiteError, r"cycle.*second uses third", self.faults)

    def test_the_graph_drops_only_arrows_that_follow_from_others(self):
        self.add("second", PROOF + r"\uses{first}")
        self.add("aside")
        self.add("third", PROOF + r"\uses{first} \uses{second} \uses{aside}")
        theorems = read_book(self.folder)[0].theorems
        self.assertEqual(essential_uses(theorems[-1], foundations(theorems)), ["second", "aside"])

    def test_pictures_and_their_places_must_match(self):
        places = [f"<!-- picture: {name} -->" for name in PLOTS]
        self.assert_one_fault(placement_faults({"a": "".join(places[1:])}), "is on no page")
        unknown = "".join(places) + "<!-- picture: other -->"
        self.assert_one_fault(placement_faults({"a": unknown}), "no picture is named other")


class Numbers(SmallBook):
    def setUp(self):
        super().setUp()
        self.add("wrong_rule", "## The claim\n## Counterexample\n" + r"\uses{first}")
        self.book = read_book(self.folder)

    def test_a_theorem_is_cited_by_number_and_once_by_title(self):
        labels = labels_of(self.book)
        prose = r"By \uses{first}, \uses{first} and the \uses{wrong_rule}. See \ref wrong_rule."
        cited = with_numbers(with_uses(prose, labels), labels)
        self.assertEqual(
            re.sub(r'\\(end)?htmlonly|<[^>]*>|\\ref \w+ |"', "", cited),
            "By Theorem 1.1 (On first), Theorem 1.1 and the wrong rule (Refutation 1.2). "
            "See Refutation 1.2 (On wrong_rule).",
        )
        for own in (r'\ref first "words"', r"`\ref first`", r"\ref chapter_one"):
            self.assertEqual(with_numbers(own, labels), own)

    def test_a_page_shows_only_the_grades_that_it_has_earned(self):
        def grades(page, *records, proof=None):
            return [grade.words for grade in grades_of(page, {page.id: records}, proof)]

        theorem, refutation = self.book[0].theorems
        held, z3 = Record("a", {"kind": "exact", "cases": "7"}), Record("b", {"kind": "z3-proof"})
        refuted = Record("c", {"kind": "z3-counterexample", "cases": "9"})
        self.assertEqual(grades(theorem, refuted), ["Proved in prose"])
        self.assertEqual(
            grades(theorem, held, z3, proof=LeanProof(["a"], "the rest"))[1:],
            ["Checked on 7 cases", "Proved by Z3 for small shapes", "Proved in part in Lean"],
        )
        self.assertEqual(
            grades(refutation, held, refuted),
            ["Refuted by a counterexample", "Repair checked on 7 cases"],
        )

    def test_a_false_claim_is_not_boxed_as_a_theorem(self):
        theorem, refutation = (theorem_page(page, self.book, None) for page in self.book[0].pages)
        self.assertRegex(theorem, r"(?s)<section.*>Theorem 1.1<.*It is so.*</section>.*>Proof<")
        self.assertIn("Refutation 1.2: this claim is false", refutation)

    def test_the_graph_has_titles_and_grades(self):
        drawn = graph_html(self.book, {"first": ["proved", "Z3"], "wrong_rule": ["refuted"]})
        for words in (">1.1 On first<", ">proved, Z3<", "first&#45;wrong_rule"):
            self.assertIn(words, drawn)


class Evidence(SmallBook):
    PASSED = {"name": "holds", "result": "COMPLETED", "kind": "twin"}

    def gather(self, *tests, status=0):
        """Runs a stand-in for the chapter's program, which reports these tests, if any."""
        report = json.dumps({"testsuites": [{"name": "first", "testsuite": tests}]})
        writes = f"open(sys.argv[1].partition(':')[2], 'w').write({report!r})" if tests else ""
        script = f"#!{sys.executable}\nimport sys\n{writes}\nsys.exit({status})\n"
        write(self.root / "bin/one_properties", script).chmod(0o755)
        (self.root / "reports").mkdir(exist_ok=True)
        write(self.root / "proofs/one_properties.json", json.dumps({"testsuites": []}))
        return gather_evidence(read_book(self.folder), self.root)

    def assert_refused(self, words, *tests, status=0):
        self.assertRaisesRegex(SiteError, words, self.gather, *tests, status=status)

    def test_greek_letters_survive_the_report(self):
        evidence = self.gather(self.PASSED | {"twin": "\u00ce\u00b3\u00c2\u00b2"})
        self.assertEqual(evidence["first"][0]["twin"], "γ²")

    def test_an_old_report_is_not_used(self):
        self.gather(self.PASSED)
        self.assert_refused("no evidence")

    def test_a_proof_of_an_older_program_is_not_used(self):
        self.gather(self.PASSED)
        self.add("second", code="TEST(second, is_proved_by_z3) {}")
        os.utime(self.root / "proofs/one_properties.json", (0, 0))
        with self.assertRaisesRegex(SiteError, "older than its program"):
            gather_evidence(read_book(self.folder), self.root)

    def test_a_failed_run_is_no_evidence(self):
        self.assert_refused("no evidence", self.PASSED, status=1)
        self.assert_refused("did not pass", self.PASSED | {"failures": [{}]})

    def test_a_skipped_test_is_no_evidence(self):
        self.assert_refused("did not pass", self.PASSED | {"result": "SKIPPED"})

    def test_the_report_must_hold_exactly_the_written_tests(self):
        self.assert_refused("first.holds did not run", self.PASSED | {"name": "other"})
        self.assert_refused("first.other is on no page", self.PASSED | {"name": "other"})

    def test_the_twin_must_really_be_rejected(self):
        self.assert_refused("rejected no false twin", self.PASSED | {"kind": "exact"})


class Pages(SmallBook):
    def build(self, prose, evidence=None):
        """Runs Doxygen on one theorem, and returns every fault."""
        self.add("first", PROOF + prose)
        book = read_book(self.folder)
        write(self.root / "include/exactmdp/walk/steps.hpp", HEADER)
        write(self.root / "listings/book/first.cpp", book[0].theorems[0].code)
        pages = {
            "first.cpp.dox": theorem_page(book[0].theorems[0], book, evidence),
            "other.dox": page("writing_theorems", "Other", "Words."),
        }
        self.html = self.root / "html"
        write(self.html / "mathjax/MathJax.js", "")
        return [
            *run_doxygen(pages, self.root, self.root / "include"),
            *add_backlinks(self.html, self.root / "names.xml", book),
            *dead_links(self.html),
        ]

    def test_a_theorem_shows_its_test_and_every_overload_links_back(self):
        self.assertEqual(self.build(r"\checks{step}"), [])
        self.assertIn("check_false_twin", read(self.html / "first.html"))
        members = read(self.html / "group__header__walk__steps.html").split('class="memtitle"')
        self.assertEqual(["first.html" in member for member in members[1:]], [True, True, False])

    def test_a_dead_reference_is_reported_at_its_line(self):
        self.assert_one_fault(self.build(r"\ref nowhere"), "first.cpp:6:")

    def test_a_checked_function_must_exist(self):
        self.assertIn("names nothing in the library", self.build(r"\checks{jump}")[-1])

    def test_links_that_doxygen_does_not_check_are_checked(self):
        faults = self.build(
            "[a](gone.html) [b](first.html#gone) [c](first.html#holds) [d](../names.xml) "
            '<img src="https://example.invalid/e.png"/>'
        )
        endings = ("../names.xml", "first.html#gone", "gone.html", "does not work offline")
        self.assertEqual(len(faults), len(endings), faults)
        for fault, ending in zip(faults, endings, strict=True):
            self.assertTrue(fault.endswith(ending), fault)

    def test_a_page_and_the_list_say_how_close_the_search_came(self):
        facts = {"kind": "exact", "cases": "30", "random_cases": "10", "steps": "60"}
        facts |= {"closest_claim": "a <= b", "closest_is_tight": "true", "closest_by_chance": "0.1"}
        far, near = ([Record("holds", facts | {"closest": share})] for share in ("0.49", "0.5"))
        self.assertEqual(self.build("", {"first": far}), [])
        for words in ("10 random and 20 steered", "reached 49% of the bound", "alone reached 10%"):
            self.assertIn(words, read(self.html / "first.html"))
        listed = far_from_bounds_section({"far": far, "near": near})
        self.assertEqual([name in listed for name in ("ref far", "ref near")], [True, False])

    def test_only_a_tight_bound_is_said_to_be_reached_in_full(self):
        facts = {"kind": "exact", "cases": "9", "random_cases": "9", "steps": "9", "closest": "1"}
        for is_tight, words in ("true", "100% of the bound"), ("false", "Equality occurred"):
            claim = {"closest_claim": "a <= b", "closest_is_tight": is_tight}
            self.assertEqual(self.build("", {"first": [Record("holds", facts | claim)]}), [])
            self.assertIn(words, read(self.html / "first.html"))

    def test_recorded_text_stays_text(self):
        hostile = "\\endhtmlonly <script>x</script> */ \\ref nowhere @page | `a`\n\n# b"
        record = Record("holds", {"kind": "twin", "twin": hostile, "violated": hostile})
        self.assertEqual(self.build("", {"first": [record]}), [])
        shown = text(hostile, "em").removeprefix("\\htmlonly").removesuffix("\\endhtmlonly")
        self.assertIn(shown, read(self.html / "first.html"))
        self.assertNotIn("<script>x", read(self.html / "first.html"))
