"""The stacks whose tools leave little to choose."""

import re

from bencium_gates.readers.manifests.json_syntax import parse_json
from bencium_gates.readers.project.stack import Action, Part, Setup, Stack, Tests

_GRADLE_FILES = ("settings.gradle", "settings.gradle.kts", "build.gradle", "build.gradle.kts")


def _holds(part: Part, pattern: str) -> bool:
    return any(map(re.compile(pattern).search, part.paths))


def _nothing(_: Part) -> Setup:
    """Its tools fetch what they need."""
    return Setup()


def _go_tests(part: Part) -> Tests | None:
    return Tests("go test ./...", part.full("go.mod")) if _holds(part, r"_test\.go$") else None


def _rust_tests(part: Part) -> Tests:
    is_workspace = bool(re.search(r"(?m)^\[workspace[].]", part.text("Cargo.toml")))
    options = f"{' --workspace' if is_workspace else ''}{' --locked' if part.has('Cargo.lock') else ''}"
    return Tests(f"cargo test{options}", part.full("Cargo.toml"), runs_children=is_workspace)


def _jvm_tests(part: Part) -> Tests:
    if part.has("pom.xml"):
        command = "./mvnw -B test" if part.has("mvnw") else "mvn -B test"
    else:
        command = "./gradlew test" if part.has("gradlew") else "gradle test"
    return Tests(command, part.full(part.first("pom.xml", *_GRADLE_FILES)), runs_children=True)


def _jvm_setup(part: Part) -> Setup:
    """GitHub's runner defaults to Java 17."""
    setting = r"<java\.version>|<maven\.compiler\.release>|JavaLanguageVersion\.of\(|jvmToolchain\("
    wanted = re.search(rf"(?:{setting})(1[89]|[2-9]\d)\b", part.text("pom.xml", *_GRADLE_FILES))
    inputs = {"distribution": "temurin", "java-version": wanted[1]} if wanted else None
    return Setup(actions=[Action("actions/setup-java@v5", inputs)] if inputs else [])


def _ruby_tests(part: Part) -> Tests | None:
    if _holds(part, r"^spec/.*_spec\.rb$"):
        return Tests("bundle exec rspec", f"{part.full('Gemfile')} and {part.full('spec/')}")
    if _holds(part, r"^test/(.*_test|(.*/)?test_.*)\.rb$") and part.has("bin/rails", "Rakefile"):
        command = "bin/rails test" if part.has("bin/rails") else "bundle exec rake test"
        return Tests(command, f"{part.full('Gemfile')} and {part.full('test/')}")
    return None


def _ruby_setup(part: Part) -> Setup:
    version = {} if part.has(".ruby-version", ".tool-versions") else {"ruby-version": "ruby"}
    folder = {"working-directory": part.folder} if part.folder else {}
    return Setup(lines=["bundle install"], actions=[Action("ruby/setup-ruby@v1", version | folder)])


def _php_tests(part: Part) -> Tests | None:
    scripts = (parse_json(part.text("composer.json")) or {}).get("scripts")
    if isinstance(scripts, dict) and scripts.get("test"):
        return Tests("composer test", f'the script "test" in {part.full("composer.json")}')
    settings = part.first("phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml")
    runner = "pest" if "pestphp/pest" in part.text("composer.json") else "phpunit"
    return Tests(f"vendor/bin/{runner}", part.full(settings)) if settings else None


def _php_setup(_: Part) -> Setup:
    return Setup(lines=["composer install --no-interaction"])


def _dotnet_tests(part: Part) -> Tests | None:
    solutions = [path for path in part.paths if re.fullmatch(r"\w[\w.-]*\.slnx?", path)]
    if solutions and _holds(part, r"(?i)tests?\b[^/]*\.[cf]sproj$"):
        return Tests(f"dotnet test {solutions[0]}", part.full(solutions[0]), runs_children=True)
    return None


def _elixir_tests(part: Part) -> Tests:
    return Tests("mix test", part.full("mix.exs"), runs_children="apps_path" in part.text("mix.exs"))


def _elixir_setup(_: Part) -> Setup:
    action = Action("erlef/setup-beam@v1", {"otp-version": "27", "elixir-version": "1.18"})
    return Setup(lines=["mix deps.get"], actions=[action])


GO = Stack("go", ("Go",), r"go\.mod", _go_tests, _nothing, "golang:1")
RUST = Stack("rust", ("Rust",), r"Cargo\.toml", _rust_tests, _nothing, "rust:1")
JVM = Stack(
    "jvm",
    ("Java", "Kotlin", "Scala"),
    r"pom\.xml|(settings|build)\.gradle(\.kts)?",
    _jvm_tests,
    _jvm_setup,
    "maven:3",
)
RUBY = Stack("ruby", ("Ruby",), "Gemfile", _ruby_tests, _ruby_setup, "ruby:3")
PHP = Stack("php", ("PHP",), r"composer\.json", _php_tests, _php_setup, "composer:2")
DOTNET = Stack("dotnet", ("C#",), r".*\.slnx?", _dotnet_tests, _nothing, "mcr.microsoft.com/dotnet/sdk")
ELIXIR = Stack("elixir", ("Elixir",), r"mix\.exs", _elixir_tests, _elixir_setup, "elixir:1.18")
