"""How an existing project is tested and deployed, where its files say so."""

import re
from collections.abc import Callable, Sequence

from bencium_gates.readers.manifests.json_syntax import parse_json, scripts_of
from bencium_gates.readers.project.python import python_setup, python_tests
from bencium_gates.readers.project.tracked import Tests, TrackedFiles

_NODE_LOCK_FILES = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
_DEPLOY_FILES = {
    "fly.toml": "fly deploy",
    "vercel.json": "vercel deploy --prod",
    "netlify.toml": "netlify deploy --prod",
    "wrangler.toml": "npx wrangler deploy",
    "wrangler.json": "npx wrangler deploy",
    "wrangler.jsonc": "npx wrangler deploy",
    "serverless.yml": "npx serverless deploy",
    "firebase.json": "firebase deploy",
}


def _node_manager(project: TrackedFiles) -> str:
    declared = str((parse_json(project.text("package.json")) or {}).get("packageManager")).partition("@")[0]
    if declared in ("npm", *_NODE_LOCK_FILES.values()):
        return declared
    return next((manager for lock, manager in _NODE_LOCK_FILES.items() if project.has(lock)), "npm")


def _node_setup(project: TrackedFiles) -> list[str]:
    if not project.has("package.json"):
        return []
    manager = _node_manager(project)
    if manager == "npm":
        is_locked = project.has("package-lock.json", "npm-shrinkwrap.json")
        return ["npm ci" if is_locked else "npm install --no-package-lock"]
    # Yarn 2 and later need corepack, and renamed the option.
    is_new_yarn = manager == "yarn" and (project.has(".yarnrc.yml") or "__metadata:" in project.text("yarn.lock"))
    option = " --immutable" if is_new_yarn else " --frozen-lockfile"
    tool = "npm install --global bun" if manager == "bun" else "corepack enable"
    return [tool, f"{manager} install{option if project.has(*_NODE_LOCK_FILES) else ''}"]


def _node_tests(project: TrackedFiles) -> Tests | None:
    script = scripts_of(project.text("package.json")).get("test", "").strip()
    # Besides npm's default, people write `echo "no tests yet"` and `exit 0`: a check that proves nothing.
    if "no test specified" in script.lower() or re.fullmatch(r"(?:echo [^&;|]*+[&; ]*+)?(?:exit \d|true)?", script):
        return None
    manager = _node_manager(project)
    return "bun run test" if manager == "bun" else f"{manager} test", _node_setup(project)


def _go_tests(project: TrackedFiles) -> Tests | None:
    has_tests = project.has("go.mod") and any(path.endswith("_test.go") for path in project.paths)
    return ("go test ./...", []) if has_tests else None


def _rust_tests(project: TrackedFiles) -> Tests | None:
    if not project.has("Cargo.toml"):
        return None
    workspace = " --workspace" if "[workspace]" in project.text("Cargo.toml") else ""
    return f"cargo test{workspace}{' --locked' if project.has('Cargo.lock') else ''}", []


def _jvm_tests(project: TrackedFiles) -> Tests | None:
    if project.has("pom.xml"):
        command, build = "./mvnw -B test" if project.has("mvnw") else "mvn -B test", project.text("pom.xml")
    elif project.has("build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"):
        command = "./gradlew test" if project.has("gradlew") else "gradle test"
        build = project.text("build.gradle", "build.gradle.kts")
    else:
        return None
    # The runner defaults to Java 17, and has the later long-term releases beside it.
    wanted = re.search(
        r"(?:<java\.version>|<maven\.compiler\.release>|JavaLanguageVersion\.of\(|jvmToolchain\()(21|25)\b", build
    )
    return command, [f'echo "JAVA_HOME=$JAVA_HOME_{wanted[1]}_X64" >> "$GITHUB_ENV"'] if wanted else []


_FINDERS: dict[Callable[[TrackedFiles], Tests | None], tuple[str, ...]] = {
    python_tests: ("Python",),
    _node_tests: ("JavaScript", "TypeScript", "Vue", "Svelte"),
    _go_tests: ("Go",),
    _rust_tests: ("Rust",),
    _jvm_tests: ("Java", "Kotlin", "Scala"),
}


def find_tests(project: TrackedFiles, languages: Sequence[str]) -> tuple[str | None, list[str]]:
    """The test command of the main language that has one, else Make's; and the lines that prepare CI for it."""
    ranked = [finder for language in languages for finder, served in _FINDERS.items() if language in served]
    for finder in dict.fromkeys([*ranked, *_FINDERS]):
        if found := finder(project):
            return found
    if project.has_make_target("test"):
        return "make test", [*(python_setup(project) if "Python" in languages else []), *_node_setup(project)]
    return None, []


def deploy_command(project: TrackedFiles) -> str | None:
    if scripts_of(project.text("package.json")).get("deploy"):
        return f"{_node_manager(project)} run deploy"
    if project.has_make_target("deploy"):
        return "make deploy"
    for script in ("deploy.sh", "scripts/deploy.sh"):
        if project.has(script):
            return f"bash {script}"
    return next((command for path, command in _DEPLOY_FILES.items() if project.has(path)), None)
