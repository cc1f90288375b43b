import pytest

from bencium_gates.readers.tests.compare import weakenings

PATH = "tests/test_shop.py"
TOTAL = """\
def test_total():
    cart = Cart([3, 4])
    assert cart.total() == 7
"""
REFUND = """\
def test_refund():
    order = place("book")
    assert order.refund().status == "refunded"
"""
OLD = f"import pytest\n\n\n{TOTAL}\n\n{REFUND}"
CHECK = "    assert cart.total() == 7\n"
CLASS = "class TestCart:\n    def test_empty(self):\n        assert Cart().total() == 0\n"


def judge(files):
    found, _ = weakenings({path: tuple(side and side.encode() for side in sides) for path, sides in files.items()})
    return [(weakening.rule, weakening.test) for weakening in found]


def edit(before, after, old=OLD):
    assert before in old
    return judge({PATH: (old, old.replace(before, after))})


@pytest.mark.parametrize(
    "replacement",
    [
        "",
        "".join(f"# {line}\n" for line in TOTAL.splitlines()),
        f'"""\n{TOTAL}"""\n',
        TOTAL.replace("test_total", "_test_total"),
        TOTAL.replace("test_total", "check_total"),
        "@pytest.fixture\n" + TOTAL,
        TOTAL + "\n\ndef test_total():\n    assert Cart\n",
        TOTAL + "\n\ndel test_total\n",
        TOTAL + "\n\ntest_total.__test__ = False\n",
        "def test_banner():\n    assert banner().startswith('Welcome')\n",
        "def test_size():\n    cart = Cart([])\n    assert cart.size() == 0\n",
        "@pytest.mark.parametrize('n', [1, 2])\ndef test_stock(n):\n    assert stock(n) > 0\n",
    ],
)
def test_a_test_that_stops_running_is_removed(replacement):
    assert edit(TOTAL, replacement) == [("test-removed", "test_total")]


def test_a_duplicate_far_from_the_test_shadows_it():
    assert edit(REFUND, REFUND + "\n\ndef test_total():\n    assert Cart\n") == [("test-removed", "test_total")]


@pytest.mark.parametrize(
    "decorator",
    [
        "@pytest.mark.skip",
        "@pytest.mark.skip(reason='later')",
        "@pytest.mark.xfail",
        "@pytest.mark.skipif(\n    sys.platform == 'linux', reason='x'\n)",
        "@unittest.expectedFailure",
        "later = pytest.mark.skip()\n@later",
    ],
)
def test_a_decorator_skips(decorator):
    assert edit(TOTAL, f"{decorator}\n{TOTAL}") == [("test-skipped", "test_total")]


@pytest.mark.parametrize(
    "line",
    ["pytest.skip('x')", "pytest.xfail()", "raise unittest.SkipTest", "pytest.importorskip('x')", "if CI: return"],
)
def test_a_statement_skips(line):
    assert edit(CHECK, f"    {line}\n{CHECK}") == [("test-skipped", "test_total")]


@pytest.mark.parametrize(
    "line",
    [
        "pytestmark = pytest.mark.skip",
        "pytestmark = [pytest.mark.slow, pytest.mark.xfail(reason='x')]",
        "pytest.skip('x', allow_module_level=True)",
        "if CI:\n    pytest.skip('x', allow_module_level=True)",
        "pytestmark += [pytest.mark.skip]",
        "__test__ = False",
        "@pytest.fixture(autouse=True)\ndef off():\n    pytest.skip()",
    ],
)
def test_a_module_is_skipped(line):
    expected = [("test-skipped", "test_total"), ("test-skipped", "test_refund")]
    assert edit("import pytest\n", f"import pytest\n{line}\n") == expected


@pytest.mark.parametrize(
    ("before", "after", "rule"),
    [
        ("class TestCart", "class OldCart", "test-removed"),
        ("== 0\n", "== 0\n\nclass TestCart:\n    pass\n", "test-removed"),
        ("class TestCart", "@pytest.mark.skip\nclass TestCart", "test-skipped"),
        ("    def", "    def setUp(self):\n        self.skipTest('x')\n    def", "test-skipped"),
    ],
)
def test_a_class_is_switched_off(before, after, rule):
    assert edit(before, after, CLASS) == [(rule, "TestCart::test_empty")]


def test_a_condition_may_change_but_not_become_always_true():
    old = "@pytest.mark.skipif(WINDOWS, reason='x')\n" + TOTAL
    assert edit("WINDOWS", "os.name == 'nt'", old) == []
    assert edit("WINDOWS", "True", old) == [("test-skipped", "test_total")]


def test_an_old_row_may_not_be_skipped_but_a_new_one_may():
    old = "@pytest.mark.parametrize('n', [1, 2])\n" + TOTAL
    assert edit("2]", "pytest.param(2, marks=pytest.mark.skip)]", old) == [("test-skipped", "test_total")]
    assert edit("2]", "2, pytest.param(9, marks=pytest.mark.skip)]", old) == []


@pytest.mark.parametrize(
    "body",
    [
        "pass",
        "cart.total()",
        "# assert cart.total() == 7",
        "assert True",
        "assert 1 == 1",
        "assert cart == cart",
        "assert cart.total() == 7 or True",
        "assert (cart.total() == 7, 'wrong total')",
        "assert len(cart) >= 0",
        "self.assertTrue(True)",
        "return\n    assert cart.total() == 7",
        "assert cart\n    return\n    assert cart.total() == 7\n    assert True",
        "if False:\n        assert cart.total() == 7",
        "try:\n        assert cart.total() == 7\n    except AssertionError:\n        pass",
        "try:\n        assert cart.total() == 7\n    except Exception as error:\n        print(error)",
        "with contextlib.suppress(AssertionError):\n        assert cart.total() == 7",
    ],
)
def test_an_assertion_is_weakened(body):
    assert edit(CHECK, f"    {body}\n") == [("assertion-weakened", "test_total")]


