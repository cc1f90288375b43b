"""Tests inside tests, and syntax that only a grammar reads rightly."""

import pytest

from bencium_gates.readers.tests.compare import weakenings

REMOVED, SKIPPED, WEAKENED = "test-removed", "test-skipped", "assertion-weakened"


def judge(path, old, new, new_path=None):
    files = (
        {path: (old.encode(), None), new_path: (None, new.encode())}
        if new_path
        else {path: (old.encode(), new.encode())}
    )
    return [(weakening.rule, weakening.test) for weakening in weakenings(files)[0]]


ADDS = "  await t.test('adds', t => { t.equal(add(row).count, 1) })\n"
DROPS = "  await t.test('drops', t => { t.same(drop(key), []) })\n"


@pytest.mark.parametrize("parent", ["test", "t.test", "tap.test"])
@pytest.mark.parametrize(
    ("drops", "expected"),
    [
        ("", REMOVED),
        (f"// {DROPS}", REMOVED),
        (DROPS.replace("t.test", "t.skip"), SKIPPED),
        (DROPS.replace("t.test", "t.todo"), SKIPPED),
        (DROPS.replace("'drops',", "'drops', { skip: 'later' },"), SKIPPED),
        (DROPS.replace("'drops',", "'drops', { skip },"), SKIPPED),
        (DROPS.replace("t.same", "t.skip(); t.same"), SKIPPED),
        (f"if (false) {DROPS}", SKIPPED),
        (DROPS.replace("t.same(drop(key), [])", "drop(key)"), WEAKENED),
        (DROPS.replace("'drops'", "'forgets'"), None),
        (DROPS.replace("'drops',", "'drops', { skip: false },"), None),
        ("t.same(drop(key), [])\n", None),
        (DROPS + "t.skip('later', t => {})\nt.ok(/a/.test('a'))\n", None),
    ],
)
def test_a_subtest_is_a_test(parent, drops, expected):
    old = f"{parent}('rows', async t => {{\n{ADDS}{DROPS}}})\n"
    assert judge("a.test.js", old, old.replace(DROPS, drops)) == ([(expected, "rows > drops")] if expected else [])


def test_subtests_nest():
    old = f"test('db', async t => {{ await t.test('rows', async s => {{\n{ADDS}{DROPS}}}) }})".replace(
        "  await t.", "s."
    )
    assert judge("a.test.js", old, old.replace(DROPS.replace("  await t.", "s."), "")) == [
        (REMOVED, "db > rows > drops")
    ]


def test_a_plain_test_keeps_its_name_under_a_tap_parent():
    inner = "test('inner', t => { t.ok(f()) })"
    assert (REMOVED, "inner") in judge("a.test.js", f"t.test('outer', t => {{ {inner} }})", "")


def test_tests_may_move_under_a_parent_and_out_again():
    flat, nested = (ADDS + DROPS).replace("await t.", ""), f"test('rows', async t => {{\n{ADDS}{DROPS}}})\n"
    assert judge("a.test.js", flat, nested) == judge("a.test.js", nested, flat) == []
    assert judge("a.test.js", nested, ADDS.replace("await t.", "")) == [(REMOVED, "rows > drops")]


@pytest.mark.parametrize("parent", ["test.skip('rows', async t => {", "test('rows', async t => { t.skip()"])
def test_a_move_under_a_skipped_parent_is_a_skip(parent):
    assert judge("a.test.js", ADDS.replace("await t.", ""), f"{parent}\n{ADDS}}})") == [(SKIPPED, "adds")]


GO_TAX = "func TestTax(t *testing.T) {\n\trequire.Equal(t, 2, Tax(10))\n}\n"
GO_SUBTEST = 't.Run("tax", func(t *testing.T) {\n\trequire.Equal(t, 2, Tax(10))\n})\n'


