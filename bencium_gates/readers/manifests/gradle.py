"""Gradle build scripts. They are programs, so only literal coordinates are read."""

import re
from collections.abc import Iterator

from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import VERSION, is_version

# Strings come first, so that the slashes of a URL or a glob open no comment.
_STRING_OR_COMMENT = re.compile(r"""("[^"\n]*+"|'[^'\n]*+')|//[^\n]*+|/\*.*?(?:\*/|\Z)""", re.DOTALL)
_COORDINATES = re.compile(r"""["']([A-Za-z][\w.-]*+:[A-Za-z][\w.-]*+)(?::([^"':@\n]*+)|(?=["'@]))""")
_NAMED_COORDINATES = re.compile(r"""\bgroup\s*+[:=]\s*+["']([\w.-]++)["']\s*+,\s*+name\s*+[:=]\s*+["']([\w.-]++)""")
_KOTLIN_MODULE = re.compile(r"""\(kotlin\("([\w-]++)""")
_CONFIGURATION = re.compile(
    r"\b(?:\w{0,60}(?:[iI]mplementation|Api|[cC]ompileOnly|[rR]untimeOnly|[aA]nnotationProcessor|Compile|Runtime)"
    r"|api|compile|runtime|classpath|kapt\w*+|ksp\w*+|developmentOnly|platform|mavenBom)\b"
)
_NAMED_VERSION = re.compile(r"""(\b\w{0,60}[vV]ersion\b["']?[\s:=(]++["'])([^"'\n]*+)""")
_PLATFORM_VERSIONS = ("sdk", "java", "jvm", "language", "api")  # settings of the build, not versions of a dependency
_PROJECT_NAME = re.compile(r"""rootProject\.name\s*+=\s*+["']([^"'\n]++)""")


def read(text: str, manifest: Manifest) -> object:
    code = without_comments(text)
    if name := _PROJECT_NAME.search(code):
        manifest.describe(name[1])
    in_list = False  # the arguments of one configuration may run over several lines
    for line in _lines(code):
        declares = in_list or bool(_CONFIGURATION.search(line))
        in_list = declares and line.endswith(("(", ","))
        for module in _modules(line, declares):
            manifest.add(module)
    return _lines(_NAMED_VERSION.sub(_mask_named, _COORDINATES.sub(_mask_coordinates, text)))


def without_comments(text: str) -> str:
    return _STRING_OR_COMMENT.sub(lambda match: match[1] or "", text)


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.split("\n") if line.strip()]


def _modules(line: str, declares: bool) -> Iterator[str]:
    for module, version in _COORDINATES.findall(line):
        # "a:b" alone may be a task's path, and "jdbc:h2:mem" is no library.
        is_library = "." in module and bool(version) and (is_version(version) or version.startswith("$"))
        if declares or (is_library and not line.startswith(("force", "substitute", "details."))):
            yield module
    yield from map(":".join, _NAMED_COORDINATES.findall(line))
    if declares:
        yield from map("org.jetbrains.kotlin:kotlin-{}".format, _KOTLIN_MODULE.findall(line))


def _mask_coordinates(match: re.Match[str]) -> str:
    return f"'{match[1]}:{VERSION}" if match[2] and is_version(match[2]) else match[0]


def _mask_named(match: re.Match[str]) -> str:
    is_setting = any(word in match[1].lower() for word in _PLATFORM_VERSIONS)
    return match[1] + VERSION if is_version(match[2]) and not is_setting else match[0]
