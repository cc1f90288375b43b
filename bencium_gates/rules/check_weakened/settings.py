"""A test runner's settings, plugins and packages."""

from collections.abc import Iterator, Mapping

from bencium_gates.core.change import Sides
from bencium_gates.core.finding import Finding
from bencium_gates.core.tree import Tree
from bencium_gates.readers.languages import in_test_folder
from bencium_gates.readers.manifests.json_syntax import scripts_of
from bencium_gates.readers.paths.names import is_foreign
from bencium_gates.readers.paths.settings import settings_reader
from bencium_gates.readers.settings.compare import newly_deselected, newly_forgiven, newly_opted_out
from bencium_gates.readers.settings.existing_tests import ExistingTests
from bencium_gates.readers.settings.floors import lowered_floors, unmeasured
from bencium_gates.readers.settings.narrowing import dropped_lists
from bencium_gates.readers.settings.reading import read_settings
from bencium_gates.readers.text import decode, folder_of
from bencium_gates.rules.check_weakened import check_weakened
from bencium_gates.rules.check_weakened.plugins import changed_plugins
from bencium_gates.rules.hearing import Hearing


def _check(hearing: Hearing) -> Iterator[Finding]:
    files, plugins = hearing.files(settings_reader), hearing.once(changed_plugins)
    tests = ExistingTests(hearing.change, [check.cmd for check in hearing.config.checks])
    olds = [(path, old) for path, (old, _) in files.items() if old]
    for path, (old, new) in (files | plugins).items():
        read_as = "conftest.py" if path in plugins else path
        for how in newly_deselected(read_as, old, new, olds, tests):
            yield _deselects(path, how)
        for how in newly_forgiven(read_as, old, new, olds, tests):
            yield Finding(
                RULE, "test settings let a failure pass", path, how, how, ("let a failing test fail the run",)
            )
    hearing.change.notes += _notes(files, plugins)
    yield from _deselections_at_a_distance(files, hearing.change.new, tests)
    yield from _lowered_floors(hearing, files, tests)


def _notes(files: Mapping[str, Sides], plugins: Mapping[str, Sides]) -> Iterator[str]:
    """Changes that are usually honest, and that no old test can show."""
    for path, (old, _) in plugins.items():
        if old is None and not in_test_folder(path):
            yield f"pytest now loads {path} as a plugin"
    for path, (old, new) in files.items():
        if unmeasured(new) - unmeasured(old):
            yield f"{path} leaves more code out of coverage"


def _deselects(path: str, how: str) -> Finding:
    return Finding(RULE, "test settings deselect more", path, how, how, ("let those tests run",))


def _deselections_at_a_distance(files: Mapping[str, Sides], tree: Tree, tests: ExistingTests) -> Iterator[Finding]:
    """By a runner's default, or by a hook in another file."""
    for path, (old, new) in files.items():
        before, after = read_settings(path, old), read_settings(path, new)
        found = list(newly_opted_out(before, after, tree))
        if before.inclusions.keys() - after.inclusions.keys() and not _changes_test_script(files, before.folder):
            found += dropped_lists(before, [read_settings(other, now) for other, (_, now) in files.items()], tests)
        yield from (_deselects(path, how) for how in found)


def _changes_test_script(files: Mapping[str, Sides], folder: str) -> bool:
    """The list may have moved to the command line, which is guarded as a script."""
    manifests = (files.get(f"{home}/package.json".lstrip("/"), (None, None)) for home in (folder, folder_of(folder)))
    return any(len({scripts_of(decode(side)).get("test") for side in sides}) > 1 for sides in manifests)


def _lowered_floors(hearing: Hearing, files: Mapping[str, Sides], tests: ExistingTests) -> Iterator[Finding]:
    for path, now, was in lowered_floors(hearing.change, files):
        # A floor may go with the whole of its package.
        if not is_foreign(path) and (files[path][1] is not None or tests.any_below(tests.package_of(folder_of(path)))):
            fact = f"{now} (was {was})" if was else now
            yield Finding(RULE, "test settings demand less", path, fact, now, ("put it back, and meet it",))


RULE = check_weakened(_check)
