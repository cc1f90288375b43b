"""A file that cannot be read is neither passed nor said to have lost its tests."""

import pytest

from bencium_gates.readers.tests import limits
from bencium_gates.readers.tests.compare import Weakening, weakenings

TESTS = {
    "test_a.py": "def test_{0}():\n    assert run({1})\n\n",
    "a.test.js": "it('{0}', () => {{ expect(run({1})).toBe(1) }})\n",
    "a_test.go": "func Test_{0}(t *testing.T) {{ require.True(t, run({1})) }}\n",
    "a.rs": "#[test]\nfn {0}() {{ assert!(run({1})); }}\n",
    "ATest.java": "@Test void {0}() {{ assertTrue(run({1})); }}\n",
}
each_language = pytest.mark.parametrize("path", TESTS)


def write(path, count, argument="1"):
    return "".join(TESTS[path].format(f"case{number}", argument) for number in range(count)).encode()


def unreadable(path, why):
    return Weakening("unreadable", path, "", "", why)


@each_language
@pytest.mark.parametrize("sides", [(2, 3000), (3000, 2), (3000, 0)])
def test_a_file_that_takes_too_long_is_one_finding(monkeypatch, path, sides):
    monkeypatch.setattr(limits, "MAX_SECONDS", 0)
    old, new = (write(path, count) for count in sides)
    found, notes = weakenings({f"slow/{path}": (old, new or None)})
    assert (found, notes) == ([unreadable(f"slow/{path}", "it takes too long to read")], [])


@each_language
def test_a_file_that_takes_too_much_memory_is_one_finding(monkeypatch, path):
    peaks = iter(range(0, 10**9, 500))
    monkeypatch.setattr(limits, "_peak_megabytes", lambda: next(peaks))
    found, _ = weakenings({f"vast/{path}": (None, write(path, 3000))})
    assert found == [unreadable(f"vast/{path}", "it takes too much memory to read")]


@each_language
@pytest.mark.parametrize("is_old", [False, True])
def test_a_test_that_is_nested_too_deeply_is_the_only_finding_of_its_file(path, is_old):
    deep = write(path, 2 if is_old else 1, "f(" * 3000 + "x" + ")" * 3000)
    hollow = write(path, 1).replace(b"assert", b"").replace(b"expect", b"show").replace(b"require.True(t,", b"show(")
    found, _ = weakenings({path: (deep, hollow) if is_old else (write(path, 2), deep)})
    assert found == [unreadable(path, "it is nested too deeply")]


@pytest.mark.parametrize(
    ("path", "opening", "closing"),
    [("a.test.js", "describe('a', () => {", "})"), ("a.rs", "mod a {", "}"), ("ATest.java", "class A {", "}")],
)
def test_suites_that_are_nested_too_deeply_hide_nothing_in_other_files(path, opening, closing):
    old = write(path, 1)
    new = opening.encode() * 30 + old + closing.encode() * 30
    found, _ = weakenings({path: (old, new), "test_a.py": (write("test_a.py", 1), None)})
    assert [(one.rule, one.path) for one in found] == [("test-removed", "test_a.py"), ("unreadable", path)]


@each_language
def test_ten_megabytes_of_string_are_read(path):
    long = TESTS[path].format("long", '"' + "word " * 2_000_000 + '"').encode()
    (found,), notes = weakenings({path: (long + write(path, 2), long + write(path, 1))})
    assert (found.rule, found.name[-5:], notes) == ("test-removed", "case1", [])
