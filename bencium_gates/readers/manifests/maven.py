"""pom.xml."""

from bencium_gates.readers.manifests.manifest import Manifest
from bencium_gates.readers.manifests.masks import VERSION, is_version
from bencium_gates.readers.manifests.xml_syntax import XmlElement, XmlFile

_VERSIONED = {"project", "parent", "dependency", "plugin", "extension", "path", "annotationprocessorpath"}
_OWN_GROUP = ("${project.groupId}", "${project.parent.groupId}")
_OWN_VERSION = ("${project.version}", "${project.parent.version}", "${revision}")


def read(text: str, manifest: Manifest) -> object:
    file = XmlFile(text)
    manifest.parses &= file.parses
    if not file.elements:
        return None
    project = file.elements[0]
    own_group = project.value("groupid") or project.children.get("parent", project).value("groupid")
    own_artifact = project.value("artifactid")
    manifest.describe(own_artifact, project.value("description"), f"{own_group}:{own_artifact}")
    for element in filter(_is_dependency, file.elements):
        group, artifact, version = map(element.value, ("groupid", "artifactid", "version"))
        is_member = group in _OWN_GROUP or (group == own_group and version in ("", *_OWN_VERSION))
        manifest.add(f"{group}:{artifact}", "." if is_member else None)
    for element in _versions(file.elements):
        if is_version(element.text):
            element.text = VERSION
    return file.shape()


def _is_dependency(element: XmlElement) -> bool:
    if element.tag != "dependency" or not element.value("artifactid"):
        return False
    # A managed entry only pins a version, unless it imports a bill of materials.
    is_managed = any(ancestor.tag == "dependencymanagement" for ancestor in element.ancestors[-2:])
    return not is_managed or element.value("scope") == "import"


def _versions(elements: list[XmlElement]) -> list[XmlElement]:
    versions = [element for element in elements if element.tag == "version" and element.parent in _VERSIONED]
    references = {element.text.lower() for element in versions}
    for element in elements:
        # A parent pom may be what reads "<jackson.version>", so the name alone must do.
        is_named_so = element.tag.endswith("version") and not element.tag.startswith(("java.", "jdk", "maven.compiler"))
        if element.parent == "properties" and (is_named_so or f"${{{element.tag}}}" in references):
            versions.append(element)
    return versions
