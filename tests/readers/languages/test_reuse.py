"""What is kept from the last version of a file must never change what is read in the next."""

import random

import pytest

from bencium_gates.readers.languages import language_for
from bencium_gates.readers.syntax import descendants, grammar_of
from bencium_gates.readers.tests.reading import read_outline
from bencium_gates.readers.tests.statements import NO_STATEMENTS, read_statements

# A test, and lines that change the meaning of what is around them.
SAMPLES = {
    "test_a.py": (
        "def test_{0}():\n    assert run({0})",
        ['x = """', '"""', "@pytest.mark.skip", "if False:", "    return", "else:\n    pass", "# note", "class TestA:"],
    ),
    "a.test.ts": (
        "it('{0}', () => {{\n  expect(run({0})).toBe(1)\n}})",
        ["/*", "a */", "x = `", "`", "if (false)", "describe('a', () => {", "})", "const it = a ? test : test.skip"],
    ),
    "a_test.go": ("func Test_{0}(t *testing.T) {{\n\tt.Fatal({0})\n}}", ["/*", "a */", "var x = `", "`", "// note"]),
    "a.rs": ("#[test]\nfn a{0}() {{\n    assert!(run({0}));\n}}", ["/*", "a */", "#[ignore]", "mod a {", "}", "// b"]),
    "ATest.java": (
        "@Test\nvoid a{0}() {{\n    assertTrue(run({0}));\n}}",
        ["/*", "a */", "@Disabled", "class A {", "}"],
    ),
}


def versions(path, seed):
    """Each differs from the one before by a few paragraphs, and every fifth is sound again."""
    chance, (test, lines) = random.Random(seed), SAMPLES[path]
    sound = [test.format(number) for number in range(chance.choice([6, 120]))]
    paragraphs = []
    for step in range(20):
        if step % 5 == 0:
            paragraphs = list(sound)
        first = chance.randrange(len(lines))
        added = lines[first : first + 2] if chance.random() < 0.5 else [test.format(1000 + step)]
        for place, paragraph in zip(sorted(chance.sample(range(len(paragraphs)), 2)), added, strict=False):
            paragraphs.insert(place, paragraph)
        yield "\n\n".join(paragraphs).encode()


def spelt(statements):
    names = [name.text for node in statements.nodes for name in descendants(node, "identifier")]
    return [str(node) for node in statements.nodes], names, bool(statements.whole and statements.whole.root.has_error)


@pytest.mark.parametrize("path", SAMPLES)
def test_statements_are_those_of_a_fresh_parse_of_the_whole(path):
    for seed in range(6):
        earlier = NO_STATEMENTS
        for data in versions(path, seed):
            earlier = read_statements(data, grammar_of(path), language_for(path).paragraph_end, earlier)
            assert spelt(earlier) == spelt(read_statements(data, grammar_of(path), b"", NO_STATEMENTS))


def test_an_unchanged_paragraph_is_not_parsed_again():
    old, paragraph_end = b"def a(): pass\n\ndef b(): pass\n", language_for("a.py").paragraph_end
    before = read_statements(old, "python", paragraph_end, NO_STATEMENTS)
    after = read_statements(old.replace(b"b(", b"c("), "python", paragraph_end, before)
    assert after.nodes[0] is before.nodes[0]


INNER = "describe('b', () => { it('c', t => { t.test('d', t => { t.ok(run()) }) }) })"


@pytest.mark.parametrize(
    "other",
    [
        f"describe.skip('a', () => {{ {INNER} }})",
        f"describe.only('a', () => {{ {INNER} }})",
        f"describe.each(rows)('a', () => {{ {INNER} }})",
        f"describe('z', () => {{ {INNER} }})",
        f"describe('a', () => {{ {INNER}; before(function () {{ this.skip() }}) }})",
        f"describe('a', () => {{ const it = linux ? test : test.skip; {INNER} }})",
        f"describe('a', () => {{ {INNER}; {INNER} }})",
    ],
)
def test_an_unchanged_suite_is_marked_by_what_is_around_it_now(other):
    def summary(path, code):
        outline = read_outline(path, code.encode())
        places = {case: place for place, case in enumerate(outline.cases)} | {None: None}
        cases = [(c.qualified, c.skips, c.focused, c.parametrised, places[c.parent]) for c in outline.cases]
        return cases, list(outline.helpers)

    plain = f"describe('a', () => {{ {INNER} }})"
    for step, code in enumerate([plain, other, plain, other]):
        assert summary(f"{hash(other)}.test.js", code) == summary(f"{hash(other)}/{step}.test.js", code)


@pytest.mark.parametrize("path", SAMPLES)
def test_an_outline_is_that_of_a_file_never_seen_before(path):
    def summary(outline):
        return [(case.qualified, case.text, case.skips, case.standing) for case in outline.cases]

    for seed in range(3):
        for step, data in enumerate(versions(path, seed)):
            assert summary(read_outline(f"seen/{path}", data)) == summary(read_outline(f"{seed}/{step}/{path}", data))


def test_a_line_that_was_read_before_is_judged_by_its_new_place():
    def facts(lines):
        (case,) = read_outline("test_lines.py", f"def test_a():\n    {lines}\n".encode()).cases
        return len(case.body.live), [skip.always for skip in case.body.skips]

    assert facts("assert run()") == (1, [])
    assert facts("return\n    assert run()") == (0, [])
    assert facts("pytest.skip()") == (0, [True])
    assert facts("if linux:\n        pytest.skip()") == (0, [False])
