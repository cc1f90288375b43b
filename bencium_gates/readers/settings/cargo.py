"""The targets of Cargo.toml that are not tested, and the program that Cargo's config has tests run through."""

from bencium_gates.readers.manifests import toml_syntax
from bencium_gates.readers.manifests.tables import table
from bencium_gates.readers.settings.selection import Selection

_FALSE = (False, "false")  # the second in a file that does not parse


def read(name: str, text: str, selection: Selection) -> None:
    if "false" not in text and "runner" not in text:
        return
    document, _ = toml_syntax.load_shared(text)
    for platform, settings in table(document, "target").items():
        if runner := table(settings).get("runner"):
            selection.leniencies.add(f"tests for {platform} are run by {runner}")
    if table(document, "package").get("autotests") in _FALSE:
        selection.filter("autotests = false")
    _read_target("lib", document.get("lib"), selection)
    for kind in ("bin", "test"):
        targets = document.get(kind)
        for target in targets if isinstance(targets, list) else [targets]:
            _read_target(f"{kind} {table(target).get('name', '')}".strip(), target, selection)


def _read_target(label: str, target: object, selection: Selection) -> None:
    for key in ("test", "doctest", "harness"):
        if table(target).get(key) in _FALSE:
            selection.filter(f"{label}: {key} = false")
