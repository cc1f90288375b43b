import pytest
from support import POLICY, record, requirements

ARCHIVE = ".harness/archive"
REDIS = requirements("flask==3.0", "redis")
USE_REDIS = {f"{ARCHIVE}/0007-decision-use-redis.md": record("0007 — Use Redis")}


@pytest.mark.parametrize(
    "files",
    [
        REDIS,
        requirements(),
        {"package.json": '{"dependencies": {"left-pad": "1"}}'},
        {"pyproject.toml": '[project]\ndependencies = ["redis"]\n'},
        {"Cargo.toml": '[dependencies]\nserde = "1"\n'},
        {"go.mod": "module a\nrequire example.com/b v1.0.0\n"},
        {"Gemfile": "gem 'rack'\n"},
        {"composer.json": '{"require": {"a/b": "1"}}'},
        {
            "pom.xml": "<project><dependencies><dependency><groupId>a</groupId><artifactId>b</artifactId>"
            "</dependency></dependencies></project>"
        },
        {"build.gradle": "dependencies {\n implementation 'a:b:1'\n}\n"},
        {"a.csproj": '<Project><ItemGroup><PackageReference Include="B" Version="1"/></ItemGroup></Project>'},
        {"db/migrations/0001_users.sql": "create table users();\n"},
        {".github/workflows/ci.yml": "on: push\n"},
        {"my app/Dockerfile": "FROM scratch\n"},
        {"infra/main.tf": "\n"},
    ],
    ids=lambda files: next(iter(files)),
)
def test_each_trigger_is_refused_until_the_printed_command_is_run(project, files):
    refused = project.try_commit(files, "Carefully worded")
    assert refused.rules == ["decision/missing"]
    assert project.shell(refused.advice("decide").replace("<why>", "It is needed")).ok
    project.git("commit", "--file", ".git/COMMIT_EDITMSG")
    assert project.git("log", "-1", "--format=%s") == "Carefully worded"


def test_bumps_reorderings_lock_files_and_renames_are_no_decision(project):
    project.sneak(REDIS | {".github/workflows/a.yml": "on: push\n"})
    files = requirements("Redis>=5", "flask==3.1") | {"uv.lock": "x\n"}
    files |= {".github/workflows/a.yml": None, ".github/workflows/b.yml": "on: push\n"}
    assert project.try_commit(files).rules == []


def test_a_watched_path_needs_a_decision_for_every_change(project):
    project.sneak({POLICY: "decisions:\n  paths: [src/]\n"})
    assert project.try_commit({"src/app.py": "x = 2\n"}).rules == ["decision/missing"]
    project.must("decide", "Double x", "--why", "One was too few")
    project.commit()
    assert project.try_commit({"src/app.py": "x = 3\n"}).rules == ["decision/missing"]
    project.must("decide", "--extend", "1")
    assert project.try_commit().rules == []


@pytest.mark.parametrize("title", ["Use Postgres", "Use redis-om", "Use aioredis", "Use {{redis}}"])
def test_a_record_must_name_the_trigger(project, title):
    files = REDIS | {f"{ARCHIVE}/0001-decision-x.md": record(title, why="We also thought about redis.")}
    assert project.try_commit(files).rules == ["decision/missing"]


def test_naming_one_workflow_does_not_name_its_neighbours(project):
    project.commit({f"{ARCHIVE}/0001-decision-ci.md": record("Add .github/workflows/ci.yml")})
    assert project.try_commit({".github/workflows/x.yml": "on: push\n"}, "X\n\nDecision: 1").rules == [
        "decision/missing"
    ]
    project.commit({f"{ARCHIVE}/0002-decision-ci.md": record("Anything in .github/workflows/ is fine")})


@pytest.mark.parametrize(
    "message",
    [
        "Cache\n\nDecision: 0007\n\nCo-authored-by: A <a@example.com>",
        "Cache\n\nSome prose.\ndecision: 7",
        "Squashed commit of the following:\n\n    Cache\n\n    DECISION: 0007-decision-use-redis",
        "Cache\r\n\r\nDecision:  `ADR-007`\r\n",
        "Caf\udce9\n\nDecision: 7",
    ],
)
def test_a_citation_counts_anywhere_in_the_message(project, message):
    project.commit(USE_REDIS)
    assert project.try_commit(REDIS, message).rules == []


def test_the_refusal_prints_the_line_that_cites_a_fitting_record(project):
    project.commit(USE_REDIS)
    assert "Decision: 0007-decision-use-redis\n" in project.try_commit(REDIS).err


def test_prose_after_the_word_is_no_citation(project):
    assert project.try_commit({"a.md": "x"}, "A\n\nDecision: keep 2 caches\nDecision: none").rules == []
    assert project.try_commit({"b.md": "x"}, "B\n\nDecision: 0042").rules == ["decision/invalid"]


