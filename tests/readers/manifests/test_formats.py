"""What must hold for every manifest format. In each sample, 1.2.3 is a version, and EXTRA a place for one more line."""

from collections import namedtuple

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bencium_gates.readers.manifests.dependencies import dependency_changes, names
from bencium_gates.readers.manifests.versions import is_version_only

Sample = namedtuple("Sample", "text names extra_line extra_name")
MAVEN = "<dependency><groupId>{}</groupId><artifactId>{}</artifactId>{}</dependency>"
SAMPLES = {
    "package.json": Sample(
        """{"name": "shop", "version": "1.2.3", "description": "Café",
          "dependencies": {
            EXTRA
            "@scope/ui": "^1.2.3", "old": "npm:lodash@1.2.3", "member": "workspace:*", "near": "file:./near"
          },
          "devDependencies": {"jest": ">=1.2.3 <9"},
          "scripts": {"test": "jest"}
        }""",
        {"@scope/ui", "lodash", "jest"},
        '"redis": "^4",',
        "redis",
    ),
    "composer.json": Sample(
        '{"require": {\nEXTRA\n"php": ">=8", "ext-json": "*", "Monolog/Monolog": "^1.2.3"}}',
        {"monolog/monolog"},
        '"predis/predis": "^2",',
        "predis/predis",
    ),
    "pyproject.toml": Sample(
        """[build-system]
        requires = ["setuptools", "hatchling>=1.2.3"]
        [project]
        name = "My_Shop"
        version = "1.2.3"
        keywords = ["redis"]
        dependencies = [
          EXTRA
          "Flask_Login [x] >= 1.2.3 ; python_version < '3.12'",  # "celery"
          "member",
        ]
        [project.optional-dependencies]
        all = ["my-shop[fast]", "ujson"]
        [dependency-groups]
        dev = ["pytest==1.2.3", {include-group = "lint"}]
        [tool.uv.sources]
        member = { workspace = true }
        [tool.poetry.group.docs.dependencies]
        python = "^3.11"
        Sphinx = { version = "^1.2.3", optional = true }""",
        {"hatchling", "flask-login", "ujson", "pytest", "sphinx"},
        '"redis>=4",',
        "redis",
    ),
    "setup.py": Sample(
        """setup(name="shop", version="1.2.3", keywords=["web"], install_requires=[
            EXTRA
            "click>=1.2.3"], extras_require={"fast": ["ujson"], "all": read("extra")})""",
        {"click", "ujson"},
        '"redis",',
        "redis",
    ),
    "setup.cfg": Sample(
        "[metadata]\nversion = 1.2.3\n[options]\ninstall_requires =\n  EXTRA\n  click >= 1.2.3\npackages = find:\n",
        {"click"},
        "  redis",
        "redis",
    ),
    "requirements.txt": Sample(
        """-r base.txt
        -e .
        EXTRA
        Django==1.2.3 \\
            --hash=sha256:abc123  # web
        git+https://example.com/a/tool.git@main
        -e git+https://example.com/a/b#egg=other""",
        {"django", "tool", "other"},
        "redis",
        "redis",
    ),
    "Cargo.toml": Sample(
        """[package]
        name = "shop"
        version = "1.2.3"
        [dependencies]
        EXTRA
        serde_json = "1.2.3"
        near = { path = "near" }
        short = { package = "long-name", version = "1.2.3" }
        [target.'cfg(unix)'.dev-dependencies.libc]
        version = "1.2.3" """,
        {"serde-json", "long-name", "libc"},
        'redis = "4"',
        "redis",
    ),
    "go.mod": Sample(
        """module example.com/shop
        go 1.22
        require example.com/one v1.2.3
        require (
            EXTRA
            example.com/two/v2 v1.2.3
            example.com/near v0.0.0
            example.com/far v1.2.3 // indirect
        )
        replace example.com/near => ./near""",
        {"example.com/one", "example.com/two"},
        "example.com/redis v1.0.0",
        "example.com/redis",
    ),
    "Gemfile": Sample(
        "gem 'rails', '~> 1.2.3'\nEXTRA\n# gem 'no'\ngem \"near\", path: 'near'\ngroup(:test) { gem('rspec') }",
        {"rails", "rspec"},
        "gem 'redis'",
        "redis",
    ),
    "pom.xml": Sample(
        f"""<?xml version="1.0"?><project xmlns="urn:pom"><groupId>shop</groupId><artifactId>web</artifactId>
        <properties><lib>1.2.3</lib></properties>
        <dependencyManagement><dependencies>{MAVEN.format("org", "pinned", "")}</dependencies></dependencyManagement>
        <dependencies>
        EXTRA
        <!-- {MAVEN.format("org", "no", "")} -->
        {MAVEN.format("org", "lib", "<version>${lib}</version>")}
        {MAVEN.format("org", "junit", "<version>1.2.3</version>")}
        {MAVEN.format("shop", "core", "<version>${project.version}</version>")}
        </dependencies></project>""",
        {"org:lib", "org:junit"},
        MAVEN.format("redis.clients", "jedis", ""),
        "redis.clients:jedis",
    ),
    "build.gradle": Sample(
        """plugins { id 'org.boot' version '1.2.3' }
        test.dependsOn "core:build"
        url = "jdbc:h2:mem"
        dependencies {
          EXTRA
          implementation 'org.a:web' // implementation 'org.a:no:1'
          testImplementation("junit:junit:1.2.3")
          api group: 'org.b', name: 'named', version: '1.2.3'
          implementation project(':core')
        }""",
        {"org.a:web", "junit:junit", "org.b:named"},
        "implementation 'redis.clients:jedis:4'",
        "redis.clients:jedis",
    ),
    "gradle/libs.versions.toml": Sample(
        """[versions]
        a = "1.2.3"
        [libraries]
        EXTRA
        a = { module = "org:a", version.ref = "a" }
        b = "org:b:1.2.3"
        c = { group = "org", name = "c", version = "1.2.3" }""",
        {"org:a", "org:b", "org:c"},
        'jedis = "redis.clients:jedis:4"',
        "redis.clients:jedis",
    ),
    "Shop.csproj": Sample(
        """<Project><ItemGroup>
        EXTRA
        <PackageReference Include="Serilog" Version="1.2.3" />
        <PackageReference Include="xunit"><Version>1.2.3</Version></PackageReference>
        <ProjectReference Include="../Core.csproj"/>
        </ItemGroup></Project>""",
        {"serilog", "xunit"},
        '<PackageReference Include="Redis" Version="4"/>',
        "redis",
    ),
}
every_format = pytest.mark.parametrize("path", SAMPLES)
quick = settings(derandomize=True, deadline=None, max_examples=40, database=None)


