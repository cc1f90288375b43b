"""Which files declare dependencies, lock them, or pin versions."""

from collections.abc import Callable
from typing import NamedTuple

from bencium_gates.readers.paths.infrastructure import ci_service, is_cluster_file, is_compose_file, is_dockerfile
from bencium_gates.readers.paths.names import DOC_FOLDERS, TEST_FOLDERS, YAML, is_foreign, name_words, split


class ManifestFormat(NamedTuple):
    reader: str  # a module under readers/manifests/
    ecosystem: str  # a dependency may move freely between manifests of one ecosystem
    names: tuple[str, ...] = ()
    endings: tuple[str, ...] = ()


REQUIREMENTS = ManifestFormat("requirements", "python")  # its files have no fixed names
_FORMATS = (
    ManifestFormat("npm", "node", ("package.json",)),
    ManifestFormat("composer", "php", ("composer.json",)),
    ManifestFormat("pyproject", "python", ("pyproject.toml",)),
    ManifestFormat("setup_py", "python", ("setup.py",)),
    ManifestFormat("setup_cfg", "python", ("setup.cfg",)),
    ManifestFormat("pipfile", "python", ("pipfile",)),
    ManifestFormat("pnpm", "node", ("pnpm-workspace.yaml",)),
    ManifestFormat("cargo", "rust", ("cargo.toml",)),
    ManifestFormat("go_mod", "go", ("go.mod",)),
    ManifestFormat("gemfile", "ruby", ("gemfile", "gems.rb"), (".gemspec",)),
    ManifestFormat("maven", "jvm", ("pom.xml",)),
    ManifestFormat("gradle", "jvm", endings=(".gradle", ".gradle.kts")),
    ManifestFormat("gradle_catalog", "jvm", endings=(".versions.toml",)),
    ManifestFormat("msbuild", "dotnet", ("directory.packages.props",), (".csproj", ".fsproj", ".vbproj")),
)
MANIFEST_READERS = [form.reader for form in (REQUIREMENTS, *_FORMATS)]
_FORMAT_BY_NAME = {name: form for form in _FORMATS for name in form.names}
_ENDINGS = tuple(ending for form in _FORMATS for ending in form.endings)
_PIN_FORMAT_BY_NAME = {
    **dict.fromkeys((".pre-commit-config.yaml", ".pre-commit-config.yml"), "pre-commit"),
    **dict.fromkeys(("gradle-wrapper.properties", "maven-wrapper.properties"), "wrapper"),
    **dict.fromkeys(("action.yml", "action.yaml"), "yaml"),
}
_VERSION_FORMAT_BY_NAME = {
    **dict.fromkeys(("version", "version.txt", ".python-version", ".nvmrc", ".node-version", ".ruby-version"), "bare"),
    ".tool-versions": "tools",
    ".release-please-manifest.json": "release-please",
}
_LOCK_FILES = {
    *("package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "deno.lock"),
    *("uv.lock", "poetry.lock", "pdm.lock", "pipfile.lock", "pixi.lock", "conda-lock.yml", "cargo.lock", "go.sum"),
    *("go.work.sum", "gemfile.lock", "gems.locked", "composer.lock", "packages.lock.json", "paket.lock", "mix.lock"),
    *("pubspec.lock", "podfile.lock", "package.resolved", "flake.lock", "chart.lock", ".terraform.lock.hcl"),
}


def manifest_format(path: str) -> ManifestFormat | None:
    folders, name = split(path)
    found = _FORMAT_BY_NAME.get(name)
    if name.endswith(_ENDINGS):
        found = next(form for form in _FORMATS if name.endswith(form.endings))
    elif _is_requirements(folders, name):
        found = REQUIREMENTS
    return found if found and not is_foreign(path) else None


def _is_requirements(folders: list[str], name: str) -> bool:
    if not name.endswith((".txt", ".in")) or name.startswith(("readme", "license")):
        return False
    words = name_words(name)
    if words[0] == "requirements" or words == ["constraints"]:
        return True
    # Under docs/, "system-requirements.txt" and "requirements/login.txt" are prose.
    if not DOC_FOLDERS.isdisjoint(folders):
        return words[-1] == "requirements" and words[0] in ("doc", "docs", "rtd", "sphinx", "dev")
    return words[-1] == "requirements" or (bool(folders) and folders[-1].startswith("requirements"))


def is_manifest(path: str) -> bool:
    return manifest_format(path) is not None


def is_lock_file(path: str) -> bool:
    name = split(path)[1]
    is_pylock = name.startswith("pylock.") and name.endswith(".toml")
    return name in _LOCK_FILES or name.endswith("gradle.lockfile") or is_pylock


def compiled_from(path: str) -> list[str]:
    """The paths whose presence would make this requirements file a compiled one."""
    if path.lower().endswith(".txt") and manifest_format(path) == REQUIREMENTS:
        return [path[:-4] + ".in"]
    return []


def is_compiled(path: str, has: Callable[[str], bool]) -> bool:
    return any(map(has, compiled_from(path)))


def pin_format(path: str) -> str | None:
    """The syntax of a file that pins versions without being a manifest."""
    folders, name = split(path)
    if name in _PIN_FORMAT_BY_NAME:
        return _PIN_FORMAT_BY_NAME[name]
    if name in _VERSION_FORMAT_BY_NAME:  # among tests, version.txt is what a test expects
        return _VERSION_FORMAT_BY_NAME[name] if TEST_FOLDERS.isdisjoint(folders) and not is_foreign(path) else None
    if name.endswith(YAML):
        return "yaml" if is_compose_file(name) or is_cluster_file(path) or ci_service(path) else None
    return "dockerfile" if is_dockerfile(name) else None


def is_own_python(path: str) -> bool:
    """Any module of the project's may declare `__version__`."""
    return path.endswith(".py") and not is_foreign(path)


def may_pin_versions(path: str) -> bool:
    return is_own_python(path) or is_manifest(path) or pin_format(path) is not None
