"""pom.xml."""

from __future__ import annotations

from ..text import VERSION, is_version
from . import xml_syntax

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..manifest import Manifest

_VERSIONED = {"project", "parent", "dependency", "plugin", "extension", "path", "annotationprocessorpath"}
_OWN_GROUP = ("${project.groupId}", "${project.parent.groupId}")
_OWN_VERSION = ("${project.version}", "${project.parent.version}", "${revision}")


def read(text: str, manifest: Manifest) -> object:
    elements, tokens = xml_syntax.load(text, manifest)
    if not elements:
        return None
    project = elements[0]
    own_group = project.value("groupid") or project.children.get("parent", project).value("groupid")
    artifact = project.value("artifactid")
    manifest.describe(artifact, project.value("description"), f"{own_group}:{artifact}")

    is_managed = False
    for element in elements:
        if element.tag == "dependencies":
            is_managed = element.parent == "dependencymanagement"
        # A managed entry only pins a version, unless it imports a bill of materials.
        elif element.tag == "dependency" and (not is_managed or element.value("scope") == "import"):
            group, artifact, version = map(element.value, ("groupid", "artifactid", "version"))
            is_member = group in _OWN_GROUP or (group == own_group and version in ("", *_OWN_VERSION))
            if artifact:
                manifest.add(f"{group}:{artifact}", "." if is_member else None)

    versions = [element for element in elements if element.tag == "version" and element.parent in _VERSIONED]
    references = {element.text.lower() for element in versions}
    for element in elements:
        # A parent pom may be what reads "<jackson.version>", so the name alone must do.
        is_named_so = element.tag.endswith("version") and not element.tag.startswith(("java.", "jdk", "maven.compiler"))
        if element.parent == "properties" and (is_named_so or f"${{{element.tag}}}" in references):
            versions.append(element)
    for element in versions:
        if is_version(element.text):
            element.text = VERSION
    return xml_syntax.shape(tokens)
