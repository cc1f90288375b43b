"""What tests look like in Python, JavaScript, TypeScript, Go, Rust and Java.

This module runs for every changed path in every hook, so it imports nothing.
"""

_LANGUAGES = {
    "py": "python",
    "go": "go",
    "rs": "rust",
    "java": "java",
    **dict.fromkeys(("js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"), "javascript"),
}
_SETTINGS = {
    **dict.fromkeys(("pytest.ini", ".pytest.ini", "setup.cfg", "tox.ini"), "pytest"),
    **dict.fromkeys(("pyproject.toml", "pytest.toml", ".pytest.toml", "conftest.py"), "pytest"),
    **dict.fromkeys(("package.json", "mocha.opts"), "node"),
    **dict.fromkeys(("build.gradle", "build.gradle.kts"), "gradle"),
    **dict.fromkeys(("pom.xml", "maven.config"), "maven"),
    "Cargo.toml": "cargo",
}
_NEVER_SEARCHED = ("build", "dist", "node_modules", "venv", "testdata")
_NODE_SETTINGS = ("jest.config.", "vitest.config.", "vitest.workspace.", "vite.config.", ".mocharc.")


def language_of(path: str) -> str | None:
    _, dot, extension = path.rpartition(".")
    return _LANGUAGES.get(extension) if dot else None


def in_test_folder(path: str) -> bool:
    folders = "/" + path
    return "/test/" in folders or "/tests/" in folders or "/__tests__/" in folders


def is_named_as_test(path: str) -> bool:
    """Whether the usual runner of the file's language collects it without being told to."""
    *folders, name = path.split("/")
    if any(folder.startswith(".") or folder in _NEVER_SEARCHED for folder in folders):
        return False
    return _has_test_name(path, name.rpartition(".")[0])


def _has_test_name(path: str, stem: str) -> bool:
    match language_of(path):
        case "python":
            return stem.startswith("test_") or stem.endswith("_test") or stem == "tests"
        case "javascript":
            endings = (".test", ".spec", "_test", "-spec", ".cy", ".test-d")
            return stem.endswith(endings) or stem == "test" or "/__tests__/" in "/" + path
        case "go":
            return stem.endswith("_test") and not stem.startswith(("_", "."))
        case "java":
            return stem.endswith(("Test", "Tests", "TestCase", "IT")) or (stem[:4] == "Test" and stem[4:5].isupper())
    return False


def is_test_file(path: str) -> bool:
    language = language_of(path)
    if language is None:
        return False
    if language == "java" and "/src/main/" in "/" + path:
        return False  # TestRunner.java there is the product
    name = path.rpartition("/")[2]
    return in_test_folder(path) or _has_test_name(path, name.rpartition(".")[0]) or name in ("conftest.py", "tests.rs")


def may_hold_tests(path: str) -> bool:
    return path.endswith(".rs") or is_test_file(path)


def runner_configured_by(path: str) -> str | None:
    name = path.rpartition("/")[2]
    return "node" if name.startswith(_NODE_SETTINGS) else _SETTINGS.get(name)


def is_test_settings(path: str) -> bool:
    return runner_configured_by(path) is not None
