"""How a JavaScript or TypeScript package's tests are run, and what CI must install first."""

import re
from typing import Any

from bencium_gates.readers.manifests.json_syntax import parse_json, scripts_of
from bencium_gates.readers.project.stack import Action, Part, Setup, Stack, Tests

_LOCK_FILES = {
    "pnpm-lock.yaml": "pnpm",
    "yarn.lock": "yarn",
    "bun.lock": "bun",
    "bun.lockb": "bun",
    "package-lock.json": "npm",
    "npm-shrinkwrap.json": "npm",
}
_TOOLS = {
    "npm": [],
    "yarn": ["corepack enable"],  # every runner has Yarn 1, which cannot stand in for a later one
    "pnpm": ["command -v pnpm || corepack enable"],
    "bun": ["command -v bun || npm install --global bun"],
}
_SCRIPTS = ("test", "test:ci", "test:run", "test:unit")
# Besides npm's default, people write `echo "no tests yet"` and `exit 0`: a check that proves nothing.
_PROVES_NOTHING = re.compile(r"(?is).*no test specified.*|(?:echo [^&;|]*+[&; ]*+)?(?:exit \d|true)?")
_NEVER_ENDS = re.compile(r"--watch(?:All)?(?: |$)|vitest (?:watch|dev)\b")
_IN_EVERY_MEMBER = {"npm": "npm test --workspaces --if-present", "pnpm": "pnpm --recursive test"}


def _package(part: Part) -> dict[str, Any]:
    return parse_json(part.text("package.json")) or {}


def _is_workspace(part: Part) -> bool:
    return part.has("pnpm-workspace.yaml") or "workspaces" in _package(part)


def _home(part: Part) -> Part:
    """Where its dependencies are installed: the workspace that it is a member of, or its own folder."""
    return part if part.has(*_LOCK_FILES) else next(filter(_is_workspace, part.upwards()), part)


def _manager(home: Part) -> str:
    declared = str(_package(home).get("packageManager")).partition("@")[0]
    if declared in _LOCK_FILES.values():
        return declared
    return _LOCK_FILES.get(home.first(*_LOCK_FILES), "pnpm" if home.has("pnpm-workspace.yaml") else "npm")


def _script(part: Part) -> tuple[str, str]:
    """The name and the text of the script that runs its tests once."""
    scripts = scripts_of(part.text("package.json"))
    found = ((name, scripts.get(name, "").strip()) for name in _SCRIPTS)
    usable = (pair for pair in found if not _PROVES_NOTHING.fullmatch(pair[1]) and not _NEVER_ENDS.search(pair[1]))
    return next(usable, ("", ""))


def _tests(part: Part) -> Tests | None:
    manager, (name, script) = _manager(_home(part)), _script(part)
    if not name:
        return _of_members(part, manager)
    command = f"{manager} test" if name == "test" and manager != "bun" else f"{manager} run {name}"
    if re.search(r"(?:react-scripts|craco|react-app-rewired) test", script):
        command = f"CI=true {command}"  # or it waits for edits
    elif re.fullmatch(r"ng test", script):
        command += f"{' --' if manager == 'npm' else ''} --watch=false"
    drives_a_browser = re.fullmatch(r"(?:npx )?(?:playwright|cypress) [^&;]*", script)
    why = f'the script "{name}" in {part.full("package.json")}'
    return Tests(command, why, runs_children=_is_workspace(part) and not drives_a_browser)


def _of_members(part: Part, manager: str) -> Tests | None:
    """One command for a workspace also takes in the members that are added later."""
    names = {_script(child)[0] for child in part.children} - {""}
    if _is_workspace(part) and manager in _IN_EVERY_MEMBER and names == {"test"} and not _has_stubs(part):
        return Tests(_IN_EVERY_MEMBER[manager], "the members of the workspace have test scripts", runs_children=True)
    return None


def _has_stubs(part: Part) -> bool:
    """npm's default script fails, and would fail the whole workspace."""
    return any("test" in scripts_of(child.text("package.json")) and not _script(child)[0] for child in part.children)


def _setup(part: Part) -> Setup:
    if _home(part) is not part:
        return Setup()
    manager, version = _manager(part), part.first(".nvmrc", ".node-version")
    actions = [Action("actions/setup-node@v6", {"node-version-file": part.full(version)})] if version else []
    return Setup(_TOOLS[manager], [_install(part, manager)], actions=actions)


def _install(part: Part, manager: str) -> str:
    if not part.has(*_LOCK_FILES):
        return "npm install --no-package-lock" if manager == "npm" else f"{manager} install"
    # Yarn 2 and later renamed the option.
    is_new_yarn = manager == "yarn" and (part.has(".yarnrc.yml") or "__metadata:" in part.text("yarn.lock"))
    return "npm ci" if manager == "npm" else f"{manager} install --{'immutable' if is_new_yarn else 'frozen-lockfile'}"


STACK = Stack(
    "node",
    ("JavaScript", "TypeScript", "Vue", "Svelte"),
    r"package\.json",
    _tests,
    _setup,
    "node:22",
)
