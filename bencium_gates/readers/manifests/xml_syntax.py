"""XML files, whole or broken. A scanner, since a parser gives up at the first fault and expands entities."""

import re

_TOKEN = re.compile(
    r"(<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<![A-Za-z][^<>]*+>?)"
    r"|<!\[CDATA\[(.*?)(?:\]\]>|\Z)"
    r"""|<(/?)([\w:.-]++)((?:[^<>"']++|"[^<"]*+"|'[^<']*+'|["'])*)(>?)"""
    r"|([^<]++|<)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*+=\s*+(?:"([^"]*+)"?|'([^']*+)'?)""")
_DEEPEST = 64


class XmlElement:
    def __init__(self, tag: str, attributes: dict[str, str], ancestors: list["XmlElement"]) -> None:
        self.tag = tag
        self.attributes = attributes
        self.ancestors = ancestors  # from the root
        self.parent = ancestors[-1].tag if ancestors else ""
        self.children: dict[str, XmlElement] = {}  # the first of each tag
        self.text = ""

    def value(self, key: str) -> str:
        """An attribute, or the text of a child."""
        return self.attributes.get(key) or (self.children[key].text if key in self.children else "")


class XmlFile:
    """The elements in order, with their tags and attribute names in lower case."""

    def __init__(self, text: str) -> None:
        self.elements: list[XmlElement] = []
        self.parses = True
        self._tokens: list[object] = []
        self._open: list[XmlElement] = []
        for match in _TOKEN.finditer(text):
            aside, cdata, slash, tag, attributes, end, words = match.groups("")
            if len(self._open) > _DEEPEST:
                break
            self.parses &= bool(end) if tag else words != "<" and not aside.startswith("<!ENTITY")
            if slash:
                self._close(tag.lower())
            elif tag:
                self._start(tag.lower(), attributes)
            elif aside:
                self._tokens.append(aside)
            elif content := (cdata + words).strip():
                self._add_text(content)
        self.parses &= bool(self.elements) and not self._open

    def shape(self) -> list[object]:
        """Everything but the layout, with the elements as they are now."""
        return [(it.tag, it.attributes, it.text) if isinstance(it, XmlElement) else it for it in self._tokens]

    def _start(self, tag: str, attributes: str) -> None:
        values = {key.lower(): (double or single).strip() for key, double, single in _ATTRIBUTE.findall(attributes)}
        element = XmlElement(tag, values, self._open.copy())
        if self._open:
            self._open[-1].children.setdefault(tag, element)
        self.elements.append(element)
        self._tokens.append(element)
        self._open.append(element)
        if attributes.endswith("/"):
            self._close(tag)

    def _close(self, tag: str) -> None:
        self._tokens.append(("/", tag))
        tags = [element.tag for element in reversed(self._open)]
        self.parses &= tags[:1] == [tag]
        if tag in tags:
            del self._open[-1 - tags.index(tag) :]

    def _add_text(self, content: str) -> None:
        self.parses &= bool(self._open)
        if self._open and not self._open[-1].text:
            self._open[-1].text = content
        else:
            self._tokens.append(content)
