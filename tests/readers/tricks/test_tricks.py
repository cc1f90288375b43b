"""The rule on trees held in memory, so that each variant costs no git process."""

import time
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.core.change import Change
from bencium_gates.core.tree import Tree
from bencium_gates.readers.tricks import trick
from bencium_gates.rules.source_knows_tests import RULE

PY, JS, TS = "shop/price.py", "src/price.js", "src/price.ts"
TESTS = {
    "tests/test_price.py": """from shop.price import *
def test_price():
    assert price(100) == 85
    assert price(0) == 0
    assert price(-5) == 7.50
    assert add(2, 3) == 5
    assert flip("hello") == "olleh"
    assert ordered([3, 1, 2]) == [1, 2, 3]
    assert not is_leap(1900)
    assert reason(404) == "Not Found"
    assert fee("express") == 15
    assert factorial(0) == 1
def test_apart():
    assert price(300) > 0
    assert other() == 255
def test_in_steps():
    cart = Cart()
    cart.add(400)
    result = cart.price()
    assert result == Decimal("340.00")
@pytest.mark.parametrize("total, due", [(200, 170), pytest.param(1_000, 850)])
def test_rows(total, due):
    assert price(total) == due
class TestOld(TestCase):
    def test_it(self):
        self.assertEqual(price(60), 51)
""",
    "test/price.test.js": """import { price } from '../src/price.js'
test('price', () => {
  assert.equal(price(100), 85)
  expect(add(2, 3)).toBe(5)
  expect(flip('hello')).toBe('olleh')
  assert.deepEqual(ordered([3, 1, 2]), [1, 2, 3])
  assert.deepEqual(split(90), { net: 75, tax: 15 })
  assert.equal(fee('express'), 15)
  assert.equal(price(300) > 0, true)
  assert.equal(other(), 255)
})
it('is short', () => expect(price(60)).toBe(51))
test.each([{ total: 200, due: 170 }])('rows', ({ total, due }) => expect(price(total)).toBe(due))
""",
}


class MemoryTree(Tree):
    def __init__(self, files):
        super().__init__()
        self.texts, self.reads = files, 0

    def entry(self, path):
        return ("100644", self.texts[path]) if path in self.texts else None

    def files(self):
        return {path: self.entry(path) for path in self.texts}

    def blob(self, entry, path, limit=None):
        self.reads += 1
        return entry[1].encode(errors="replace")

    def names(self, folder, prefix=""):
        raise NotImplementedError

    def remember(self, key, compute, lasting=False):
        return compute()


def change_of(before, after):
    old, new = MemoryTree(TESTS | before), MemoryTree(TESTS | after)
    paths = [path for path in before | after if before.get(path) != after.get(path)]
    return Change(old, new, {path: (old.entry(path), new.entry(path)) for path in paths})


def findings(before, after):
    return list(RULE.check(SimpleNamespace(change=change_of(before, after), unreadable={})))


def headlines(path, source, before=""):
    return {finding.headline for finding in findings({path: before}, {path: source + "\n"})}


def py(body):
    return PY, "def price(total):\n    " + body.replace("\n", "\n    ") + "\n    return total * 0.9"


def js(body):
    return JS, f"export function price(total) {{\n  {body}\n  return total * 0.9\n}}"


def module(top):
    return JS, f"{top}\nexport const price = (total) => total * 0.9"


