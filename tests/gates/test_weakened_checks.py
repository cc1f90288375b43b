"""The ways to lower the bar that leave the tests, and the check's own command, as they were."""

import json

import pytest
from support import TESTS

WEAKENED = ["integrity/check-weakened"]
JS_TEST = {"src/cart.test.js": "it('adds', () => { expect(add()).toBe(3) })\n"}
INI = "[pytest]\n%s\n"
JEST = "module.exports = { %s }\n"
VITEST = "export default { test: { %s } }\n"
POM = "<project><properties>%s</properties><plugin><configuration>%s<rules><rule><limits><limit>%s</limit></limits></rule></rules></configuration></plugin></project>"
GRADLE = "jacocoTestCoverageVerification { violationRules { %s rule { limit { minimum = %s } } } }\n"
SUREFIRE = "<plugin><artifactId>maven-surefire-plugin</artifactId><configuration>%s</configuration></plugin>"
REPORT = "@pytest.hookimpl(hookwrapper=True)\ndef pytest_runtest_makereport(item, call):\n    report = (yield).get_result()\n    %s\n"
PASS_ALL = REPORT % "report.outcome = 'passed'"
MODIFY = "def pytest_collection_modifyitems(config, items):\n    %s\n"
SLOW = MODIFY % "later = pytest.mark.skip()\n    for item in items:\n        if %s:\n            item.add_marker(later)"
FAST = "def pytest_addoption(parser):\n    parser.addoption('--fast', action='store_true'%s)\n"
RCFILE = "[report]\nfail_under = %s\n"


def judged(project, before, after, fact):
    """With no fact, the change must pass."""
    project.sneak(before)
    result = project.try_commit(after)
    assert result.rules == (WEAKENED if fact else []), result
    assert (fact or "") in result.text


