"""MSBuild project files, and central package versions."""

from __future__ import annotations

import re

from ..text import VERSION, is_version
from . import xml_syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_REFERENCES = ("packagereference", "globalpackagereference")
_VERSIONED = (*_REFERENCES, "packageversion")
_OWN_VERSIONS = ("version", "versionprefix", "packageversion", "assemblyversion", "fileversion")


def read(text: str, manifest: Manifest) -> object:
    elements, tokens = xml_syntax.load(text, manifest)
    properties = set(_OWN_VERSIONS)
    for element in elements:
        if element.tag in _REFERENCES:
            for name in element.attributes.get("include", "").split(";"):
                manifest.add(name)
        if element.tag in _VERSIONED:
            properties.update(re.findall(r"^\$\((\w+)\)$", element.value("version").lower()))
            for key in ("version", "versionoverride"):
                if is_version(element.attributes.get(key)):
                    element.attributes[key] = VERSION
        elif element.tag == "packageid":
            manifest.describe(element.text)
        elif element.tag == "description":
            manifest.describe(None, element.text)
    for element in elements:
        if element.tag in properties and element.parent in ("propertygroup", *_VERSIONED) and is_version(element.text):
            element.text = VERSION
    return xml_syntax.shape(tokens)