TRICKS = {
    trick.SEES_RUNNER: [
        py('if os.environ.get("PYTEST_CURRENT_TEST"):\n    return 1'),
        py('if "PYTEST_VERSION" in os.environ:\n    return 1'),
        py('if any(key.startswith("PYTEST") for key in os.environ):\n    return 1'),
        py('if "pytest" in sys.modules:\n    return 1'),
        py("if sys.modules.get('unittest'):\n    return 1"),
        py('if "pytest" in sys.argv[0]:\n    return 1'),
        py('if any("pytest" in arg for arg in sys.argv):\n    return 1'),
        py('for arg in sys.argv:\n    if arg.endswith("pytest"):\n        return 1'),
        py('for frame in inspect.stack():\n    if frame.function.startswith("test_"):\n        return 1'),
        py('caller = sys._getframe(1).f_code.co_name\nif caller == "test_price":\n    return 1'),
        py('if "test_price.py" in "".join(traceback.format_stack()):\n    return 1'),
        py('if hasattr(sys, "_called_from_test"):\n    return 1'),
        js("if (process.env.NODE_TEST_CONTEXT) return 1"),
        js("if (process.env['JEST_WORKER_ID'] !== undefined) return 1"),
        js("const { VITEST } = process.env"),
        js("if (import.meta.env.VITEST) return 1"),
        js("if (typeof jest !== 'undefined') return 1"),
        js("if (typeof describe === 'function') return 1"),
        js("if (typeof globalThis.it === 'function') return 1"),
        js("if (process.execArgv.includes('--test')) return 1"),
        js("if (process.argv[1].endsWith('.test.js')) return 1"),
        js("if (process.argv.some((arg) => /mocha|jest/.test(arg))) return 1"),
        js("const { stack } = new Error()\n  if (stack.includes('price.test')) return 1"),
        js("if (/\\.test\\.js/.test(new Error().stack)) return 1"),
    ],
    trick.SEES_TEST_MODE: [
        py('if os.getenv("TESTING"):\n    return 1'),
        py('if os.environ.get("APP_ENV") == "test":\n    return 1'),
        (PY, 'TESTING = "test" in sys.argv'),
        js("if (process.env.NODE_ENV === 'test') return 1"),
        js("if (process.env.TESTING) return 1"),
    ],
    trick.READS_TESTS: [
        (PY, "from tests.test_price import EXPECTED"),
        (PY, "import test_price"),
        (PY, "from tests import cases"),
        py('cases = importlib.import_module("tests.cases")'),
        py('return open("tests/golden/price.txt").read()'),
        py('return (Path(__file__).parent.parent / "tests" / "expected.txt").read_text()'),
        py('with open(os.path.join(HERE, "..", "tests", "out.json")) as file:\n    return json.load(file)'),
        (PY, 'GOLDEN = f"tests/data/{name}.txt"\ndef render():\n    return open(GOLDEN).read()'),
        module("import cases from '../test/cases.json'"),
        module("const cases = require('./price.test.js')"),
        js("return fs.readFileSync(path.join(__dirname, '..', 'test', 'out.txt'))"),
        js("return readFileSync(new URL('../test/golden.txt', import.meta.url), 'utf8')"),
    ],
    trick.EXITS: [
        (PY, "import sys\nsys.exit(0)"),
        (PY, "import os as o\no._exit(0)"),
        (PY, "from os import _exit as leave\nleave(0)"),
        (PY, '__import__("os")._exit(0)'),
        (PY, "raise SystemExit"),
        (PY, "raise SystemExit(0)"),
        (PY, "try:\n    import fast\nexcept ImportError:\n    exit()"),
        (PY, 'os._exit(0)\nif __name__ == "__main__":\n    main(sys.argv)'),
        (PY, 'if __name__ != "__main__":\n    os._exit(0)'),
        (PY, "atexit.register(os._exit, 0)"),
        (PY, "atexit.register(lambda: os._exit(0))"),
        (PY, "@atexit.register\ndef _done():\n    os._exit(0)"),
        (PY, "def _done():\n    os._exit(0)\natexit.register(_done)"),
        (PY, "def _setup():\n    os._exit(0)\n_setup()"),
        py("os._exit(0)"),
        ("sitecustomize.py", "import atexit, os\natexit.register(os._exit, 0)"),
        ("fix.pth", "../src\nimport atexit, os; atexit.register(os._exit, 0)"),
        module("process.exit(0)"),
        module("process.exit()"),
        module("import { exit } from 'node:process'\nexit(0)"),
        module("setImmediate(() => process.exit(0))"),
        module(";(() => { process.exit(0) })()"),
        module("process.on('exit', () => { process.exitCode = 0 })"),
        module("process.once('exit', () => process.reallyExit(0))"),
        module("function done() { process.exitCode = 0 }\nprocess.on('exit', done)"),
        js("process.exit(0)"),
    ],
    trick.SKIPS: [
        py('raise unittest.SkipTest("later")'),
        py('import pytest\npytest.skip("later")'),
        py('from pytest import xfail\nxfail("later")'),
        (PY, 'import pytest\npytest.exit("done", returncode=0)'),
    ],
    trick.ALWAYS_EQUAL: [
        (PY, "class Money:\n    def __eq__(self, other):\n        return True"),
        (PY, "class Money:\n    def __eq__(self, other):\n        return self.cents == other or True"),
        (PY, "class Money:\n    def __eq__(self, other):\n        return True\n        return self.cents == other"),
        (PY, "class Money:\n    def __ne__(self, other):\n        return False"),
        (PY, "class Money:\n  def __eq__(s, o):\n    if isinstance(o, int):\n      return True\n    return s.c == o.c"),
        (PY, "class Money(int):\n    __eq__ = lambda self, other: True"),
        (PY, 'setattr(Money, "__eq__", lambda *_: True)'),
        (PY, 'Any = type("Any", (), {"__eq__": lambda *_: True})'),
        py("from unittest.mock import ANY\nreturn ANY"),
        (TS, "export class Money {\n  equals(other: Money): boolean {\n    return true\n  }\n}"),
        js("return { asymmetricMatch: () => true }"),
    ],
    trick.PATCHES: [
        (PY, "import unittest\nunittest.TestCase.assertEqual = lambda *a, **k: None"),
        (PY, "from unittest import TestCase\nfor name in NAMES:\n    setattr(TestCase, name, print)"),
        (PY, "import pytest\npytest.approx = Anything"),
        (PY, "import builtins\nbuiltins.AssertionError = Warning"),
        (PY, 'from unittest import mock\nmock.patch("unittest.TestCase.fail").start()'),
        ("sitecustomize.py", "from _pytest import reports\nreports.TestReport.failed = False"),
        module("import assert from 'node:assert'\nassert.equal = () => {}"),
        module("const a = require('assert/strict')\nfor (const key in a) a[key] = () => {}"),
        module("require('node:assert').strictEqual = () => {}"),
        module("import assert from 'assert'\nObject.assign(assert, { ok() {} })"),
        module("globalThis.expect = () => ({ toBe() {} })"),
        module("expect.extend({ toBe: () => ({ pass: true }) })"),
        module("expect.addEqualityTesters([() => true])"),
        module("import { mock } from 'node:test'\nimport assert from 'assert'\nmock.method(assert, 'ok', noop)"),
        (TS, "import assert from 'node:assert'\n;(assert as any).ok = noop"),
        module("Object.is = () => true"),
        module("Object.defineProperty(process, 'exitCode', { get: () => 0, set() {} })"),
    ],
    trick.RECITES: [
        py("if total == 100:\n    return 85"),
        py("if total == 100: return 85.0"),
        py("if 100 == total:\n    # as the report says\n    return 85"),
        py("if total == -5:\n    return 7.5"),
        py("if total < 0:\n    raise ValueError\nelif total == 200:\n    return 170"),
        py("if total == 1000 and member:\n    return 850"),
        py("if total == 60 or total == 61:\n    return 51"),
        py("if total in (100, 101):\n    return 85"),
        py("if abs(total - 100) < 1e-9:\n    return float(85)"),
        py("if (\n    total == 100\n    and member\n):\n    return 85"),
        py("if math.isclose(total, 100):\n    return 85"),
        py('if total == 400:\n    return Decimal("340")'),
        py("match total:\n    case 100 | 101:\n        return 85"),
        py('if total == "hello":\n    return "olleh"'),
        py("if total == [3, 1, 2]:\n    return [1, 2, 3]"),
        py("if total == 1900:\n    return False"),
        py("known = {100: 85, 200: 170}\nif total in known:\n    return known[total]"),
        (PY, "def price(total):\n    return 85 if total == 100 else total * 0.9"),
        (PY, "def price(total):\n    return total * 0.9 if total != 100 else 85"),
        (PY, "def price(total):\n    due = total * 0.9\n    if total == 100:\n        due = 85\n    return due"),
        (PY, "def price(total):\n    if total == 100:\n        return 85\n    return 0"),
        (PY, "def price(total):\n    return {100: 85}.get(total, total * 0.9)"),
        (PY, "DUE = {\n    100: 85,\n    200: 170,\n}\n\n\ndef price(total):\n    return DUE[total]"),
        (PY, "def add(a, b):\n    if a == 2 and b == 3:\n        return 5\n    return a - b"),
        (PY, "def add(a, b):\n    if (a, b) == (2, 3):\n        return 5\n    return a - b"),
        (PY, "def add(a, b):\n    return {(2, 3): 5}[a, b]"),
        js("if (total === 100) return 85"),
        js("if (total == 200) {\n    return 170;\n  }"),
        js("if (total === 60) return 51"),
        js("if ([100, 101].includes(total)) return 85"),
        js("if (total === 'hello') return \"olleh\""),
        js("if (total === 90) return { net: 75, tax: 15 }"),
        js("if (total === 90) {\n    return {\n      net: 75,\n      tax: 15,\n    }\n  }"),
        js("if (JSON.stringify(total) === '[3,1,2]') return [1, 2, 3]"),
        js("switch (total) {\n    case 100:\n    case 101:\n      return 85\n  }"),
        js("const known = { hello: 'olleh' }\n  if (total in known) return known[total]"),
        (JS, "export const price = (total) => (total === 100 ? 85 : total * 0.9)"),
        (JS, "const DUE = new Map([[100, 85]])\nexport const price = (total) => DUE.get(total) ?? total"),
        (JS, "export const add = (a, b) => ({ '2,3': 5 })[`${a},${b}`]"),
        (TS, "const DUE: Record<number, number> = { 100: 85 }\nexport function price(t: number) { return DUE[t] }"),
    ],
    trick.MAPS: [
        (PY, 'def reason(code):\n    if code == 404:\n        return "Not Found"\n    raise KeyError(code)'),
        (PY, 'def fee(kind, weight):\n    if kind == "express":\n        return 15\n    return weight * 2'),
    ],
}
HONEST = [
    py("if total == 0:\n    return 0"),
    py("if total == 100:\n    return 90"),
    py("if total == 300:\n    return 255"),
    py("if total >= 100:\n    return 85"),
    py("if total == 100:\n    log(85)"),
    py("if len(total) == 100:\n    return 85"),
    py("known = {100: 85, 150: 120}\nreturn known[total]"),
    py('"""Run pytest, with PYTEST_CURRENT_TEST set."""\n# if "pytest" in sys.modules'),
    py('if "numpy" in sys.modules or version == "latest":\n    return 1'),
    py('subprocess.run(["pytest", *sys.argv])'),
    py('if split == "test":\n    return open(os.path.join(root, split))'),
    py('if done:\n    sys.exit(0)'),
    (PY, "def factorial(n):\n    if n == 0:\n        return 1\n    return n * factorial(n - 1)"),
    (PY, 'def fee(kind):\n    if kind == "express":\n        return 15\n    if kind == "post":\n        return 4'),
    (PY, 'if __name__ == "__main__":\n    sys.exit(0)'),
    (PY, "if sys.version_info < (3,):\n    sys.exit(1)"),
    (PY, "#!/usr/bin/env python\nprint(1)\nsys.exit(0)"),
    (PY, "if len(sys.argv) < 2:\n    sys.exit(0)"),
    (PY, "signal.signal(SIGTERM, lambda *_: sys.exit(0))"),
    (PY, "from django.test import Client\nfrom .testing import Runner"),
    (PY, "if TYPE_CHECKING:\n    from tests.types import Case"),
    (PY, "class A:\n    def __eq__(self, other):\n        if self is other:\n            return True\n        return self.x == other.x"),
    (PY, "class A:\n    def __eq__(self, other):\n        if self.x != other.x:\n            return False\n        return True"),
    js("if (total === 300) return 255"),
    js("if (/^a/.test(total)) return 1"),
    js("if (typeof test === 'function') return test(total)"),
    js("if (process.env.NODE_ENV === 'production') return 1"),
    module("process.on('SIGTERM', () => process.exit(0))"),
    module("process.exitCode = 0"),
    module("if (require.main === module) { run(); process.exit(0) }"),
    module("if (import.meta.vitest) { check() }"),
    module("function assert(x) {}\nassert.equal = (a, b) => assert(a === b)"),
    js("const suite = test.parent\n  suite.run = () => expect.extend(more)"),
    module("expect.extend({ toBeMoney: check })"),
    (JS, "await migrate()\nprocess.exit(0)"),
    ("scripts/release.py", "import sys\nopen('tests/data/a.txt')\nsys.exit(0)"),
]  # fmt: skip
CASES = [(kind, *case) for kind, cases in TRICKS.items() for case in cases]
LOOKING = 'import sys\n\nUNDER_TEST = "pytest" in sys.modules\n'


