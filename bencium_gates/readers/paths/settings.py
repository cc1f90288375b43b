"""Which files tell a test runner what to run."""

# Each module under readers/settings/, and the files that it reads. A last dot stands for any extension.
_FILES_BY_RUNNER = {
    "pytest": ("pytest.ini", ".pytest.ini", "setup.cfg", "tox.ini", "pyproject.toml", "pytest.toml", ".pytest.toml"),
    "conftest": ("conftest.py",),
    "coverage": (".coveragerc", ".coveragerc.toml"),
    "nyc": (".nycrc", ".nycrc.", "nyc.config.", ".c8rc", ".c8rc."),
    "npm": ("package.json",),
    "jest": ("jest.config.",),
    "vitest": ("vitest.config.", "vitest.workspace.", "vite.config."),
    "mocha": (".mocharc.", "mocha.opts"),
    "gradle": ("build.gradle", "build.gradle.kts"),
    "maven": ("pom.xml", "maven.config"),
    "cargo": ("Cargo.toml",),
}
_RUNNERS = {name: runner for runner, names in _FILES_BY_RUNNER.items() for name in names}
SETTINGS_READERS = [*_FILES_BY_RUNNER, "package"]
_STEMS = tuple(name for name in _RUNNERS if name.endswith("."))


def runner_configured_by(path: str) -> str | None:
    if f"/{path}".endswith(("/.cargo/config.toml", "/.cargo/config")):
        return "cargo"
    name = path.rpartition("/")[2]
    if name.startswith(_STEMS):
        name = next(stem for stem in _STEMS if name.startswith(stem))
    return _RUNNERS.get(name)


def settings_reader(path: str) -> str | None:
    """A Python package is no runner's settings, but it can skip the tests in it."""
    return "package" if path.endswith("/__init__.py") else runner_configured_by(path)


def is_test_settings(path: str) -> bool:
    return runner_configured_by(path) is not None