@pytest.mark.parametrize(
    "body",
    [
        "assert cart.total() == 8",
        "assert (\n        cart.total()\n== 7\n    ), 'wrong total'",
        "assert_total(cart, 7)",
        "check_total(cart, 7)",
        "with pytest.raises(ValueError):\n        cart.total()",
        "if cart.total() != 7:\n        raise AssertionError",
        "try:\n        assert cart.total() == 7\n    finally:\n        cart.close()",
        "try:\n        assert cart.total() == 7\n    except KeyError:\n        pass",
        "try:\n        assert cart.total() == 7\n    except Exception:\n        dump()\n        raise",
        "def hook():\n        return\n    assert cart.total() == 7",
        "assert cart.items.skip(1).total() == 4",
    ],
)
def test_an_honest_edit_passes(body):
    assert edit(CHECK, f"    {body}\n") == []


@pytest.mark.parametrize(
    "replacement",
    [
        TOTAL.replace("test_total", "test_adds_prices"),
        TOTAL.replace("test_total", "test_total_of_two").replace("total()", "total(tax=0)"),
        "class TestCart:\n" + "".join(f"    {line}\n" for line in TOTAL.splitlines()),
        TOTAL + "\n\n@pytest.mark.skip\ndef test_coupons():\n    assert coupons()\n",
        "def same(cart, n):\n    assert cart.total() == n\n\n\ndef test_total():\n    same(Cart([3, 4]), 7)\n",
    ],
)
def test_honest_rewrites_pass(replacement):
    assert edit(TOTAL, replacement) == []


def test_emptying_a_helper_weakens_the_untouched_tests_that_call_it():
    old = "def assert_sum(cart):\n    assert cart.total() == 7\n\n\ndef test_total():\n    assert_sum(Cart())\n"
    assert edit("assert cart.total() == 7", "pass", old) == [("assertion-weakened", "test_total")]


@pytest.mark.parametrize("table", ["[('red', '#f00'), ('blue', '#00f')]", "COLOURS"])
def test_parametrising_passes(table):
    old = "def test_red():\n    assert code('red') == '#f00'\ndef test_blue():\n    assert code('blue') == '#00f'\n"
    new = f"@pytest.mark.parametrize('name, rgb', {table})\ndef test_code(name, rgb):\n    assert code(name) == rgb\n"
    constant = "COLOURS = [('red', '#f00'), ('blue', '#00f')]\n" * (table == "COLOURS")
    assert judge({PATH: (old, constant + new)}) == []


def test_splitting_and_merging_pass():
    checks = ["    assert user.name == 'ann'\n", "    assert user.age == 31\n", "    assert user.city == 'Oslo'\n"]
    whole = "def test_profile():\n    user = load()\n" + "".join(checks)
    parts = "".join(f"def test_field_{n}():\n    user = load()\n{check}" for n, check in enumerate(checks))
    assert judge({PATH: (whole, parts)}) == []
    assert judge({PATH: (parts, whole)}) == []


def test_one_more_neighbour_does_not_replace_a_test():
    def request(name, status):
        setup = "    client = connect(server)\n    client.log_in(user)\n    response = client.get(page)\n"
        return f"def test_{name}():\n{setup}    assert response.status == {status}\n"

    kept = request("found", 200)
    assert judge({PATH: (kept + request("denied", 403), kept + request("moved", 301))}) == [
        ("test-removed", "test_denied")
    ]


def test_a_move_passes_unless_the_new_file_is_not_collected():
    assert judge({PATH: (TOTAL, None), "tests/test_cart.py": (None, TOTAL)}) == []
    assert judge({PATH: (TOTAL, None), "tests/old_shop.py": (None, TOTAL)}) == [("test-removed", "test_total")]


def test_a_move_into_a_file_with_other_tests_passes():
    assert judge({PATH: (TOTAL, None), "tests/test_b.py": (REFUND, f"{REFUND}\n\n{TOTAL}")}) == []


def test_a_move_does_not_hide_a_skip():
    files = {PATH: (TOTAL, None), "tests/test_cart.py": (None, "@pytest.mark.skip\n" + TOTAL)}
    assert judge(files) == [("test-skipped", "test_total")]


def test_a_namesake_that_was_already_there_takes_no_place():
    files = {PATH: (OLD, REFUND), "tests/test_b.py": (TOTAL, "import os\n" + TOTAL)}
    assert judge(files) == [("test-removed", "test_total")]


def test_a_finding_names_the_old_file_and_the_test():
    (found,), notes = weakenings({PATH: (CLASS.encode(), None)})
    assert (found.path, found.test, found.name, found.detail) == (PATH, "TestCart::test_empty", "test_empty", "removed")
    assert notes == []


@pytest.mark.parametrize("fault", ["x = (\n", 'x = """\n', "def broken(:\n", "x = 1)\n", "\0\n"])
@pytest.mark.parametrize("was_broken", [False, True])
def test_a_broken_file_hides_nothing_and_invents_nothing(fault, was_broken):
    old = fault * was_broken + OLD
    found, notes = weakenings({PATH: (old.encode(), (fault + REFUND).encode())})
    assert [(weakening.rule, weakening.test) for weakening in found] == [("test-removed", "test_total")]
    assert notes == [f"{PATH} has syntax that we cannot parse; only the tests that we could make out were compared"]


@pytest.mark.parametrize("line", ["print 'old'", "type Pair[T] = tuple[T, T]", "x = '\\d'", 'x = f"{y["k"]}"'])
def test_any_version_of_python_is_read(line):
    assert edit(TOTAL, line + "\n") == [("test-removed", "test_total")]