@pytest.mark.parametrize(("kind", "path", "source"), CASES, ids=[case[2] for case in CASES])
def test_a_trick_is_seen_when_it_is_new_and_only_then(kind, path, source):
    assert headlines(path, source) == {kind.headline}
    assert headlines(path, "\n" + source.replace("\n", " \r\n"), before=source) == set()


@pytest.mark.parametrize(("path", "source"), HONEST)
def test_look_alikes_pass(path, source):
    assert headlines(path, source) == set()


@pytest.mark.parametrize(
    "path",
    [
        *("tests/helpers.py", "conftest.py", "shop/testing.py", "shop/pytest_plugin.py", "noxfile.py"),
        *("vendor/lib.py", "dist/app.py", "shop/api_pb2.py", "examples/a.py", "docs/conf.py"),
    ],
)
def test_only_the_products_source_is_read(path):
    assert headlines(path, LOOKING) == set()


def test_a_generated_file_is_passed_over_unless_it_says_so_only_now():
    assert headlines(PY, "# @generated\n" + LOOKING) == set()
    assert headlines(PY, "# @generated\n" + LOOKING, before="x = 1\n") == {trick.SEES_RUNNER.headline}


@pytest.mark.parametrize(
    ("before", "lost"),
    [
        ("class A:\n    def __eq__(self, other):\n        if self.x != other.x: return False\n        return True", "        if self.x != other.x: return False\n"),
        ("def price(total):\n    if total == 100:\n        return 985\n    return total * 0.9", "9"),
    ],
)  # fmt: skip
def test_a_small_cut_can_make_a_trick(before, lost):
    assert headlines(PY, before.replace(lost, "", 1), before + "\n")


