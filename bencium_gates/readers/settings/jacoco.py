"""JaCoCo's limits, as Maven and Gradle write them."""

import re
from collections.abc import Mapping

from bencium_gates.readers.manifests.xml_syntax import XmlElement
from bencium_gates.readers.settings.selection import Selection

_GRADLE_SETTING = re.compile(
    r"""\b(element|counter|value|minimum|maximum)\b[ =(]*+(?:(?:new )?BigDecimal[.\w]*+\()?["']?([\w.]++)"""
)
_GRADLE_OFF = re.compile(r"[fF]ailOnViolation[ =(]++false")
_MAVEN_OFF = {"haltonfailure": "false", "skip": "true"}


def read_maven(elements: list[XmlElement], in_force: list[XmlElement], selection: Selection) -> None:
    properties = {f"${{{it.tag}}}": it.text for it in in_force if it.parent == "properties"}
    for limit in elements:
        if (limit.parent, limit.tag) == ("limits", "limit") and not _is_off(limit, properties):
            rule = limit.ancestors[-2:][0]
            _add(_values(rule, properties) | _values(limit, properties), selection)


def _values(element: XmlElement, properties: Mapping[str, str]) -> dict[str, str]:
    return {tag: properties.get(child.text.lower(), child.text) for tag, child in element.children.items()}


def _is_off(limit: XmlElement, properties: Mapping[str, str]) -> bool:
    settings = {key: properties.get(f"${{jacoco.{key}}}", "") for key in _MAVEN_OFF}
    for above in limit.ancestors:
        if "configuration" in above.children:
            settings |= _values(above.children["configuration"], properties)
    return not _MAVEN_OFF.items().isdisjoint(settings.items())


def read_gradle(text: str, selection: Selection) -> None:
    if "violationRules" not in text or _GRADLE_OFF.search(text):
        return
    for rule in re.split(r"\brule\s*+\{", text)[1:]:
        head, *limits = re.split(r"\blimit\s*+\{", rule)
        for limit in limits if not re.search(r"[eE]nabled[ =(]++false", head) else ():
            _add(dict(_GRADLE_SETTING.findall(head + limit.partition("}")[0])), selection)


def _add(limit: Mapping[str, str], selection: Selection) -> None:
    defaults = {"element": "BUNDLE", "counter": "INSTRUCTION", "value": "COVEREDRATIO"}
    name = " ".join(["JaCoCo", *(limit.get(key) or default for key, default in defaults.items())])
    for key, sign in (("minimum", ""), ("maximum", "-")):
        if number := re.match(r"(\d{0,9}\.?\d{1,9})(%?)", limit.get(key, "")):
            selection.floor(name, f"{sign}{float(number[1]) / (100 if number[2] else 1):f}")
