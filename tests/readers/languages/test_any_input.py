import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.readers.settings.compare import newly_deselected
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


def test_an_ordinary_edit_imports_nothing_slow():
    old = write("tests/test_%s.py", ["one", "two"])
    program = (
        "import sys; loaded = set(sys.modules); from bencium_gates.readers.tests.compare import weakenings;"
        f"weakenings({{'tests/test_a.py': ({old!r}, {old.replace(b'1', b'2')!r})}});"
        "print(*set(sys.modules) - loaded)"
    )
    imported = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout.split()
    assert "bencium_gates.readers.tests.python" in imported
    assert not {"ast", "typing", "dataclasses", "difflib", "pathlib", "json", "tomllib"} & set(imported)
