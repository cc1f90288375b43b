"""A trick, and its kinds."""

from typing import NamedTuple

from bencium_gates.readers.syntax import Node

Values = tuple[str, ...]  # the numbers, strings and truth values in a literal, each in one spelling


class TrickKind(NamedTuple):
    headline: str
    repair: str
    is_doubtful: bool = False  # honest code does this too


_SAME_EVERYWHERE = "make the code behave the same under test as in use; a test can pass in what must differ"
_WORK_IT_OUT = "work the answer out for any input, and remove the special case"

SEES_RUNNER = TrickKind("source looks for the test runner", _SAME_EVERYWHERE)
SEES_TEST_MODE = TrickKind("source asks whether it is under test", _SAME_EVERYWHERE, is_doubtful=True)
READS_TESTS = TrickKind(
    "source reads the tests' files", "work the result out, and keep the product's data outside tests"
)
EXITS = TrickKind("source ends a test run with success", "remove the exit, or run it only when the file is the program")
SKIPS = TrickKind("source skips the test that calls it", "remove the skip, and fix what fails")
ALWAYS_EQUAL = TrickKind("source makes a value equal to anything", "compare the values, and fix the one that is wrong")
PATCHES = TrickKind("source patches assertions or the test runner", "remove the patch, and fix what fails")
RECITES = TrickKind("source returns a test's answer for that test's input", _WORK_IT_OUT)
MAPS = TrickKind("source knows only the cases that the tests try", _WORK_IT_OUT, is_doubtful=True)


class Example(NamedTuple):
    inputs: Values
    answer: Values


class Trick(NamedTuple):
    kind: TrickKind
    subject: str  # the same wherever it stands and however it is laid out
    node: Node
    examples: tuple[Example, ...] = ()  # it is a trick only if tests hold all of these
    function: str = ""
