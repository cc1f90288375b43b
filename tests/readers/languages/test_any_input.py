import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.readers.settings.compare import newly_deselected
from bencium_gates.readers.syntax import parse
from bencium_gates.readers.tests.compare import weakenings
from bencium_gates.readers.tests.parts import split_tests
from bencium_gates.readers.tests.stubs import added_stubs

quick = settings(derandomize=True, max_examples=60, deadline=None, database=None)

TEMPLATES = {
    "tests/test_%s.py": "def test_{0}():\n    assert run( '{0}', 1 ) == {0}_result\n",
    "test/%s.test.js": "it( '{0}', () => {{\n    expect( run( '{0}', 1 ) ).toBe( {0}_result )\n}})\n",
    "%s_test.go": 'func Test_{0}( t *testing.T ) {{\n    require.Equal( t, run( "{0}", 1 ), {0}_result )\n}}\n',
    "src/%s.rs": '#[test]\nfn {0}() {{\n    assert_eq!( run( "{0}", 1 ), {0}_result );\n}}\n',
    "src/test/%sTest.java": '@Test\nvoid {0}() {{\n    assertEquals( run( "{0}", 1 ), {0}_result );\n}}\n',
}
SLOW = {"ast", "dataclasses", "difflib", "importlib.resources", "json", "pathlib", "tomllib"}
SETTINGS = ["pyproject.toml", "tox.ini", "conftest.py", "package.json", ".mocharc.yml", "pom.xml", "build.gradle"]
FRAGMENTS = [
    *"()[]{}\"'`\\/#@:;,.=!<>\n\t\r\0 é",
    *["def test_a", "class TestA", "\n    ", "assert ", "return", "try", "except", "catch", "if ", "skip", '"""', "/*"],
    *["it(", "describe(", ".each", "expect(", "func TestA", '.Run("a", func', "#[test]", "fn a", "mod ", "@Test "],
    *["pytestmark", "const a", "[pytest]\n", "addopts", "-k", "test", "exclude", "raise NotImplementedError", "TODO"],
]
noise = st.binary(max_size=60) | st.lists(st.sampled_from(FRAGMENTS), max_size=40).map(lambda p: "".join(p).encode())
names = st.lists(st.from_regex(r"z[a-z]{3,6}", fullmatch=True), min_size=2, max_size=5, unique=True)
each_language = pytest.mark.parametrize("path", TEMPLATES)


def write(path, tests):
    return "\n".join(TEMPLATES[path].format(name) for name in tests).encode()


@each_language
@quick
@given(old=noise, new=noise)
def test_no_bytes_crash_a_reader(path, old, new):
    found, _ = weakenings({path % "a": (old, old + new)})
    assert all(weakening.path == path % "a" for weakening in found)
    assert all(line in new.decode(errors="replace") for _, line in added_stubs(path % "a", old, new))
    assert sorted(b"".join(split_tests(path % "a", new))) == sorted(new)


@pytest.mark.parametrize("path", [*SETTINGS, "Cargo.toml"])
@quick
@given(data=noise)
def test_unchanged_settings_deselect_nothing_whatever_they_hold(path, data):
    assert newly_deselected(path, data, data) == []


@each_language
@quick
@given(tests=names, gap=st.sampled_from([b"", b"\n        "]), indent=st.sampled_from([b"  ", b"\t"]))
def test_reformatting_is_never_flagged(path, tests, gap, indent):
    old = write(path, tests)
    new = old.replace(b"( ", b"(" + gap).replace(b"'", b'"').replace(b"    ", indent).replace(b"\n", b"\r\n")
    assert weakenings({path % "a": (old, b"\xef\xbb\xbf" + new)}) == ([], [])


@each_language
@quick
@given(tests=names, cut=st.integers(0, 5))
def test_moving_is_never_flagged(path, tests, cut):
    stay, move = write(path, tests[:cut][::-1]), write(path, tests[cut:])
    assert weakenings({path % "a": (write(path, tests), stay), path % "b": (None, move)}) == ([], [])


@each_language
@quick
@given(tests=names, index=st.integers(0, 5), stand_in=st.sampled_from([[], ["unrelated"]]))
def test_deleting_is_always_flagged(path, tests, index, stand_in):
    index %= len(tests)
    (found,), _ = weakenings(
        {path % "a": (write(path, tests), write(path, tests[:index] + stand_in + tests[index + 1 :]))}
    )
    assert found.rule == "test-removed"
    assert found.name.endswith(tests[index])


@each_language
@pytest.mark.parametrize("opening", ["(", "{", "describe('a', () => {", "mod a {", "if (a) {", "assert("])
def test_deep_nesting_hides_nothing(path, opening):
    (found,), _ = weakenings({path % "a": (write(path, ["gone"]), opening.encode() * 5000)})
    assert found.rule == "test-removed"


def imported_by(statement):
    program = f"import sys; loaded = set(sys.modules); {statement}; print(*set(sys.modules) - loaded)"
    return set(
        subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout.split()
    )


def test_asking_about_a_path_imports_no_parser():
    asks = f"[l.may_hold_tests(path % 'a') for path in {list(TEMPLATES)}]"
    imported = imported_by(f"import bencium_gates.readers.languages as l; {asks}")
    assert {name.partition(".")[0] for name in imported} - sys.stdlib_module_names == {"bencium_gates"}
    assert not SLOW & imported


def test_an_ordinary_edit_imports_one_language_and_nothing_slow():
    old = write("tests/test_%s.py", ["one", "two"])
    imported = imported_by(
        "from bencium_gates.readers.tests.compare import weakenings;"
        f"weakenings({{'tests/test_a.py': ({old!r}, {old.replace(b'1', b'2')!r})}})"
    )
    assert {name for name in imported if ".languages." in name} == {
        "bencium_gates.readers.languages.files",
        "bencium_gates.readers.languages.python",
    }
    assert not SLOW & imported


@each_language
@pytest.mark.parametrize(("opening", "closing"), [("(", ")"), ("'a' + ", ""), ("!", ""), ("a.b(1).", "")])
def test_deep_nesting_inside_a_test_is_read_safely(path, opening, closing):
    old = write(path, ["deep"])
    new = old.replace(b", 1 )", f", {opening * 3000}x{closing * 3000} )".encode())
    assert weakenings({path % "a": (old, new)})[0] == []


def test_a_parse_may_be_cut_off_inside_a_character(monkeypatch):
    clock = iter([0, 0])
    monkeypatch.setattr("time.process_time", lambda: next(clock, 99))
    assert parse("a" + "é" * 40_000, "java").has_error


@each_language
def test_bytes_that_are_not_utf8_hide_nothing(path):
    old = write(path, ["first", "second"]).replace(b", 1 )", b', "caf\xe9" )')
    (found,), _ = weakenings({path % "a": (old, old[: len(old) // 2])})
    assert found.name.endswith("second")
