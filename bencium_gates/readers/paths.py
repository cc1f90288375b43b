"""What a path is, told from its name alone.

Hooks run this for every changed path, so it imports nothing; the modules beside it read the contents.
"""

_FORMAT_BY_NAME = {
    "package.json": "npm",
    "composer.json": "composer",
    "pyproject.toml": "pyproject",
    "setup.py": "setup.py",  # or a move to pyproject.toml would read as adding every dependency
    "setup.cfg": "setup.cfg",
    "cargo.toml": "cargo",
    "go.mod": "go",
    "gemfile": "gemfile",
    "gems.rb": "gemfile",
    "pom.xml": "maven",
    "directory.packages.props": "msbuild",
}
_LOCK_FILES = {
    *("package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-lock.yaml", "bun.lock", "bun.lockb", "deno.lock"),
    *("uv.lock", "poetry.lock", "pdm.lock", "pipfile.lock", "pixi.lock", "conda-lock.yml", "cargo.lock", "go.sum"),
    *("go.work.sum", "gemfile.lock", "gems.locked", "composer.lock", "packages.lock.json", "paket.lock", "mix.lock"),
    *("pubspec.lock", "podfile.lock", "package.resolved", "flake.lock", "chart.lock", ".terraform.lock.hcl"),
}
_FOREIGN_FOLDERS = {
    *("node_modules", "bower_components", "vendor", "_vendor", "third_party", "site-packages", ".venv"),
    *("fixtures", "__fixtures__", "test-fixtures", "test_fixtures", "testdata", "test-data", "test_data"),
}
_TEST_FOLDERS = {"test", "tests", "__tests__", "spec", "testing"}
_DOC_FOLDERS = {"doc", "docs", "documentation"}
_YAML = (".yml", ".yaml")
_PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc", ".html", ".png", ".svg")
_CODE = (
    ".py",
    ".js",
    ".mjs",
    ".cjs",
    ".ts",
    ".mts",
    ".cts",
    ".rb",
    ".php",
    ".go",
    ".rs",
    ".java",
    ".kt",
    ".cs",
    ".exs",
)
_CI_FILES = {"jenkinsfile", ".travis.yml", ".drone.yml", ".woodpecker.yml", ".cirrus.yml", "bitbucket-pipelines.yml"}
_CI_FILES |= {"appveyor.yml", ".appveyor.yml", "cloudbuild.yaml", "cloudbuild.yml", "buildspec.yml"}
_CI_FOLDERS = (".github/workflows", ".gitea/workflows", ".forgejo/workflows", ".circleci", ".buildkite", ".woodpecker")
_INFRASTRUCTURE_FILES = {
    *("fly.toml", "vercel.json", "netlify.toml", "wrangler.toml", "wrangler.json", "wrangler.jsonc", "render.yaml"),
    *("procfile", "vagrantfile", "serverless.yml", "serverless.yaml", "pulumi.yaml", "cdk.json", "terragrunt.hcl"),
    *("chart.yaml", "kustomization.yaml", "kustomization.yml", "skaffold.yaml", "railway.json", "railway.toml"),
}
_INFRASTRUCTURE_FOLDERS = {"k8s", "kubernetes", "helm", "cloudformation", "ansible", "infra"}

SHELLS = {"sh", "bash", "zsh", "dash", "ksh", "source", "."}
SHELL_SUFFIXES = (".sh", ".bash", ".zsh")
PACKAGE_MANAGERS = {"npm", "yarn", "pnpm", "bun"}
SCRIPT_SEQUENCERS = {"npm-run-all", "npm-run-all2", "run-s", "run-p", "concurrently"}
MAKES = {"make", "gmake"}
_CALLERS = SHELLS | PACKAGE_MANAGERS | SCRIPT_SEQUENCERS | MAKES | {"--run"}
_SCRIPT_SUFFIXES = (*SHELL_SUFFIXES, ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".pl", ".php", ".ps1")
_WORD_BREAKS = str.maketrans(";&|()`<>=", "\n\n\n\n\n\n   ", "\"'\\")


def _split(path: str) -> tuple[list[str], str]:
    *folders, name = path.lower().split("/")
    return folders, name


def _is_foreign(folders: list[str]) -> bool:
    """Other people's code, or a test's data. A test project (tests/e2e/package.json) has real dependencies."""
    if not _FOREIGN_FOLDERS.isdisjoint(folders):
        return True
    return not _TEST_FOLDERS.isdisjoint(folders) and not {"resources", "data", "samples"}.isdisjoint(folders)


def is_foreign(path: str) -> bool:
    return _is_foreign(_split(path)[0])


def name_words(path: str) -> list[str]:
    """["requirements", "dev"] for tools/Requirements-dev.txt."""
    return _split(path)[1].replace("_", ".").replace("-", ".").split(".")[:-1]


def _is_requirements(folders: list[str], name: str) -> bool:
    if not name.endswith((".txt", ".in")) or name.startswith(("readme", "license")):
        return False
    words = name_words(name)
    if words[0] == "requirements" or words == ["constraints"]:
        return True
    # Under docs/, "system-requirements.txt" and "requirements/login.txt" are prose.
    in_folder = bool(folders) and folders[-1].startswith("requirements")
    if not _DOC_FOLDERS.isdisjoint(folders):
        return words[-1] == "requirements" and words[0] in ("doc", "docs", "rtd", "sphinx", "dev")
    return in_folder or words[-1] == "requirements"


