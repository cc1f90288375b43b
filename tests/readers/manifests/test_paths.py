import subprocess
import sys

import pytest

from bencium_gates.readers.paths import (
    ci_service,
    compiled_from,
    infrastructure_kind,
    is_lock_file,
    is_manifest,
    may_pin_versions,
)

MANIFESTS = [
    "package.json",
    "web/Package.JSON",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "requirements.txt",
    "requirements-dev.in",
    "dev_requirements.txt",
    "requirements/tests.txt",
    "docs/requirements.txt",
    "Cargo.toml",
    "go.mod",
    "Gemfile",
    "composer.json",
    "pom.xml",
    "app/build.gradle.kts",
    "gradle/libs.versions.toml",
    "src/Café.csproj",
    "tests/e2e/package.json",
]
OTHER_FILES = [
    "node_modules/x/package.json",
    "vendor/x/go.mod",
    "tests/fixtures/a/Cargo.toml",
    "pkg/testdata/go.mod",
    "src/test/resources/pom.xml",
    "docs/system-requirements.txt",
    "docs/requirements/login.txt",
    "requirements.md",
    "MANIFEST.in",
    "requirements/README.txt",
    "package-lock.json",
    "src/app.js",
    "vendor/x/_version.py",
    "tests/golden/version.txt",
    ".txt",
]


@pytest.mark.parametrize("path", MANIFESTS)
def test_manifests_are_known_by_name(path):
    assert is_manifest(path)
    assert may_pin_versions(path)


@pytest.mark.parametrize("path", OTHER_FILES)
def test_foreign_files_and_prose_are_not_manifests(path):
    assert not is_manifest(path)
    assert not may_pin_versions(path)


def test_a_python_module_is_no_manifest_but_may_declare_a_version():
    assert not is_manifest("src/app.py")
    assert may_pin_versions("src/app.py")


def test_lock_files():
    assert all(map(is_lock_file, ["uv.lock", "web/yarn.lock", "go.sum", "Cargo.lock", "pylock.dev.toml"]))
    assert not any(map(is_lock_file, ["src/lock.py", "my.lock", "package.json", ".github/workflows/lock.yml"]))


@pytest.mark.parametrize(
    ("kind", "paths"),
    [
        ("migration", "app/migrations/0002_x.py alembic/versions/ab12_x.py db/migrate/20240101_x.rb sql/V1__init.sql"),
        ("migration", "prisma/migrations/20240101_x/migration.sql migrations/Version2024.php"),
        ("CI workflow", ".github/workflows/ci.yml .gitlab-ci.yml .circleci/config.yml Jenkinsfile .travis.yml"),
        ("container definition", "Dockerfile api/Dockerfile.dev api.dockerfile compose.yaml docker-compose.prod.yml"),
        ("infrastructure definition", "infra/main.tf k8s/db.yml fly.toml charts/app/Chart.yaml"),
        (None, "app/migrations/__init__.py migrations/README.md migrations/env.py docs/migrations/2.0.md"),
        (
            None,
            "tests/migrations/0001_x.py migrations/0001_x.test.js db/migrate/01_x_spec.rb src/migrate/runner.go docs/k8s/example.yaml",
        ),
        (None, ".github/workflows/README.md .github/workflows/dependabot.yml dockerfile.py Dockerfile.md infra/a.md"),
    ],
)
def test_infrastructure_kinds(kind, paths):
    assert {path: infrastructure_kind(path) for path in paths.split()} == dict.fromkeys(paths.split(), kind)


@pytest.mark.parametrize(
    ("service", "paths"),
    [
        ("github", ".github/workflows/ci.yaml .github/workflows/appveyor.yml .github/workflows/azure-pipelines.yml"),
        ("gitlab", ".gitlab-ci.yml .gitlab-ci-docs.yaml ci/web.gitlab-ci.yml .gitlab/gates.yml .gitlab/ci/test.yml"),
        ("circleci", ".circleci/config.yml"),
        (None, ".github/workflows/old/ci.yml web/.github/workflows/ci.yml .github/dependabot.yml .gitlab/README.md"),
        (None, ".gitlab/issue_templates/bug.yml .gitlab/agents/prod/config.yaml .gitlab/route-map.yml"),
    ],
)
def test_ci_services(service, paths):
    for path in paths.split():
        assert ci_service(path) == service
        assert (infrastructure_kind(path) == "CI workflow") == may_pin_versions(path) == bool(service)


def test_only_a_requirements_txt_can_be_compiled():
    assert compiled_from("requirements/dev.txt") == ["requirements/dev.in"]
    assert compiled_from("requirements/dev.in") == compiled_from("notes.txt") == []


def test_no_parser_is_imported_before_a_file_needs_it():
    code = (
        "import sys; before = set(sys.modules)\n"
        "from bencium_gates.readers.manifests import dependencies, versions\n"
        "print(sorted({'json', 'tomllib', 'xml', 'packaging', 'tree_sitter', 'dataclasses'} & (set(sys.modules) - before)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