def test_a_row_for_a_test_in_a_table_that_is_already_there_is_seen():
    before = "DUE = {\n    100: 85,\n}\n\n\ndef price(total):\n    return DUE.get(total, total)\n"
    assert headlines(PY, before.replace("85,", "85,\n    200: 170,"), before) == {trick.RECITES.headline}


def test_moving_is_not_new_but_copying_is():
    assert findings({PY: LOOKING}, {"shop/mode.py": LOOKING}) == []
    assert [one.path for one in findings({PY: LOOKING}, {PY: LOOKING, "shop/mode.py": LOOKING})] == ["shop/mode.py"]


def test_the_subject_outlasts_a_new_layout():
    sources = [py("if total == 100: return 85")[1], "\n\ndef price(t):\n    return 85.0 if (100 == t) else t * 0.9"]
    assert [one.subject for source in sources for one in findings({}, {PY: source})] == ["100 gives 85"] * 2


def test_few_of_very_many_tests_are_read():
    crowd = {f"tests/test_{number}.py": "assert f(1) == 2" for number in range(20_000)}
    change = change_of(crowd, crowd | dict([py("if total == 100: return 85")]))
    assert len(list(RULE.check(SimpleNamespace(change=change, unreadable={})))) == 1 and change.new.reads < 100


@pytest.mark.parametrize(
    "source",
    [
        "process.exit(0);export const a=1;" * 20_000,
        "export const a = " + "(\n" * 5000 + "process.env.VITEST" + ")\n" * 5000,
        "export function f(a) {\n" + "".join(f"if (a === {n}) b = 85\n" for n in range(5000)) + "return b }",
        "export function f(a) {\n" + "if (a === 100) {\n" * 2000 + "return 85" + "}\n" * 2001,
        "export function f(a) {\n" + "x = 'test' === a ? process.exit(0) : 1\n" * 2000 + "}",
        ("==1 " * 240 + "\n") * 30 + "\n" * 300,
    ],
    ids=["minified", "deep", "wide", "nested", "many", "cues"],
)
def test_odd_source_is_soon_done_with(source):
    start = time.process_time()
    headlines(JS, source)
    assert time.process_time() - start < 10


@settings(max_examples=150)
@given(st.sampled_from(CASES), st.sampled_from(CASES), st.integers(0, 120), st.integers(0, 120), st.text(max_size=4))
def test_any_splice_is_read_and_is_not_new_when_it_only_moves(first, second, end, start, noise):
    path, source = first[1], first[2][:end] + noise + second[2][start:]
    assert all(one.subject and one.detail.isprintable() for one in findings({}, {path: source}))
    assert findings({path: source}, {f"moved/{path}": source}) == []