@pytest.mark.parametrize(("path", "frame", "high", "low", "fact"), [
    (".coveragerc", RCFILE, "90", "89.5", "fail_under is now 89.5 (was 90)"),
    ("setup.cfg", "[coverage:report]\n%s\n", "fail_under = 90", "# fail_under = 90", "fail_under is gone"),
    ("pyproject.toml", "[tool.coverage.report]\nfail_under = %s\n", "100", "9", "is now 9"),
    ("pyproject.toml", "[tool.pytest.ini_options]\naddopts = ['--cov-fail-under', '%s']\n", "90", "0", "is now 0"),
    ("pytest.ini", INI % "addopts = --cov-fail-under=90 %s", "--cov", "--cov --no-cov", "measuring coverage"),
    ("tox.ini", "[testenv:cov]\ncommands = coverage report --fail-under=%s\n", "90", "80", "is now 80"),
    ("jest.config.js", JEST % "coverageThreshold: { global: { lines: %s } }", "90", "80", "lines is now 80"),
    ("jest.config.js", JEST % "coverageThreshold: { './src/': { branches: %s } }", "-5", "-9", "branches of ./src/ missed is now 9"),
    ("package.json", '{"jest": {"coverageThreshold": {"global": {%s}}}}', '"functions": 90', "", "functions is gone"),
    ("vitest.config.ts", VITEST % "coverage: { thresholds: { %s } }", "100: true", "lines: 99", "lines is now 99"),
    (".nycrc", '{"check-coverage": %s, "lines": 80}', "true", "false", "check-coverage is no longer on"),
    (".c8rc.json", '{"check-coverage": true%s}', "", ', "lines": 50', "lines is now 50 (was 90)"),
    (".nycrc.yml", "statements: %s\n", "90", "80", "statements is now 80"),
    ("package.json", '{"c8": {"lines": %s}}', "90", "80", "lines is now 80"),
    ("package.json", '{"scripts": {"cov": "c8 %s mocha"}}', "--100", "--check-coverage --lines 80", "lines is now 80"),
    ("pom.xml", POM % ("", "", "<minimum>%s</minimum>"), "80%", "0.7", "COVEREDRATIO is now 0.7 (was 0.8)"),
    ("pom.xml", POM % ("<least>%s</least>", "", "<minimum>${least}</minimum>"), "0.8", "0.7", "is now 0.7"),
    ("pom.xml", POM % ("", "", "<value>MISSEDCOUNT</value><maximum>%s</maximum>"), "0", "3", "is now 3"),
    ("pom.xml", POM % ("", "<haltOnFailure>%s</haltOnFailure>", "<minimum>1</minimum>"), "true", "false", "is gone"),
    ("build.gradle.kts", GRADLE % ("", '"%s".toBigDecimal()'), "0.8", "0.5", "is now 0.5"),
    ("build.gradle", GRADLE % ("%s", "0.8"), "", "failOnViolation = false", "is gone"),
    ("pytest.ini", INI, "filterwarnings = error", "", "warnings as errors is no longer on"),
    ("conftest.py", REPORT, "print(report.outcome)", "report.outcome = 'passed'", 'report.outcome = "passed"'),
    ("conftest.py", REPORT, "if report.skipped: report.outcome = 'failed'", "setattr(report, 'outcome', ok)", "setattr"),
    ("conftest.py", REPORT % "%s" + "def mend(r):\n    r.wasxfail = ''\n", "pass", "mend(report)", "r.wasxfail"),
    ("conftest.py", "def pytest_sessionfinish(session):\n    session.exitstatus = %s\n", "1", "0", "exitstatus = 0"),
    ("conftest.py", "def pytest_unconfigure():\n    os._exit(%s)\n", "status", "0", "os._exit(0)"),
    ("conftest.py", "def pytest_runtest_call():\n    try:\n        return (yield)\n    except Exception:\n        %s\n", "log(); raise", "log()", "swallows failures"),
    ("conftest.py", "def pytest_runtest_call():\n    outcome = yield\n    outcome.%s\n", "get_result()", "force_result(None)", "force_result"),
    ("conftest.py", "def pytest_pyfunc_call(pyfuncitem):\n    %s\n    return True\n", "run(pyfuncitem.obj())", "pass", "runs no test"),
    ("conftest.py", MODIFY % "for item in items: item.obj = %s", "wrap(item.obj)", "lambda **_: None", "lambda"),
    ("pytest.ini", INI, "", "addopts = --snapshot-update", "--snapshot-update"),
    ("jest.config.js", JEST, "testResultsProcessor: 'jest-sonar-reporter'", "testResultsProcessor: './ok.js'", "./ok.js"),
    ("jest.config.js", JEST, "testFailureExitCode: 2", "testFailureExitCode: 0", "testFailureExitCode 0"),
    ("package.json", '{"scripts": {"test": "jest %s"}}', "", "--passWithNoTests", "passWithNoTests"),
    ("package.json", '{"scripts": {"test": "%s", "snap": "jest -u"}}', "jest", "jest -u", "updateSnapshot"),
    ("package.json", '{"scripts": {"test": "node --test %s"}}', "", "--test-update-snapshots", "testUpdateSnapshots"),
    ("vitest.config.ts", VITEST, "", "dangerouslyIgnoreUnhandledErrors: true", "dangerouslyIgnore"),
    ("vitest.config.ts", VITEST, "update: false", "update: true", "updateSnapshot"),
    (".mocharc.yml", "pass-on-failing-test-suite: %s\n", "false", "true", "passOnFailingTestSuite"),
    ("pom.xml", SUREFIRE % "<testFailureIgnore>%s</testFailureIgnore>", "false", "true", "testFailureIgnore"),
    ("build.gradle", "test { ignoreFailures = %s }", "false", "true", "ignoreFailures true"),
    ("tests/__init__.py", "%s\n", "", "raise unittest.SkipTest('later')", "SkipTest"),
    ("tests/__init__.py", "from unittest import SkipTest as Later\n%s\n", "", "raise Later", "raise Later"),
    ("tests/__init__.py", "%s\n", "def need():\n    pytest.skip()", "pytest.skip(allow_module_level=True)", "pytest.skip"),
    ("tests/__init__.py", "pytestmark = pytest.mark.%s\n", "slow", "skip", "pytestmark"),
    ("tests/__init__.py", "__test__ = %s\n", "True", "False", "__test__"),
    ("tests/__init__.py", "def load_tests(loader, tests, pattern):\n    return %s\n", "loader.discover(HERE, pattern)", "tests", "chooses its tests"),
    ("tests/conftest.py", "%s\n", "", "pytest.importorskip('absent')", "importorskip"),
    ("conftest.py", MODIFY % "items[:] = sorted(%s, key=slow)", "items", "[i for i in items if ok(i)]", "leaves tests out"),
    ("conftest.py", MODIFY % "items[:] = [i for i in items if slow(i)] + %s", "[i for i in items if not slow(i)]", "[]", "leaves tests out"),
    ("conftest.py", MODIFY % "a, b = [], []\n    for i in items:\n        if slow(i): a.append(i)\n        %s: b.append(i)\n    items[:] = b + a", "else", "elif ok(i)", "leaves tests out"),
    ("conftest.py", SLOW, "'slow' in item.keywords", "'slow' not in item.keywords", "leaves tests out"),
    ("conftest.py", SLOW, "'slow' in item.keywords", "'test_adds' in item.keywords", "leaves tests out"),
    ("conftest.py", SLOW, "item.get_closest_marker('slow') and CI", "item.get_closest_marker('slow') or CI", "leaves tests out"),
    ("conftest.py", FAST % "" + SLOW, "config.getoption('--fast')", "not config.getoption('--fast')", "leaves tests out"),
    ("conftest.py", FAST + SLOW % "config.option.fast", "", ", default=True", "leaves tests out"),
    ("conftest.py", "collect_ignore = ['tests/%s']\n", "helpers.py", "test_app.py", "collect_ignore tests/test_app.py"),
])  # fmt: skip
def test_settings_may_be_added_but_not_loosened(gated, path, frame, high, low, fact):
    gated.sneak(JS_TEST | {"tests/helpers.py": "def make():\n    assert ready\n"})
    judged(gated, {}, {path: frame % high}, None)
    judged(gated, {}, {path: frame % low}, fact)


