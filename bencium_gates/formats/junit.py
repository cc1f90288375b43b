"""JUnit reports: which tests a check really ran."""

import glob
import os
import re
import time
from collections.abc import Iterator, Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from bencium_gates.core.errors import BadFile
from bencium_gates.formats.text import tidy
from bencium_gates.git.disk import read_file

_MAX_REPORT_BYTES = 100_000_000  # a large suite writes a large report
_NOT_RUN = ("notrun", "disabled", "skipped")  # CTest and GoogleTest may say so in an attribute alone
_CLOCK_GRAIN_SECONDS = 2  # the coarsest modification time among common file systems


class Reported(NamedTuple):
    """A test, as a report tells of it."""

    name: str
    suite: str
    classname: str
    status: str  # passed, failed or skipped
    file: str = ""
    message: str = ""  # of its failure


def report_files(pattern: str) -> list[str]:
    return [
        os.path.normpath(path)
        for path in ([pattern] if os.path.isfile(pattern) else glob.glob(pattern, recursive=True))
    ]


class ExpectedReport:
    """Made before its check runs, so that it can tell this run's files from the last run's."""

    def __init__(self, pattern: str) -> None:
        self._pattern, self._start = pattern, time.time()
        self._before = {path: os.stat(path).st_mtime_ns for path in report_files(pattern)}

    def cases(self) -> list[Reported]:
        times = {path: os.stat(path).st_mtime_ns for path in sorted(report_files(self._pattern))}
        earliest = (self._start - _CLOCK_GRAIN_SECONDS) * 1e9
        fresh = [path for path, when in times.items() if when != self._before.get(path) and when >= earliest]
        if not fresh:
            raise BadFile("this run did not write the report", path=self._pattern)
        cases = [case for path in fresh for case in _read(path)]
        if not cases:
            raise BadFile("the report holds no test that ran", path=self._pattern)
        return cases


def _read(path: str) -> Iterator[Reported]:
    try:
        root = ElementTree.fromstring(read_file(path, _MAX_REPORT_BYTES))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise BadFile(f"the report is not valid XML: {error}", path=path) from None
    # Node's runner puts cases straight under <testsuites>, where a walk by suite would miss them.
    return (_reported(case, suite) for suite in root.iter() for case in suite.findall("testcase"))


def _reported(case: ElementTree.Element, suite: ElementTree.Element) -> Reported:
    faults = [part for part in case if part.tag in ("failure", "error")]
    status = "skipped" if case.find("skipped") is not None or case.get("status") in _NOT_RUN else "passed"
    return Reported(
        tidy(case.get("name", "")),
        suite.get("name", ""),
        case.get("classname", ""),
        "failed" if faults else status,
        case.get("file", ""),
        "\n".join(map(_message, faults)),
    )


def _message(fault: ElementTree.Element) -> str:
    """Node's short message says only that the test failed, and pytest's only that collecting did."""
    short, long = fault.get("message", ""), (fault.text or "").strip()
    errors = "\n".join(line[1:].strip() for line in long.splitlines() if line.startswith("E "))
    return errors or (long if short in ("", "test failed") else short)


def named(cases: Sequence[Reported], wanted: str) -> list[Reported]:
    """The cases with this name, with all their parameters. An owner before `::`, `.`, `#` or ` > ` narrows it."""
    wanted = tidy(wanted)

    def is_called(case: Reported, name: str) -> bool:
        bare = (case.name, *(case.name.partition(mark)[0] for mark in "[({/"))
        joined = (f"{case.suite} {name}", name.replace(" > ", " "))  # Jest puts only a space after a suite's title
        return name in bare or case.name in joined or case.name.endswith((f" > {name}", f"::{name}"))

    exact = [case for case in cases if is_called(case, wanted)]
    qualified = re.fullmatch(r"(.+)(?:::| > |[.#])(.+)", wanted.partition("[")[0])
    if exact or not qualified:
        return exact
    name = wanted[qualified.start(2) :]
    owners = set(re.findall(r"\w+", re.sub(r"\.py\b|^crate::", "", qualified[1])))
    return [case for case in cases if is_called(case, name) and owners <= _owners(case)]


def _owners(case: Reported) -> set[str]:
    """nextest puts the modules in a test's name, and spells the crate `my-crate` where Rust has `my_crate`."""
    place = f"{case.suite} {case.classname} {case.name.partition('[')[0].rpartition('::')[0]}"
    return set(re.findall(r"\w+", f"{place} {place.replace('-', '_')}"))
