"""Which files define CI, containers, migrations and other infrastructure."""

from bencium_gates.readers.paths.names import CODE, DOC_FOLDERS, TEST_FOLDERS, YAML, is_foreign, is_test_case, split

_CI_BY_NAME = {
    "jenkinsfile": "jenkins",
    ".travis.yml": "travis",
    ".drone.yml": "drone",
    ".woodpecker.yml": "woodpecker",
    ".cirrus.yml": "cirrus",
    "bitbucket-pipelines.yml": "bitbucket",
    "buildspec.yml": "codebuild",
    **dict.fromkeys(("appveyor.yml", ".appveyor.yml"), "appveyor"),
    **dict.fromkeys(("cloudbuild.yaml", "cloudbuild.yml"), "cloud-build"),
}
_CI_BY_FOLDER = {
    ".github/workflows": "github",
    ".gitea/workflows": "gitea",
    ".forgejo/workflows": "forgejo",
    ".circleci": "circleci",
    ".buildkite": "buildkite",
    ".woodpecker": "woodpecker",
}
# A pipeline under .gitlab/ may have any name, so it is the files and folders of other features that are listed.
_OTHER_GITLAB_FEATURES = {
    *("issue_templates", "merge_request_templates", "agents", "duo", "dashboards", "analytics", "insights"),
    *("route-map", "changelog_config", "security-policies", "workspaces", "dependabot", "triage-policies"),
}
_INFRASTRUCTURE_FILES = {
    *("fly.toml", "vercel.json", "netlify.toml", "wrangler.toml", "wrangler.json", "wrangler.jsonc", "render.yaml"),
    *("procfile", "vagrantfile", "serverless.yml", "serverless.yaml", "pulumi.yaml", "cdk.json", "terragrunt.hcl"),
    *("chart.yaml", "kustomization.yaml", "kustomization.yml", "skaffold.yaml", "railway.json", "railway.toml"),
}
_CLUSTER_FOLDERS = {"k8s", "kubernetes", "helm", "cloudformation", "ansible", "infra"}
_MIGRATION_FOLDERS = {"migrations", "migration", "migrate", "alembic", "drizzle"}
_PROSE = (".md", ".mdx", ".rst", ".txt", ".adoc", ".html", ".png", ".svg")
_NOT_DOCKERFILES = (*_PROSE, *CODE, *YAML, ".dockerignore", ".json", ".sh")


def ci_service(path: str) -> str | None:
    """The service for which this file defines CI: "github", "gitlab" or another."""
    folders, name = split(path)
    if name in _CI_BY_NAME and folders != [".github", "workflows"]:
        return _CI_BY_NAME[name]
    if not name.endswith(YAML) or name.startswith("dependabot.y"):  # often put among the workflows by mistake
        return None
    if service := _CI_BY_FOLDER.get("/".join(folders)):
        return service
    if ".gitlab-ci" in name or _is_gitlab_include(folders, name):
        return "gitlab"
    return "azure" if name.startswith("azure-pipelines") else None


def _is_gitlab_include(folders: list[str], name: str) -> bool:
    if folders[:1] != [".gitlab"]:
        return False
    feature = folders[1] if folders[1:] else name.rpartition(".")[0]
    return feature not in _OTHER_GITLAB_FEATURES


def infrastructure_kind(path: str) -> str | None:
    kind = _kind(path)
    if kind is None or is_foreign(path):
        return None
    is_illustration = not (TEST_FOLDERS | DOC_FOLDERS).isdisjoint(split(path)[0])
    return None if is_illustration else kind


def _kind(path: str) -> str | None:
    folders, name = split(path)
    if ci_service(path):
        return "CI workflow"
    if is_dockerfile(name) or is_compose_file(name):
        return "container definition"
    if _is_migration(folders, name) and not is_test_case(name):
        return "migration"
    if name in _INFRASTRUCTURE_FILES or name.endswith((".tf", ".tf.json", ".bicep")) or is_cluster_file(path):
        return "infrastructure definition"
    return None


def is_dockerfile(name: str) -> bool:
    if name.endswith(_NOT_DOCKERFILES):
        return False
    parts = name.replace("-", ".").replace("_", ".").split(".")
    return not {"dockerfile", "containerfile"}.isdisjoint((parts[0], parts[-1]))


def is_compose_file(name: str) -> bool:
    return name.endswith(YAML) and name.startswith(("compose.", "docker-compose", "podman-compose"))


def is_cluster_file(path: str) -> bool:
    folders, name = split(path)
    return name.endswith(YAML) and not _CLUSTER_FOLDERS.isdisjoint(folders)


def _is_migration(folders: list[str], name: str) -> bool:
    if name.endswith(".sql") and name[0] in "vur" and "__" in name and not name[1].isalpha():
        return True  # Flyway's names, in any folder
    if "changelog" in folders and "db" in folders:
        return name.endswith((".sql", ".xml", *YAML))
    if _MIGRATION_FOLDERS.isdisjoint(folders):
        return False
    return name.endswith(".sql") or _is_ordered_code(folders[-1], name)


def _is_ordered_code(folder: str, name: str) -> bool:
    """Migrations are ordered, so they are numbered; the code that runs them, often in the same folder, is not."""
    if not name.endswith(CODE) or name == "__init__.py" or name.endswith(".designer.cs"):
        return False
    is_numbered = any(part.removeprefix("version").lstrip("mv_")[:1].isdigit() for part in (name, folder))
    return is_numbered or folder == "versions"