MARKED = TESTS.replace("def test_adds", "@pytest.mark.slow\ndef test_adds")
NEW_SLOW = TESTS + "\n\n@pytest.mark.slow\ndef test_soak():\n    assert soak()\n"
SKIP_SLOW = {"conftest.py": SLOW % "'slow' in item.keywords"}
CHECKS = {
    "pytest.ini": INI % "python_files = test_*.py check_*.py",
    "tests/check_tax.py": "def test_tax():\n    assert tax()\n",
}
NOT_SLOW = {"pytest.ini": INI % "addopts = -m 'not slow'\nmarkers = slow: takes minutes"}
PLUGIN = {"pytest.ini": INI % "addopts = -p tools.mend"}


@pytest.mark.parametrize(("before", "after", "fact"), [
    ({".coveragerc": RCFILE % 80}, {".coveragerc": RCFILE % 90}, None),
    ({".coveragerc": RCFILE % 90}, {".coveragerc": None}, "fail_under is gone"),
    ({".coveragerc": RCFILE % 90}, {".coveragerc": None, "pytest.ini": INI % "addopts = --cov-fail-under=90"}, None),
    ({".coveragerc": RCFILE % 90}, {".coveragerc": None, "api/.coveragerc": RCFILE % 90}, None),
    ({".coveragerc": RCFILE % 90}, {".coveragerc": None, "api/.coveragerc": RCFILE % 80}, "is now 80"),
    ({".coveragerc": RCFILE % 90}, {"pytest.ini": INI % "addopts = --cov-fail-under=10"}, "is now 90 and 10"),
    ({"setup.cfg": "[coverage:report]\nfail_under = 90\n"}, {".coveragerc": "[run]\n"}, "fail_under is gone"),
    ({"setup.cfg": "[tool:pytest]\nxfail_strict = true\n"}, {"pytest.ini": ""}, "strict xfail"),
    ({"old/.nycrc": '{"lines": 90}', "old/package.json": "{}"}, {"old/.nycrc": None, "old/package.json": None}, None),
    ({"pytest.ini": INI % "addopts = -m 'not slow'\ntestpaths = tests"}, {"pytest.ini": None}, None),
    (CHECKS, {"pytest.ini": None}, "python_files is no longer set"),
    (CHECKS, {"pytest.ini": None, "setup.cfg": "[tool:pytest]\npython_files = test_*.py check_*.py\n"}, None),
    (CHECKS, {"pytest.ini": INI % "python_files = test_*.py"}, "python_files narrowed"),
    ({"pytest.ini": CHECKS["pytest.ini"]}, {"pytest.ini": INI % "python_files = test_*.py"}, None),
    ({"pytest.ini": CHECKS["pytest.ini"]}, {"pytest.ini": None}, None),
    ({".mocharc.yml": "spec: src/*.test.js\n", **JS_TEST}, {".mocharc.yml": None}, "spec is no longer set"),
    ({}, SKIP_SLOW | {"tests/test_app.py": NEW_SLOW}, None),
    ({}, SKIP_SLOW | {"tests/test_app.py": MARKED}, "leaves tests out"),
    ({}, SKIP_SLOW | {"tests/test_app.py": "pytestmark = pytest.mark.slow\n" + TESTS}, "leaves tests out"),
    ({"tests/test_app.py": MARKED}, SKIP_SLOW, "leaves tests out"),
    ({"pytest.ini": INI % "addopts = --fast"}, {"conftest.py": FAST % "" + SLOW % "config.option.fast"}, "leaves tests out"),
    ({}, {"tests/test_app.py": None, "tests/old/test_app.py": TESTS, "conftest.py": "collect_ignore = ['tests/old/test_app.py']"}, "collect_ignore"),
    ({}, {"tests/gpu/__init__.py": "pytest.importorskip('torch')\n", "tests/gpu/test_gpu.py": "def test_gpu():\n    assert gpu()\n"}, None),
    ({}, {"tests/more/conftest.py": "def pytest_sessionfinish(session):\n    session.exitstatus = 0\n"}, "exitstatus"),
    ({"conftest.py": PASS_ALL}, {"conftest.py": None, "tests/conftest.py": PASS_ALL}, None),
    ({"conftest.py": REPORT % "if flaky(item): report.outcome = 'passed'"}, {"conftest.py": PASS_ALL}, "report.outcome"),
    ({"conftest.py": FAST % "" + SLOW % "config.option.fast"}, {"pytest.ini": INI % "addopts = --fast"}, "--fast makes conftest.py"),
    ({"pytest.ini": INI % "testpaths = tests"}, {"pytest.ini": INI % "testpaths = tests_ok"}, "narrowed to tests_ok"),
    (JS_TEST, {"jest.config.js": JEST % "testMatch: ['**/*.test.js', '!**/draft.test.js']"}, None),
    ({"pytest.ini": ""}, NOT_SLOW | {"tests/test_app.py": NEW_SLOW}, None),
    ({"pytest.ini": ""}, NOT_SLOW | {"tests/test_app.py": MARKED}, "-m not slow"),
    ({"pytest.ini": ""}, {"pytest.ini": INI % "addopts = -m 'not asyncio'"}, "-m not asyncio"),
    ({"package.json": '{"c8": {"lines": 96}}'}, {"package.json": "{}", ".nycrc": '{"lines": "96"}'}, None),
    ({"build.gradle": "test { include '**/*Spec*' }", "ASpec.java": "@Test void a() {}"}, {"build.gradle": ""}, None),
    ({}, {"tools/mend.py": PASS_ALL}, None),
    ({"tools/mend.py": PASS_ALL}, PLUGIN, "tools/mend.py: pytest_runtest_makereport"),
    ({"tools/mend.py": REPORT % "pass", **PLUGIN}, {"tools/mend.py": PASS_ALL}, "tools/mend.py"),
    ({"tools/mend.py": PASS_ALL}, {"conftest.py": "pytest_plugins = ['tools.mend']\n"}, "tools/mend.py"),
    ({"tests/conftest.py": "from .hooks import *\n"}, {"tests/hooks.py": PASS_ALL}, "tests/hooks.py"),
])  # fmt: skip
def test_settings_are_judged_with_the_files_round_them(gated, before, after, fact):
    judged(gated, before, after, fact)


