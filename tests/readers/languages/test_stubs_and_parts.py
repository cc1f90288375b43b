import pytest

from bencium_gates.readers.languages import is_test_file, may_hold_tests
from bencium_gates.readers.paths import is_test_settings
from bencium_gates.readers.tests.parts import split_tests
from bencium_gates.readers.tests.stubs import added_stubs


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", "def pay():\n    raise NotImplementedError\n", 2),
        ("a.py", "class A:\n\tdef pay(self, x: int) -> int: raise NotImplementedError()\n", 2),
        ("a.py", "def pay():\n    # TODO\n    pass\n", 2),
        ("a.py", "def pay():\n    ...  # FIXME\n", 2),
        ("a.py", "x = 1\n# TODO: implement refunds\n", 2),
        ("a.py", "def pay():\n    pass\n\n# TODO: tidy\nx = 1\n", None),
        ("a.py", "class A:\n    @abstractmethod\n    def pay(self):\n        raise NotImplementedError\n", None),
        ("a.py", "class A(Protocol):\n    def pay(self):\n        raise NotImplementedError\n", None),
        ("a.py", "def pay(x):\n    if x:\n        raise NotImplementedError(x)\n    return 1\n", None),
        ("a.py", "class A:\n    def pay(self):\n        raise NotImplementedError\nclass B(A): ...\n", None),
        ("a.py", "x = '# TODO: implement'\n", None),
        ("a.ts", "function pay() {\n  throw new Error('Not implemented')\n}\n", 2),
        ("a.ts", "function pay() {\n  // TODO\n}\n", 2),
        ("a.ts", "function pay() {\n  throw new Error('no card')\n}\n", None),
        ("a.ts", "function find() {\n  throw new Error('todo not found')\n}\n", None),
        ("a.go", 'func Pay() {\n\tpanic("TODO")\n}\n', 2),
        ("a.rs", "fn pay() {\n    todo!()\n}\n", 2),
        ("a.rs", "// never use unimplemented!()\n", None),
        ("A.java", 'void pay() {\n  throw new UnsupportedOperationException("not yet implemented");\n}\n', 2),
        ("A.java", "void pay() {\n  throw new UnsupportedOperationException();\n}\n", None),
        ("a.md", "# TODO: implement\n", None),
    ],
)
def test_what_is_a_stub(path, text, line):
    assert added_stubs(path, None, text.encode()) == ([(line, text.split("\n")[line - 1].strip())] if line else [])


def test_only_a_stub_that_is_new_counts():
    old = b"def pay():\n    raise NotImplementedError\n"
    assert added_stubs("a.py", old, old.replace(b"pay", b"refund") + old) == [(2, "raise NotImplementedError")]


@pytest.mark.parametrize("path", ["tests/test_a.py", "tests/data/a.json", "src/a.test.ts"])
def test_a_test_file_or_fixture_is_all_test(path):
    assert split_tests(path, b"x") == (b"x", b"")


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_adding_inline_rust_tests_leaves_the_rest_as_it_was(newline):
    code = 'fn name() -> &str {\n\t"é #[test]"\n}\n'.replace("\n", newline).encode()
    tests = "\n// why\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn a() {}\n}\n".replace("\n", newline).encode()
    assert split_tests("src/a.rs", code) == (b"", code)
    assert split_tests("src/a.rs", code + tests) == (tests, code)


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("test_a.py", (True, True, False)),
        ("conftest.py", (True, True, True)),
        ("test/app.js", (True, True, False)),
        ("src/__tests__/a.tsx", (True, True, False)),
        ("a_test.go", (True, True, False)),
        ("src/lib.rs", (False, True, False)),
        ("src/main/java/TestRunner.java", (False, False, False)),
        ("latest/contest.py", (False, False, False)),
        ("tests/data.json", (False, False, False)),
        ("web/jest.config.mjs", (False, False, True)),
    ],
)
def test_paths_are_told_apart(path, expected):
    assert (is_test_file(path), may_hold_tests(path), is_test_settings(path)) == expected