def content(path, extra=""):
    return SAMPLES[path].text.replace("EXTRA", extra).encode()


def changes(path, old, new):
    return [(change.name, change.added) for change in dependency_changes({path: (old, new)})[0]]


@every_format
def test_direct_dependencies_are_read(path):
    assert names(path, content(path)) == SAMPLES[path].names


@every_format
def test_a_bom_and_crlf_change_nothing(path):
    windows = b"\xef\xbb\xbf" + content(path).replace(b"\n", b"\r\n")
    assert names(path, windows) == SAMPLES[path].names
    assert is_version_only(path, content(path), windows)


@every_format
def test_a_bump_is_version_only_and_no_dependency_change(path):
    old, new = content(path), content(path).replace(b"1.2.3", b"10.0.0").replace(b"abc123", b"def456")
    assert old != new
    assert is_version_only(path, old, new)
    assert changes(path, old, new) == []


@every_format
def test_adding_and_removing_are_reported(path):
    sample = SAMPLES[path]
    old, new = content(path), content(path, sample.extra_line)
    assert changes(path, old, new) == [(sample.extra_name, True)]
    assert changes(path, new, old) == [(sample.extra_name, False)]
    assert not is_version_only(path, old, new)


@every_format
def test_a_dependency_that_comes_in_with_a_merge_conflict_is_reported_once(path):
    sample = SAMPLES[path]
    broken = content(path, f"\n<<<<<<< HEAD\n{sample.extra_line}\n=======\n>>>>>>> topic\n")
    assert names(path, broken) is None
    assert changes(path, content(path), broken) == [(sample.extra_name, True)]
    assert changes(path, broken, content(path, sample.extra_line)) == []
    assert not is_version_only(path, broken, broken)


@every_format
@quick
@given(data=st.data())
def test_no_breakage_smuggles_a_dependency_in(path, data):
    sample = SAMPLES[path]
    repaired = content(path, sample.extra_line)
    start = data.draw(st.integers(0, len(repaired)))
    broken = repaired[:start] + data.draw(st.binary(max_size=4)) + repaired[start + data.draw(st.integers(0, 30)) :]
    assert (sample.extra_name, True) in changes(path, content(path), broken) + changes(path, broken, repaired)


BOMB = '<!DOCTYPE a [<!ENTITY e0 "ha">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(12))
HOSTILE = {
    "binary": bytes(range(256)) * 8,
    "brackets": b"[" * 5000 + b"]" * 5000,
    "objects": b'{"a":' * 5000 + b"1" + b"}" * 5000,
    "arrays": b"a = " + b"[" * 5000 + b"]" * 5000,
    "dotted key": b"a." * 50_000 + b"a = 1",
    "elements": b"<a>" * 5000,
    "entities": f"{BOMB}]><a>&e12;</a>".encode(),
    "long word": b"a" * 200_000,
    "long number": b'{"a": ' + b"1" * 5000 + b"}",
    "wrong types": b'{"name": 1, "dependencies": [1], "require": 2}',
    "wrong tables": b"project = 1\ndependencies = [1]\ntarget = 2\n[tool]\npoetry = []",
}


@every_format
@pytest.mark.parametrize("kind", HOSTILE)
def test_hostile_bytes_are_no_version_bump_and_hide_nothing(path, kind):
    assert not is_version_only(path, content(path), HOSTILE[kind])
    found, _ = dependency_changes({path: (None, HOSTILE[kind]), "api/Gemfile": (b"", b"gem 'puma'")})
    assert "puma" in [change.name for change in found]
