"""Moves the references to us, in workflows and in pre-commit's settings, to another source."""

import re

from bencium_gates.actions.adoption.source import Source


def with_pins_moved(data: bytes, pins: dict[str, str], source: Source) -> bytes:
    """`pins` are the locations that the file takes us from, each with its revision."""
    text = data.decode(errors="surrogateescape")
    for location, revision in pins.items():
        old, rev = re.escape(location), re.escape(revision)
        text = re.sub(rf"git\+{old}@{rev}(?![\w./-])", lambda _: source.requirement, text)
        text = re.sub(
            rf"(?m)(?<![\w/+]){old}@{rev}(?![\w./-])( +#.*?(?=\r?$))?", lambda pin: source.action or pin[0], text
        )
        listed = rf"""(repo: *["']?){old}(["']?.*\n(?: *#.*\n)* *rev: *)["']?{rev}["']?( +#.*?(?=\r?\n))?"""
        text = re.sub(listed, lambda entry: f'{entry[1]}{source.url}{entry[2]}"{source.revision}"', text)
    return text.encode(errors="surrogateescape")