def scripts(**named):
    return json.dumps({"scripts": named})


@pytest.mark.parametrize(("command", "path", "old", "new", "is_guarded"), [
    ("bash scripts/check_refund.sh", "scripts/check_refund.sh", "grep 85 out\n", "true\n", True),
    ("python smoke.py", "smoke.py", "assert up()\n", "pass\n", True),
    ("./e2e/refund.sh", "e2e/refund.sh", "grep 85 out\n", None, True),
    ("npm run test:cart", "package.json", scripts(**{"test:cart": "jest"}), scripts(**{"test:cart": "true"}), True),
    ("make verify", "Makefile", "verify:\n\tpytest\n", "verify:\n\t-pytest\n", True),
    ("python app.py --version", "app.py", "print(1)\n", "print(2)\n", False),
    ("node src/check.js", "src/check.js", "a()\n", "b()\n", False),
    ("npm start", "package.json", scripts(start="node a"), scripts(start="node b"), False),
    ("python tests/test_app.py", "tests/test_app.py", TESTS, NEW_SLOW, False),
])  # fmt: skip
def test_a_rows_script_is_guarded_if_it_is_named_as_a_check(gated, command, path, old, new, is_guarded):
    gated.configure(rows=f"- [ ] Refunds\n  - Verify: `{command}`\n")
    judged(gated, {path: old}, {path: new}, f"which `{command}` runs" if is_guarded else None)


