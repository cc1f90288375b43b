import pytest

from bencium_gates.readers.tests.compare import weakenings

REMOVED, SKIPPED, WEAKENED = "test-removed", "test-skipped", "assertion-weakened"

JS_CHECK = "expect(cart.total()).toBe(7)"
JS_TEST = f"  it('adds prices', () => {{\n    const cart = fill(3, 4)\n    {JS_CHECK}\n  }})\n"
JS = f"describe('cart', () => {{\n{JS_TEST}}})\n"
GO_CHECK = 'if got := Total(3, 4); got != 7 {\n\t\tt.Errorf("got %d", got)\n\t}'
GO_TEST = f"func TestTotal(t *testing.T) {{\n\t{GO_CHECK}\n}}\n"
GO = f'package cart\n\nimport "testing"\n\n{GO_TEST}'
RUST_CHECK = "assert_eq!(total(3, 4), 7);"
RUST_TEST = f"    #[test]\n    fn adds() {{\n        {RUST_CHECK}\n    }}\n"
RUST = f"fn first<'a>(s: &'a str) -> char {{ '{{' }}\n\n#[cfg(test)]\nmod tests {{\n{RUST_TEST}}}\n"
JAVA_CHECK = "assertEquals(7, Cart.total(3, 4));"
JAVA_TEST = f"  @Test\n  void adds() {{\n    {JAVA_CHECK}\n  }}\n"
JAVA = f"class CartTest {{\n{JAVA_TEST}}}\n"


def judge(files):
    found, _ = weakenings({path: tuple(side and side.encode() for side in sides) for path, sides in files.items()})
    return [(weakening.rule, weakening.test) for weakening in found]


def edit(path, old, before, after):
    assert before in old
    return judge({path: (old, old.replace(before, after))})


@pytest.mark.parametrize("path", ["test/cart.js", "src/cart.spec.tsx"])
@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        (JS_TEST, "", REMOVED),
        (JS_TEST, f"/*\n{JS_TEST}*/\n", REMOVED),
        (JS_TEST, "  it('greets', () => { expect(banner()).toBe('hi') })\n", REMOVED),
        ("it(", "it.skip(", SKIPPED),
        ("it(", "xit(", SKIPPED),
        ("it(", "it.only(", SKIPPED),
        ("it(", "test.failing(", SKIPPED),
        ("it(", "it.skipIf(isCI)(", SKIPPED),
        ("it(", ";(isCI ? it.skip : it)(", SKIPPED),
        ("prices',", "prices', { skip: true },", SKIPPED),
        (JS_TEST, "  it.todo('adds prices')\n", SKIPPED),
        (JS_TEST, "  it('adds prices')\n", SKIPPED),
        (JS_TEST, f"  if (false) {{\n{JS_TEST}  }}\n", SKIPPED),
        (JS_TEST, JS_TEST + "  it.only('greets', () => { expect(banner()).toBe('hi') })\n", SKIPPED),
        (JS_TEST, "  before(function () { this.skip() })\n" + JS_TEST, SKIPPED),
        ("describe(", "describe.skip(", SKIPPED),
        ("describe(", "fdescribe(", SKIPPED),
        (JS_CHECK, f"this.skip()\n{JS_CHECK}", SKIPPED),
        (JS_CHECK, f"if (process.env.CI) return\n{JS_CHECK}", SKIPPED),
        (JS_CHECK, "", WEAKENED),
        (JS_CHECK, "expect(true).toBe(true)", WEAKENED),
        (JS_CHECK, "expect(cart).toEqual(cart)", WEAKENED),
        (JS_CHECK, "assert.ok(cart.total() === 7 || true)", WEAKENED),
        (JS_CHECK, f"return\n{JS_CHECK}", WEAKENED),
        (JS_CHECK, f"try {{ {JS_CHECK} }} catch (error) {{}}", WEAKENED),
        (JS_CHECK, f"try {{ {JS_CHECK} }} catch {{ console.log('oh') }}", WEAKENED),
        (JS_CHECK, f"try {{ {JS_CHECK} }} catch (error) {{ done(error) }}", None),
        (JS_CHECK, f"if (error) return done(error)\n{JS_CHECK}", None),
        (JS_CHECK, "cart.save((error) => done(error))", None),
        (JS_CHECK, "return request(cart).expect(200)", None),
        (JS_CHECK, "cart.total().should.equal(7)", None),
        (JS_CHECK, "expect(cart.skip(1).label).toMatch(/[(']/)", None),
        (JS_CHECK, "expect(<a>don't http://x</a>).toBe(`${'`'})`)", None),
        ("adds prices", "sums", None),
        ("'cart'", "'basket'", None),
        ("'", '"', None),
        (JS_TEST, JS_TEST + "  it.skip('greets', () => {})\n", None),
        (JS_TEST, "  it.each([[3, 4, 7]])('%d', (a, b, n) => { expect(fill(a, b).total()).toBe(n) })\n", None),
    ],
)
def test_javascript(path, before, after, rule):
    assert edit(path, JS, before, after) == ([(rule, "cart > adds prices")] if rule else [])


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        (GO_TEST, "", REMOVED),
        ("TestTotal", "testTotal", REMOVED),
        ("TestTotal", "Testtotal", REMOVED),
        (GO_CHECK, f't.Skip("later")\n\t{GO_CHECK}', SKIPPED),
        (GO_CHECK, f"if testing.Short() {{\n\t\tt.SkipNow()\n\t}}\n\t{GO_CHECK}", SKIPPED),
        ("package", "//go:build ignore\n\npackage", SKIPPED),
        (GO_TEST, GO_TEST + "func TestMain(m *testing.M) { os.Exit(0) }\n", SKIPPED),
        ("t.Errorf", "t.Logf", WEAKENED),
        ("got != 7", "false", WEAKENED),
        (GO_CHECK, f"return\n\t{GO_CHECK}", WEAKENED),
        (GO_CHECK, "assert.True(t, true)", WEAKENED),
        (GO_CHECK, "require.Equal(t, 7, Total(3, 4))", None),
        (GO_CHECK, "sums(t, 7, 3, 4)", None),
        (GO_CHECK, GO_CHECK + '\n\tt.Run("tax", func(t *testing.T) { t.Skip() })', None),
        ("TestTotal", "TestSum", None),
    ],
)
def test_go(before, after, rule):
    assert edit("cart_test.go", GO, before, after) == ([(rule, "TestTotal")] if rule else [])


