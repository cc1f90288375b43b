"""Facts about an existing project, for `init`. What the files do not show is None or empty, never a guess."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from bencium_gates.readers.manifests.dependencies import names
from bencium_gates.readers.manifests.json_syntax import scripts_of
from bencium_gates.readers.manifests.reading import read_manifest
from bencium_gates.readers.paths import compiled_from, is_manifest
from bencium_gates.readers.paths.names import is_foreign, is_test_case
from bencium_gates.readers.project.stack import Setup
from bencium_gates.readers.project.suites import Suite, find_suites, is_aside
from bencium_gates.readers.project.tracked import TrackedFiles

_LANGUAGES = {
    suffix: language
    for language, suffixes in {
        "Python": "py pyi",
        "JavaScript": "js jsx mjs cjs",
        "TypeScript": "ts tsx mts cts",
        "Go": "go",
        "Rust": "rs",
        "Java": "java",
        "Kotlin": "kt",
        "Scala": "scala",
        "Ruby": "rb",
        "PHP": "php",
        "C#": "cs",
        "C": "c",
        "C++": "cc cpp cxx hpp",
        "Swift": "swift",
        "Dart": "dart",
        "Elixir": "ex exs",
        "Vue": "vue",
        "Svelte": "svelte",
        "Shell": "sh bash",
    }.items()
    for suffix in suffixes.split()
}
_ADR_FOLDER_NAMES = {"adr", "adrs", "decisions", "decision-records", "architecture-decisions"}
_DEPLOY_FILES = (
    *("deploy.sh", "scripts/deploy.sh", "fly.toml", "vercel.json", "netlify.toml", "serverless.yml", "firebase.json"),
    *("wrangler.toml", "wrangler.json", "wrangler.jsonc", "render.yaml", "Procfile", "config/deploy.yml"),
)
_MOST_FOLDERS = 15
_MOST_MANIFESTS = 20
_MOST_DEPENDENCIES = 50


@dataclass(frozen=True)
class Scan:
    name: str | None
    description: str | None
    languages: list[str]  # most files first
    layout: list[tuple[str, int]]  # top folders and their file counts, largest first
    dependencies: dict[str, list[str]]  # manifest -> names
    suites: list[Suite]
    setup: Setup  # what makes them runnable on a fresh CI machine; its lines run at the root
    unrun: list[str]  # test files that no suite runs
    deploy_sign: str | None  # a file that hints at a deploy, but not at what it ships, or with which credentials
    adr_dir: str | None
    acceptance_file: str | None
    files: TrackedFiles


def scan(paths: Sequence[str], read: Callable[[str], bytes | None]) -> Scan:
    own = [path for path in paths if not is_foreign(path)]
    project = TrackedFiles(own, read)
    contents = {path: project.data(path) for path in _manifests(project)[:_MOST_MANIFESTS]}
    ranked = [language for language, _ in _most_first(map(_language, own))]
    name, description = _identity(contents, ranked)
    suites, setup = find_suites(project, ranked)
    return Scan(
        name=name,
        description=description,
        languages=ranked,
        layout=_most_first(path.partition("/")[0] for path in own if "/" in path)[:_MOST_FOLDERS],
        dependencies=_dependencies(contents),
        suites=suites,
        setup=setup,
        unrun=[path for path in project.paths if _is_unrun(path, suites)],
        deploy_sign=_deploy_sign(project),
        adr_dir=_adr_dir(own),
        files=project,
        acceptance_file=_acceptance_file(own),
    )


def _language(path: str) -> str | None:
    return _LANGUAGES.get(path.rpartition(".")[2].lower()) if "." in path else None


def _is_unrun(path: str, suites: list[Suite]) -> bool:
    if not is_test_case(path.rpartition("/")[2]) or is_aside(path):
        return False
    near = (suite for suite in suites if not suite.folder or path.startswith(f"{suite.folder}/"))
    return not any(suite.stack is None or _language(path) in suite.stack.languages for suite in near)


def _deploy_sign(project: TrackedFiles) -> str | None:
    if scripts_of(project.text("package.json")).get("deploy"):
        return 'the script "deploy" in package.json'
    return 'the Make target "deploy"' if project.has_make_target("deploy") else project.first(*_DEPLOY_FILES) or None


def _manifests(project: TrackedFiles) -> list[str]:
    return _nearest_first(path for path in project.paths if is_manifest(path) and not project.has(*compiled_from(path)))


def _dependencies(contents: dict[str, bytes]) -> dict[str, list[str]]:
    return {path: sorted(found)[:_MOST_DEPENDENCIES] for path, data in contents.items() if (found := names(path, data))}


def _most_first(values: Iterable[str | None]) -> list[tuple[str, int]]:
    return sorted(Counter(filter(None, values)).items(), key=lambda item: (-item[1], item[0]))


def _nearest_first(paths: Iterable[str]) -> list[str]:
    return sorted(paths, key=lambda path: (path.count("/"), path))


def _identity(contents: dict[str, bytes], languages: list[str]) -> tuple[str | None, str | None]:
    """From a manifest at the root: one further down names a part or an example."""
    found = filter(None, (read_manifest(path, data) for path, data in contents.items() if "/" not in path))
    named = [manifest for manifest in found if manifest.parses and manifest.name]
    if languages[:1] not in (["JavaScript"], ["TypeScript"]):  # elsewhere a package.json is often only for tooling
        named.sort(key=lambda manifest: manifest.ecosystem == "node")
    name = named[0].name if named else None
    return name, next(filter(None, (manifest.description for manifest in named if manifest.name == name)), None)


def _adr_dir(paths: list[str]) -> str | None:
    folders = {path.rpartition("/")[0] for path in paths if path[-3:].lower() == ".md"}
    found = (folder for folder in folders if folder.rpartition("/")[2].lower() in _ADR_FOLDER_NAMES)
    return next((folder for folder in _nearest_first(found) if _holds_documents(folder)), None)


def _holds_documents(folder: str) -> bool:
    """src/decisions/README.md describes a package."""
    return "/" not in folder or folder.lower().startswith(("doc/", "docs/", "documentation/", "architecture/"))


def _acceptance_file(paths: list[str]) -> str | None:
    def fits(path: str) -> bool:
        return path == "acceptance.md" or (path.startswith("docs/") and path.endswith("/acceptance.md"))

    return next(iter(_nearest_first(path for path in paths if fits(path.lower()))), None)
