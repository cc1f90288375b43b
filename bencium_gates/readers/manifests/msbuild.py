"""MSBuild project files, and central package versions."""

import re

from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import VERSION, is_version
from bencium_gates.readers.manifests.xml_syntax import XmlElement, XmlFile

_REFERENCES = ("packagereference", "globalpackagereference")
_VERSIONED = (*_REFERENCES, "packageversion")
_OWN_VERSIONS = ("version", "versionprefix", "packageversion", "assemblyversion", "fileversion")


def read(text: str, manifest: Manifest) -> object:
    file = XmlFile(text)
    manifest.parses &= file.parses
    for element in file.elements:
        if element.tag in _REFERENCES:
            for name in element.attributes.get("include", "").split(";"):
                manifest.add(name)
        elif element.tag == "packageid":
            manifest.describe(element.text)
        elif element.tag == "description":
            manifest.describe(None, element.text)
    _mask_versions(file.elements)
    return file.shape()


def _mask_versions(elements: list[XmlElement]) -> None:
    properties = set(_OWN_VERSIONS)
    for element in elements:
        if element.tag in _VERSIONED:
            properties.update(re.findall(r"^\$\((\w+)\)$", element.value("version").lower()))
            for key in ("version", "versionoverride"):
                if is_version(element.attributes.get(key)):
                    element.attributes[key] = VERSION
    for element in elements:
        if element.tag in properties and element.parent in ("propertygroup", *_VERSIONED) and is_version(element.text):
            element.text = VERSION