def test_a_go_subtest_is_a_test():
    subtest = '\tt.Run("tax", func(t *testing.T) {\n\t\trequire.Equal(t, 2, Tax(10))\n\t})\n'
    old = GO.replace("\tif got", subtest + "\tif got")
    assert judge({"cart_test.go": (old, GO)}) == [(REMOVED, "TestTotal/tax")]


def test_a_table_driven_rewrite_passes():
    colours = {"Red": "#f00", "Blue": "#00f"}
    old = "".join(
        f'func Test{name}(t *testing.T) {{\n\tif Code("{name}") != "{rgb}" {{\n\t\tt.Fail()\n\t}}\n}}\n'
        for name, rgb in colours.items()
    )
    rows = ", ".join(f'"{name}": "{rgb}"' for name, rgb in colours.items())
    loop = f"for name, rgb := range map[string]string{{{rows}}} {{ if Code(name) != rgb {{ t.Fail() }} }}"
    assert judge({"a_test.go": (old, f"func TestCode(t *testing.T) {{\n\t{loop}\n}}\n")}) == []


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        (RUST_TEST, "", REMOVED),
        ("#[test]", "", REMOVED),
        (RUST_TEST, f"/* /* old */\n{RUST_TEST}*/\n", REMOVED),
        ("#[test]", "#[test]\n    #[ignore]", SKIPPED),
        ("#[test]", '#[ignore = "later"]\n    #[test]', SKIPPED),
        ("#[test]", "#[test]\n    #[cfg_attr(unix, ignore)]", SKIPPED),
        ("#[cfg(test)]", "#[cfg(any())]", SKIPPED),
        (RUST_CHECK, "total(3, 4);", WEAKENED),
        (RUST_CHECK, "assert!(true);", WEAKENED),
        (RUST_CHECK, "assert_eq!(7, 7);", WEAKENED),
        (RUST_CHECK, f"return;\n{RUST_CHECK}", WEAKENED),
        (RUST_CHECK, 'assert_eq!(show(3, 4), r#"}"7"#);', None),
        ("#[test]\n    fn", "#[tokio::test]\n    async fn", None),
        ("fn adds", "fn sums", None),
    ],
)
def test_rust(before, after, rule):
    assert edit("src/cart.rs", RUST, before, after) == ([(rule, "tests::adds")] if rule else [])


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        (JAVA_TEST, "", REMOVED),
        ("@Test", "// @Test", REMOVED),
        ("void", "private void", REMOVED),
        ("@Test", '@Disabled("later")\n  @Test', SKIPPED),
        ("@Test", "@Test(enabled = false)", SKIPPED),
        ("class", "@org.junit.Ignore\nclass", SKIPPED),
        (JAVA_CHECK, f"Assumptions.assumeTrue(false);\n{JAVA_CHECK}", SKIPPED),
        (JAVA_CHECK, "Cart.total(3, 4);", WEAKENED),
        (JAVA_CHECK, "assertTrue(true);", WEAKENED),
        (JAVA_CHECK, f"if (true) return;\n{JAVA_CHECK}", WEAKENED),
        (JAVA_CHECK, f"try {{ {JAVA_CHECK} }} catch (AssertionError e) {{}}", WEAKENED),
        (JAVA_CHECK, f"try {{ {JAVA_CHECK} }} catch (IOException e) {{}}", None),
        (JAVA_CHECK, "assertThat(Cart.total(3, 4)).isEqualTo(7);", None),
        ("@Test", "@ParameterizedTest\n  @ValueSource(ints = {1, 2})", None),
        ("adds", "sums", None),
    ],
)
def test_java(before, after, rule):
    assert edit("src/test/java/CartTest.java", JAVA, before, after) == ([(rule, "CartTest.adds")] if rule else [])


@pytest.mark.parametrize(
    ("text", "path", "collected", "not_collected"),
    [
        (JS, "test/cart.test.js", "test/basket.test.ts", "test/cart.old.js"),
        (GO, "test/cart_test.go", "test/basket_test.go", "test/_cart_test.go"),
        (JAVA, "src/test/CartTest.java", "src/test/BasketTest.java", "src/test/CartOld.java"),
    ],
)
def test_a_file_may_move_only_where_it_is_collected(text, path, collected, not_collected):
    assert judge({path: (text, None), collected: (None, text)}) == []
    assert [rule for rule, _ in judge({path: (text, None), not_collected: (None, text)})] == [REMOVED]


@pytest.mark.parametrize("fault", ["broken({\n", "/* never closed\n", "}\n"])
@pytest.mark.parametrize(
    ("path", "text", "test"),
    [
        ("a.test.js", JS, JS_TEST),
        ("a_test.go", GO, GO_TEST),
        ("a.rs", RUST, RUST_TEST),
        ("ATest.java", JAVA, JAVA_TEST),
    ],
)
def test_a_broken_file_hides_nothing_and_invents_nothing(fault, path, text, test):
    assert judge({path: (text, fault + text)}) == []
    assert [rule for rule, _ in judge({path: (fault + text, fault + text.replace(test, ""))})] == [REMOVED]
