import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.readers.paths import may_be_executed
from bencium_gates.readers.scripts.follow import executed

SCRIPTS = {
    "pretest": "yarn lint",
    "test": "cross-env CI=1 jest",
    "lint": "eslint .",
    "all": "run-s check:*",
    "check:a": "node tools/a.js",
    "again": "npm run again",
    "build": "tsc",
}
TREE = {
    "package.json": json.dumps({"version": "1.0.0", "scripts": SCRIPTS}),
    "packages/web/package.json": '{"scripts": {"test": "vitest"}}',
    "Makefile": (
        "RUN = $(PY) tools/check.py\nPY ?= python\nDOCS = sphinx\ninclude lint.mk\n.DEFAULT_GOAL := test\n"
        "docs:\n\t$(DOCS)\n"
        "test: lint  ## run the tests\n\t@$(RUN) \\\n\t  --strict\n"
        "sub:\n\t$(MAKE) -C ci quick\n"
        "try-%:\n\ttox -e $*\n"
    ),
    "lint.mk": "lint:\n\truff check\n",
    "ci/Makefile": "quick: ; ./inner.sh\n",
    "ci/check.sh": '#!/bin/sh\n# ./tools/a.js\n"$(dirname "$0")/inner.sh"\n',
    "ci/inner.sh": "pytest\n",
    "tools/check.py": "check()\n",
    "tools/a.js": "",
    "tests/test_a.py": "",
    "x.test.js": "",
    "src/app.py": "",
}


def run(command, **edits):
    tree = {path: text.replace(edits.get("old", ""), edits.get("new", "")).encode() for path, text in TREE.items()}
    return executed(command, tree.get)


NPM_TEST = "package.json#pretest package.json#test package.json#lint"
MAKE_TEST = "Makefile#test lint.mk#lint tools/check.py"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("./ci/inner.sh > log 2>&1", "ci/inner.sh"),
        ("bash -euo pipefail ci/check.sh", "ci/check.sh ci/inner.sh"),
        ("sh -c 'cd ci && ./inner.sh'", "ci/inner.sh"),
        ("(cd ci; true) && python3.12 -W error tools/check.py", "tools/check.py"),
        ("A='b c' timeout 60 uv run --with x python tools/check.py", "tools/check.py"),
        ("uv run --directory tools check.py", "tools/check.py"),
        ("python -m tools.check", "tools/check.py"),
        *[
            (command, NPM_TEST)
            for command in ("npm test", "npm t -- -w x", "yarn test", "pnpm run test", "bun run test")
        ],
        ("npm run all", "package.json#all package.json#check:a tools/a.js"),
        ("npx concurrently npm:lint 'npm run build'", "package.json#lint package.json#build"),
        ("npm run again", "package.json#again"),
        ("cd tools && node --run lint", "package.json#lint"),
        *[
            (command, "packages/web/package.json#test")
            for command in ("cd packages/web && npm test", "npm test --prefix=packages/web", "pnpm -F @a/web test")
        ],
        *[(command, MAKE_TEST) for command in ("make", "make -j 4 test V=1")],
        ("make sub", "Makefile#sub ci/Makefile#quick ci/inner.sh"),
        ("make try-py", "Makefile#try-py"),
        *[(command, "") for command in ("pytest tests/test_a.py", "python -m pytest tests/test_a.py", "bun test")],
        *[(command, "") for command in ("node --test x.test.js", "ruff check src/app.py", "echo ./ci/inner.sh")],
        *[(command, "") for command in ("../ci/inner.sh", "/ci/inner.sh", "npm run missing", "'", "")],
    ],
)
def test_what_a_command_executes(command, expected):
    assert {f"{path}#{label}".rstrip("#") for path, label in run(command)} == set(expected.split())


@pytest.mark.parametrize(
    ("command", "old", "new"),
    [
        ("npm test", "tsc", "tsc -b"),
        ("npm test", "1.0.0", "2.0.0"),
        ("npm test", '"1.0.0",', '"1.0.0"'),
        ("make test", "sphinx", "mkdocs"),
        ("make test", "run the tests", "test it"),
        ("make test", "docs:", "clean:\n\trm x\ndocs:"),
        ("make test && ci/check.sh", "\n", "\r\n"),
    ],
)
def test_an_unrelated_edit_leaves_the_result_equal(command, old, new):
    assert run(command, old=old, new=new) == run(command)


@pytest.mark.parametrize(
    ("command", "old", "new"),
    [
        ("npm test", "eslint .", "true"),
        ("ci/check.sh", "pytest", "pytest || true"),
        ("make test", "--strict", ""),
        ("make test", "test: lint", "test:"),
        ("make test", "?= python", "?= true"),
        ("make test", "docs:", ".IGNORE:\ndocs:"),
        ("make test", "docs:", "SHELL = true\ndocs:"),
        ("make test", "\truff check", "ifdef NEVER\n\truff check\nendif"),
    ],
)
def test_a_weakening_changes_or_drops_an_entry(command, old, new):
    assert run(command).items() - run(command, old=old, new=new).items()


@pytest.mark.parametrize("command", ["pytest -q", "ruff check . && mypy", "go test ./...", "python tools/check.py"])
def test_hooks_can_skip_ordinary_source(command):
    assert not may_be_executed("src/app.py", command)


WORDS = [
    *TREE,
    *SCRIPTS,
    *[
        "npm",
        "make",
        "bash",
        "cd",
        "ci",
        "&&",
        ";",
        "(",
        ")",
        "-C",
        "-c",
        "-m",
        "-f",
        "--",
        "-",
        ".",
        "$X",
        '"',
        "'",
        "\\",
        "\x00",
        "é",
    ],
]
PREFIXES = ["", "A=1 ", "uv run ", "true && ", "(cd ci); ", "if "]
FINDERS = ["./ci/check.sh", "bash ci/inner.sh", "python tools/check.py", "npm test", "yarn all", "make sub"]


@settings(derandomize=True, deadline=None, max_examples=200, database=None)
@given(
    st.sampled_from(PREFIXES),
    st.sampled_from(FINDERS),
    st.lists(st.sampled_from(WORDS + FINDERS), max_size=7).map(" ".join),
    st.binary(max_size=20),
)
def test_any_command_on_any_tree_finds_only_tracked_files(prefix, finder, rest, noise):
    command = f"{prefix}{finder}; {rest}"
    tree = {path: text.encode() + noise for path, text in TREE.items()}
    found = executed(command, tree.get)
    assert found
    assert all(path in tree and may_be_executed(path, command) for path, _ in found)


@pytest.mark.parametrize(
    ("path", "is_script"), [("a_spec.rb", False), ("a_test.php", False), ("test.spec.js", False), ("test.js", True)]
)
def test_a_test_is_no_script_but_what_starts_tests_is(path, is_script):
    assert bool(executed(f"./{path}", {path: b""}.get)) == is_script


@pytest.mark.parametrize(
    "makefile",
    [
        "A = $(A)$(A)$(A)$(A)\ntest: $(A)\n\t$(A)\n",
        "test: a\n%: %a %b\n\tmake $*c\n",
        "include Makefile\ntest: test\n\tmake test\n",
        "test:\n\t" + "(" * 5000,
    ],
    ids=["variables", "patterns", "cycles", "brackets"],
)
def test_a_makefile_without_end_still_gives_an_answer(makefile):
    assert ("Makefile", "test") in executed("make test", {"Makefile": makefile.encode()}.get)