@pytest.mark.parametrize("comment", ["#", ";"])
def test_comments_and_the_verbose_diff_are_not_the_message(project, comment):
    project.commit(USE_REDIS | {"notes.md": "Decision: 7\nold\n"})
    project.git("config", "core.commentChar", comment)
    project.stage(REDIS | {"notes.md": "Decision: 7\nnew\n"})
    editor = project.editor(f'{{ printf "Cache\\n{comment} Decision: 7\\n"; cat "$1"; }} > "$1.new"; mv "$1.new" "$1"')
    refused = project.try_git("commit", "--verbose", env=editor)
    assert refused.rules == ["decision/missing"] and "--edit --file" in refused.err


def test_an_editor_may_still_add_the_citation(project):
    project.commit(USE_REDIS)
    project.stage(REDIS)
    assert project.try_git("commit", env=project.editor('printf "Cache\\n\\nDecision: 7\\n" > "$1"')).rules == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0007-retro-redis.md", record("Redis went down")),
        ("0007-plan-redis.md", record("Add redis")),
        ("0007-decision-redis.md", record("Use redis", status="superseded by 0009")),
        ("0007-decision-redis.md", record("Use redis", status="proposed")),
        ("0007-template.md", record("Use redis")),
    ],
)
def test_what_is_not_an_accepted_record_does_not_count(project, name, text):
    project.commit({f"{ARCHIVE}/{name}": text})
    assert project.try_commit(REDIS, "Cache\n\nDecision: 0007").rules == ["decision/invalid", "decision/missing"]


def test_a_number_that_two_records_share_needs_the_stem(project):
    project.commit(USE_REDIS | {f"{ARCHIVE}/0007-decision-use-sqlite.md": record("Use SQLite")})
    assert "cite one of 0007-decision-use-redis, " in project.try_commit(REDIS, "Cache\n\nDecision: 7").err
    assert project.try_commit({}, "Cache\n\nDecision: 0007-decision-use-redis").rules == []


def test_a_record_with_no_reasons_is_refused(project):
    project.stage(REDIS)
    assert "say why" in project.must("decide", "Use redis").out
    assert project.try_commit().rules == ["decision/invalid"]


def test_an_existing_adr_folder_is_read_and_numbered_on(project):
    adr = "# 8. Use Redis\n\nDate: 2020-01-01\n\n## Status\n\nAccepted\n\n## Context\n\nReads are slow.\n"
    others = {"docs/adr/README.md": "# Index\n", "docs/adr/20201016-dated.md": record("Dated")}
    project.sneak({POLICY: "decisions:\n  dirs: [docs/adr/]\n", "docs/adr/0008-use-redis.md": adr, **others})
    project.commit(REDIS, "Cache\n\nDecision: 0008")
    project.stage(requirements("flask==3.0"))
    written = project.must("decide", "Drop Redis", "--why", "Unused", "--supersedes", "8", "--json").json
    assert written["path"] == "docs/adr/0009-drop-redis.md"
    assert project.read("docs/adr/0008-use-redis.md") == adr.replace("Accepted", "superseded by 0009-drop-redis")
    assert project.try_commit().rules == []


def test_decide_sees_what_commit_all_would_commit(project):
    project.write(REDIS)
    assert project.try_commit({}, "Cache", "-a").rules == ["decision/missing"]
    project.must("decide", "Cache sessions", "--why", "Speed")
    assert project.try_commit({}, "Cache", "-a").rules == []


def test_a_root_commit_and_a_merge_need_no_decision(empty):
    empty.commit(REDIS)
    empty.git("switch", "--quiet", "--create", "side")
    empty.sneak({"Dockerfile": "FROM scratch\n", "a.txt": "side\n"})
    empty.git("switch", "--quiet", "main")
    empty.commit({"a.txt": "main\n"})
    empty.set_phase("plan")
    assert not empty.try_git("merge", "side").ok
    assert empty.try_commit({"a.txt": "both\n"}).rules == []


def test_a_manifest_that_does_not_parse_is_never_an_error(project):
    result = project.try_commit({"package.json": "{ <<<<<<< \0", "pyproject.toml": "[[[["})
    assert result.rules == [] and "note:" in result.err


def test_touching_the_record_that_chose_a_dependency_does_not_explain_dropping_it(project):
    project.commit(USE_REDIS | REDIS | {"src/app.py": "x = 2\n"})
    touched = {path: text + "\nSee the wiki.\n" for path, text in USE_REDIS.items()}
    assert project.try_commit(touched | requirements("flask==3.0")).rules == ["decision/missing"]
    project.must("decide", "--extend", "7")
    assert project.try_commit().rules == []
