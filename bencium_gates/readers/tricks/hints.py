"""Signs of a trick in the languages whose source is not parsed. They are too rough to refuse anything."""

import re
from collections.abc import Iterator

from bencium_gates.readers.tricks.paths import source_language

_NUMBER = rb"(?![012]\b)\d+"
_OF_ANY = (
    (b"test", rb'"(?:[^"\n]*/)?(?:tests?|testdata)/[^"\n]*"', "names a file of the tests"),
    (b"return", rb"== %b\)?\s*\{?\s*return %b[;\s]" % (_NUMBER, _NUMBER), "gives a fixed answer to a fixed input"),
    (b"xit(0)", rb"(?:process::exit|os\.Exit|System\.exit)\(0\)", "exits with success"),
)
_SEES = "asks whether it is being tested"
_BY_LANGUAGE = {
    "rust": ((b"cfg!", rb"cfg!\((?:not\()?test\)", _SEES), *_OF_ANY),
    "go": ((b"test", rb'testing\.Testing\(\)|"test\.(?:v|run)"', _SEES), *_OF_ANY),
    "java": ((b'"', rb'"(?:org\.junit|surefire\.)', _SEES), *_OF_ANY),
}


def hints(path: str, old: bytes, new: bytes) -> Iterator[str]:
    """What the file newly does. Rust's own tests come last in it, by custom."""
    old, new = (side.partition(b"#[cfg(test)]\nmod ")[0] for side in (old, new))
    for word, pattern, doing in _BY_LANGUAGE.get(source_language(path) or "", ()):
        if word in new and len(re.findall(pattern, new)) > len(re.findall(pattern, old)):
            yield doing
