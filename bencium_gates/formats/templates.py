"""Renders the shipped templates."""

import json
import shlex
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bencium_gates.core.text import as_markdown
from bencium_gates.formats.markdown import as_prose
from bencium_gates.formats.text import as_code

SHIPPED = Path(__file__).parent.parent / "shipped"


@cache
def _environment(is_html: bool) -> Environment:
    # Workflows use {{ }} for themselves. Escaping goes by the page, not by the file, as macros are shared with text.
    environment = Environment(
        loader=FileSystemLoader(SHIPPED, followlinks=True),
        variable_start_string="<<",
        variable_end_string=">>",
        undefined=StrictUndefined,
        autoescape=is_html,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        code=as_code,
        markdown=as_markdown,
        prose=as_prose,
        shell=shlex.quote,
        yaml=lambda value: json.dumps(value, ensure_ascii=False),
    )
    return environment


def render(template: str, /, **values: Any) -> str:
    return _environment(template.endswith(".html")).get_template(template).render(values)
