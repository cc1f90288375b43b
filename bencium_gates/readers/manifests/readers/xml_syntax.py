"""XML manifests, whole or broken. A scanner, since a parser gives up at the first fault and expands entities."""

from __future__ import annotations

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_TOKEN = re.compile(
    r"(<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<![A-Za-z][^<>]*+>?)"
    r"|<!\[CDATA\[(.*?)(?:\]\]>|\Z)"
    r"""|<(/?)([\w:.-]++)((?:[^<>"']++|"[^<"]*+"|'[^<']*+'|["'])*)(>?)"""
    r"|([^<]++|<)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?)""")
_DEEPEST = 64


class Element:
    __slots__ = ("attributes", "children", "parent", "tag", "text")

    def __init__(self, tag: str, parent: Element | None, attributes: dict[str, str]) -> None:
        self.tag = tag
        self.parent = parent.tag if parent else ""
        self.attributes = attributes
        self.children: dict[str, Element] = {}  # the first of each tag
        self.text = ""

    def value(self, key: str) -> str:
        """An attribute, or the text of a child."""
        return self.attributes.get(key) or (self.children[key].text if key in self.children else "")


def load(text: str, manifest: Manifest) -> tuple[list[Element], list[object]]:
    """The elements in order, with names in lower case; and every token, for `shape`."""
    elements: list[Element] = []
    tokens: list[object] = []
    stack: list[Element] = []
    for match in _TOKEN.finditer(text):
        aside, cdata, closing, tag, attributes, end, words = match.groups("")
        if not tag:
            content = (cdata or words).strip()
            if content and stack and not stack[-1].text:
                stack[-1].text = content
            elif content or aside:
                tokens.append(content or aside)
            if words == "<" or aside.startswith("<!ENTITY") or (content and not stack):
                manifest.parses = False
            continue
        tag = tag.lower()
        if len(stack) > _DEEPEST:
            break
        if not end:
            manifest.parses = False
        if closing:
            tokens.append(("/", tag))
            if not stack or stack[-1].tag != tag:
                manifest.parses = False
            while any(element.tag == tag for element in stack) and stack.pop().tag != tag:
                pass
            continue
        parent = stack[-1] if stack else None
        pairs = _ATTRIBUTE.findall(attributes)
        element = Element(tag, parent, {key.lower(): (double or single).strip() for key, double, single in pairs})
        if parent:
            parent.children.setdefault(tag, element)
        elements.append(element)
        tokens.append(element)
        if attributes.endswith("/"):
            tokens.append(("/", tag))
        else:
            stack.append(element)
    if stack or not elements:
        manifest.parses = False
    return elements, tokens


def shape(tokens: list[object]) -> list[object]:
    return [(token.tag, token.attributes, token.text) if isinstance(token, Element) else token for token in tokens]