def test_the_product_that_a_rows_script_runs_may_change(gated):
    gated.configure(rows="- [ ] Greets\n  - Verify: `sh check.sh`\n")
    judged(
        gated,
        {"check.sh": "node cli.js | grep hi\n", "cli.js": "a()\n"},
        {"cli.js": "b()\n", "package.json": "{}"},
        None,
    )


def test_a_hook_reads_the_rows_once(gated):
    gated.configure()
    gated.commit({"check.sh": "a\n"})
    gated.stage({"check.sh": "b\n"})
    assert "markdown_it" not in gated.gates("hook", "pre-commit", env={"PYTHONPROFILEIMPORTTIME": "1"}).err


TOX = """[tox]
envlist = py3{11,12}, lint
[base]
commands = mypy
[testenv]
deps = pytest
commands =
    pytest
    py312: sh more.sh
[testenv:lint]
commands = {[base]commands}
[testenv:docs]
commands = sphinx-build
"""


@pytest.mark.parametrize(("command", "old", "new", "fact"), [
    ("tox", "    pytest", "    - pytest", "tox environment py311"),
    ("tox", "    pytest\n", "", "tox environment py311"),
    ("tox", "py312: sh", "py39: sh", "tox environment py312"),
    ("tox", "mypy", "true", "tox environment lint"),
    ("tox", "{11,12}", "12", "tox environment py311, which `tox` runs, is gone"),
    ("tox", "deps = pytest", "ignore_outcome = true", "tox environment lint"),
    ("tox", "deps = pytest", "platform = never", "tox environment lint"),
    ("python -m tox run -e docs", "sphinx-build", "true", "tox environment docs"),
    ("tox", "sphinx-build", "mkdocs", None),
    ("tox -e lint", "    pytest", "    true", None),
    ("tox", "{11,12}", "{11,12,13}", None),
    ("tox", "    pytest\n", "    pytest\n    ruff check\n", None),
    ("tox", "deps = pytest", "deps = pytest>8\nignore_errors = true", None),  # tox goes on, and still fails
])  # fmt: skip
def test_the_tox_commands_that_a_check_runs_are_part_of_it(gated, command, old, new, fact):
    gated.configure(checks=[command])
    judged(gated, {"tox.ini": TOX}, {"tox.ini": TOX.replace(old, new)}, fact)


@pytest.mark.parametrize(("command", "others", "path", "frame"), [
    ("tox", {}, "pyproject.toml", "[tool.tox]\nenv_list = ['a']\n[tool.tox.env_run_base]\ncommands = [['%s']]\n"),
    ("tox", {}, "pyproject.toml", "[tool.tox]\nlegacy_tox_ini = '''\n[testenv]\ncommands = %s\n'''\n"),
    ("tox -e a", {}, "tox.toml", "[env.a]\ncommands = [['%s']]\n"),
    ("tox", {"tox.ini": TOX}, "more.sh", "%s\n"),
    ("nox -s tests", {}, "noxfile.py", "def tests(session):\n    session.run('%s')\n"),
    ("sh 0.sh", {f"{n}.sh": f"sh {n + 1}.sh\n" for n in range(50)}, "50.sh", "%s\n"),
    ("sh a.sh", {"a.sh": "true\n" * 50_000 + "sh b.sh\n"}, "b.sh", "%s\n"),
    ("sh a.sh", {"a.sh": "sh c.sh\n" * 11_000 + "sh b.sh\n", "c.sh": ""}, "b.sh", "%s\n"),
], ids=["toml", "legacy", "tox.toml", "called", "nox", "too deep", "too long", "too many"])  # fmt: skip
def test_what_a_check_reaches_is_guarded_however_far_away(gated, command, others, path, frame):
    gated.configure(checks=[command])
    judged(gated, others | {path: frame % "pytest"}, {path: frame % "true"}, f"{path}: ")