def manifest_format(path: str) -> str | None:
    folders, name = _split(path)
    if name in _FORMAT_BY_NAME:
        found = _FORMAT_BY_NAME[name]
    elif name.endswith((".csproj", ".fsproj", ".vbproj")):
        found = "msbuild"
    elif name.endswith((".gradle", ".gradle.kts")):
        found = "gradle"
    elif name.endswith(".versions.toml"):
        found = "catalog"
    elif _is_requirements(folders, name):
        found = "requirements"
    else:
        return None
    return None if _is_foreign(folders) else found


def is_manifest(path: str) -> bool:
    return manifest_format(path) is not None


def is_lock_file(path: str) -> bool:
    name = _split(path)[1]
    return name in _LOCK_FILES or name.endswith("gradle.lockfile") or (name[:7], name[-5:]) == ("pylock.", ".toml")


def compiled_from(path: str) -> list[str]:
    """The paths whose presence would make this requirements file a compiled one."""
    if path[-4:].lower() == ".txt" and manifest_format(path) == "requirements":
        return [path[:-4] + ".in"]
    return []


def _is_dockerfile(name: str) -> bool:
    if name.endswith((*_PROSE, *_CODE, *_YAML, ".dockerignore", ".json", ".sh")):
        return False
    parts = name.replace("-", ".").replace("_", ".").split(".")
    return not {"dockerfile", "containerfile"}.isdisjoint((parts[0], parts[-1]))


def _is_compose_file(name: str) -> bool:
    return name.endswith(_YAML) and name.startswith(("compose.", "docker-compose", "podman-compose"))


def _is_workflow(folders: list[str], name: str) -> bool:
    if name in _CI_FILES:
        return True
    if name.startswith("dependabot.y"):  # often put among the workflows by mistake
        return False
    return name.endswith(_YAML) and (
        "/".join(folders) in _CI_FOLDERS or name.startswith((".gitlab-ci", "azure-pipelines"))
    )


def _is_cluster_file(folders: list[str], name: str) -> bool:
    return name.endswith(_YAML) and not _INFRASTRUCTURE_FOLDERS.isdisjoint(folders)


def _is_migration(folders: list[str], name: str) -> bool:
    if name.endswith(".sql") and name[:1] in "vur" and "__" in name and not name[1].isalpha():
        return True  # Flyway's names, in any folder
    if "changelog" in folders and "db" in folders:
        return name.endswith((".sql", ".xml", *_YAML))
    if {"migrations", "migration", "migrate", "alembic", "drizzle"}.isdisjoint(folders):
        return False
    if name.endswith(".sql"):
        return True
    if not name.endswith(_CODE) or name == "__init__.py" or name.endswith(".designer.cs"):
        return False
    # Migrations are ordered, so they are numbered; the code that runs them, often in the same folder, is not.
    is_numbered = any(part.removeprefix("version").lstrip("mv_")[:1].isdigit() for part in (name, folders[-1]))
    return is_numbered or folders[-1] == "versions"


def is_named_as_test(path: str) -> bool:
    name = _split(path)[1]
    if name.endswith(".py"):
        return name.startswith("test_") or name.endswith("_test.py")
    return name.endswith(_CODE) and any(mark in name for mark in (".test.", ".spec.", "_test.", "_spec."))


def infrastructure_kind(path: str) -> str | None:
    folders, name = _split(path)
    if _is_workflow(folders, name):
        kind = "CI workflow"
    elif _is_dockerfile(name) or _is_compose_file(name):
        kind = "container definition"
    elif _is_migration(folders, name) and not is_named_as_test(name):
        kind = "migration"
    elif (
        name in _INFRASTRUCTURE_FILES or name.endswith((".tf", ".tf.json", ".bicep")) or _is_cluster_file(folders, name)
    ):
        kind = "infrastructure definition"
    else:
        return None
    is_illustration = not (_TEST_FOLDERS.isdisjoint(folders) and _DOC_FOLDERS.isdisjoint(folders))
    return None if is_illustration or _is_foreign(folders) else kind


def pin_format(path: str) -> str | None:
    """The syntax of a file that pins versions without being a manifest."""
    folders, name = _split(path)
    if name in (".pre-commit-config.yaml", ".pre-commit-config.yml"):
        return "pre-commit"
    if _is_dockerfile(name):
        return "dockerfile"
    if name in ("gradle-wrapper.properties", "maven-wrapper.properties"):
        return "wrapper"
    if name in ("action.yml", "action.yaml") or _is_compose_file(name) or _is_cluster_file(folders, name):
        return "yaml"
    return "yaml" if name.endswith(_YAML) and _is_workflow(folders, name) else None


def may_pin_versions(path: str) -> bool:
    return is_manifest(path) or pin_format(path) is not None


def may_be_script(path: str) -> bool:
    name = _split(path)[1]
    return "." not in name or (name.endswith(_SCRIPT_SUFFIXES) and not is_named_as_test(name))


def may_be_executed(path: str, command: str) -> bool:
    """False only when `scripts.executed(command, ...)` cannot hold this path, whatever the tree."""
    name = _split(path)[1]
    is_script = may_be_script(name)
    if not (is_script or name == "package.json" or name.endswith((".mk", ".make", ".inc")) or "makefile" in name):
        return name in command.lower()
    for line in command.lower().translate(_WORD_BREAKS).split("\n"):
        words = line.split()
        for word in words[:-1] if words[-1:] == ["."] else words:  # a last "." is a folder, not `source`
            program = word.rpartition("/")[2]
            if (
                program in _CALLERS
                or program.endswith(SHELL_SUFFIXES)
                or ("/" in word and program and "." not in program)
            ):
                return True  # what that calls in turn cannot be told from here
            if is_script and name in (program, word.rpartition(".")[2] + ".py"):
                return True
    return False