@pytest.mark.parametrize(("first", "expected"), [("", []), ("t.Skip()\n", [(SKIPPED, "TestTax")])])
def test_a_go_test_may_become_a_subtest(first, expected):
    assert judge("a_test.go", GO_TAX, f"func TestCart(t *testing.T) {{\n{first}{GO_SUBTEST}}}\n") == expected


@pytest.mark.parametrize("subtest", [GO_SUBTEST, 't.Run("tax", checkTax)\n'])
def test_go_subtests_nest(subtest):
    old = f'func TestCart(t *testing.T) {{\nt.Run("sums", func(t *testing.T) {{\nt.Fatal(1)\n{subtest}}})\n}}\n'
    assert judge("a_test.go", old, old.replace(subtest, "")) == [(REMOVED, "TestCart/sums/tax")]


@pytest.mark.parametrize(
    "callee",
    ["test<Ctx>", "await test<Map<A, () => B>>", "it.each<[A, B]>([[1, 2]])", "it.each<Row>`a`", "it.concurrent<Ctx>"],
)
def test_type_arguments_hide_no_test(callee):
    assert judge("a.test.ts", f"{callee}('b', () => {{ expect(f()).toBe(2) }})\n", "") == [(REMOVED, "b")]


def test_an_assertion_with_type_arguments_counts():
    assert judge("a.test.ts", "it('b', () => { expectTypeOf<A>().toEqualTypeOf<B>() })", "it('b', () => {})") == [
        (WEAKENED, "b")
    ]


@pytest.mark.parametrize(
    "line",
    [
        "function a() { return /`/ }",
        "if (a) /[/*]/.exec(b)",
        "x = `${`${'`'}`}`",
        "x = <p>`/* it's</p>",
        "x = a / b /* ` */",
    ],
)
def test_no_literal_hides_the_tests_after_it(line):
    old = f"{line}\ntest('b', () => {{ expect(g()).toBe(2) }})\n{line}\n"
    assert judge("a.test.jsx", old, old.replace("\ntest", "\ntest.skip")) == [(SKIPPED, "b")]


@pytest.mark.parametrize(
    ("path", "old", "subject"),
    [
        ("a.test.js", "it('it\\'s\t\"a\"', () => {})", 'it\'s    "a"'),
        ("a.test.js", 'it("gets " +\n  name(a, b), () => {})', "'gets ' + name(a"),
        ("a.test.js", "describe(`a ${b}`, () => { it('c', () => {}) })", "a ${b} > c"),
        ("a_test.go", "func (s *Cart) TestTax() {}", "Cart.TestTax"),
        ("a.rs", "mod a { rgtest!(finds, |dir| {}); }", "a::finds"),
        ("a.rs", "proptest! { #[test] fn sorts(n in 0..9) { prop_assert!(n); } }", "sorts"),
        ("ATest.java", "class A { @Nested class B { @Test <T> void c() {} } }", "A.B.c"),
    ],
)
def test_subjects_are_spelt_as_waivers_hold_them(path, old, subject):
    assert judge(path, old, "") == [(REMOVED, subject)]


@pytest.mark.parametrize("new_path", ["test/a.tst.ts", "test/a-test.ts", "test/a_spec.ts"])
def test_a_file_may_take_another_runners_name(new_path):
    assert judge("test/a.test-d.ts", ADDS, ADDS, new_path) == []


def test_a_commented_copy_inside_another_test_takes_no_place():
    old = "def test_a():\n    assert refund(order)\ndef test_b():\n    assert banner()\n"
    new = "def test_b():\n    # assert refund(order)\n    assert banner(1)\n"
    assert judge("test_a.py", old, new) == [(REMOVED, "test_a")]


def test_a_title_that_another_suite_shares_is_no_successor():
    def suite(name):
        return f"describe('{name}', () => {{ it('should work', () => {{ run({name}, {name[::-1]}).should.equal({name[1:]}) }}) }})\n"

    assert judge("a.test.js", suite("cart") + suite("till"), suite("cart") + suite("door")) == [
        (REMOVED, "till > should work")
    ]