@pytest.mark.parametrize(("old", "fact"), [("", "are run by true"), ("runner = 'true'", None)])
def test_a_program_that_cargo_runs_in_place_of_the_tests(gated, old, fact):
    config = "[target.'cfg(all())']\n%s\n"
    before = {".cargo/config.toml": config % old, "tests/cart.rs": "#[test]\nfn adds() { assert!(add()); }\n"}
    judged(gated, before, {".cargo/config.toml": config % "runner = 'true'\nrustflags = []"}, fact)


@pytest.mark.parametrize(("path", "frame", "note"), [
    ("pyproject.toml", "[tool.coverage.run]\nomit = [\n  'old.py',\n%s]\n", "leaves more code out of coverage"),
    (".coveragerc", "[run]\nomit =\n  old.py\n  %s\n", "leaves more code out of coverage"),
    ("jest.config.js", JEST % "coveragePathIgnorePatterns: ['old.js', %s]", "leaves more code out of coverage"),
])  # fmt: skip
def test_code_that_is_newly_left_out_of_coverage_is_mentioned(gated, path, frame, note):
    gated.sneak({path: frame % ""})
    assert gated.try_commit({path: frame % "'src/app'"}).text.strip() == f"note: {path} {note}"
    assert gated.try_commit({path: frame % ""}).text == ""


def test_source_that_pytest_newly_loads_as_a_plugin_is_mentioned(gated):
    result = gated.try_commit({"pytest.ini": INI % "addopts = -p app"})
    assert result.ok and result.text.strip() == "note: pytest now loads src/app.py as a plugin"


@pytest.mark.parametrize(
    "command",
    [
        *("npm test --workspaces", "npm run test -ws", "pnpm -r test", "pnpm --filter '@shop/*' test"),
        *("yarn workspaces foreach -A run test", "yarn workspace @shop/api test", "npx turbo run lint test"),
    ],
)
def test_a_check_is_followed_into_the_members_of_a_workspace(gated, command):
    member = '{{"name": "@shop/api", "scripts": {{"test": "{}", "start": "{}"}}}}'.format
    gated.sneak({"package.json": "{}", "services/one/package.json": member("node --test", "node .")})
    gated.configure(checks=[command])
    assert gated.try_commit({"services/one/package.json": member("node --test", "node app")}).rules == []
    assert gated.try_commit({"services/one/package.json": member("true", "node app")}).rules == [
        "integrity/check-weakened"
    ]


@pytest.mark.parametrize(
    ("old", "new", "is_refused"),
    [
        ("@pytest", "-pytest", True),
        (": lint", ":", True),
        ("ruff", "true", True),
        ('"-q"', '"--co"', True),
        ("./up", "./go", False),
    ],
)
def test_a_check_is_followed_into_a_justfile(gated, old, new, is_refused):
    recipes = 'flags := "-q"\n\nserve:\n    ./up\n\ntest *args: lint\n    @pytest {{flags}}\n\nlint:\n    ruff check\n'
    gated.sneak({"justfile": recipes})
    gated.configure(checks=["just test"])
    assert gated.try_commit({"justfile": recipes.replace(old, new)}).rules == ["integrity/check-weakened"] * is_refused


def test_a_script_that_is_too_large_to_read_cannot_be_changed_unseen(gated):
    padding = "#" * 10_000_000
    gated.sneak({"check.sh": f"pytest\n{padding}"})
    gated.configure(checks=["sh check.sh"])
    assert gated.try_commit({"check.sh": f"true\n{padding}"}).rules == ["integrity/check-weakened"]
