"""pom.xml and .mvn/maven.config."""

from bencium_gates.readers.manifests.xml_syntax import XmlElement, XmlFile
from bencium_gates.readers.scripts.shell import arguments, possible_options
from bencium_gates.readers.settings import jacoco
from bencium_gates.readers.settings.selection import Selection

_LENIENCIES = ("maven.test.failure.ignore", "testFailureIgnore")
_SWITCHES = ("skipTests", "skipITs", "maven.test.skip", *_LENIENCIES)
_FILTERS = ("excludedGroups", "groups", "test")
_SPELLINGS = {name.lower(): name for name in (*_SWITCHES, *_FILTERS)}
_TEST_PLUGINS = ("surefire-plugin", "failsafe-plugin")


def read(name: str, text: str, selection: Selection) -> None:
    if name.endswith(".config"):
        _read_options(text, selection)
    elif any(word in text for word in (*_SWITCHES, *_TEST_PLUGINS, "<limit")):
        elements = XmlFile(text).elements
        in_force = list(filter(_is_in_force, elements))
        if "<limit" in text:  # a floor in a profile is met by whoever asks for the profile
            jacoco.read_maven(elements, in_force, selection)
        for element in in_force:
            _read_element(element, selection)


def _read_element(element: XmlElement, selection: Selection) -> None:
    tag = _SPELLINGS.get(element.tag, element.tag)
    if tag in _SWITCHES and element.text == "true":
        _switch(tag, selection)
    elif _configures_tests(element):
        _read_plugin_setting(tag, element.text, selection)


def _read_options(text: str, selection: Selection) -> None:
    for option, value in possible_options(arguments(text)):
        key, _, setting = value.partition("=")
        if option == "-D" and key in _SWITCHES and setting != "false":
            _switch(key, selection)
    selection.leniencies.update({"-fn", "--fail-never"}.intersection(arguments(text)))


def _switch(name: str, selection: Selection) -> None:
    (selection.leniencies.add if name in _LENIENCIES else selection.switch_off)(name)


def _is_in_force(element: XmlElement) -> bool:
    """A profile that must be asked for changes nothing by itself."""
    return all("activation" in above.children for above in element.ancestors if above.tag == "profile")


def _configures_tests(element: XmlElement) -> bool:
    return any(
        above.value("artifactid").endswith(_TEST_PLUGINS) for above in element.ancestors if above.tag == "plugin"
    )


def _read_plugin_setting(tag: str, value: str, selection: Selection) -> None:
    if (tag, value) == ("skip", "true"):
        selection.switch_off(tag)
    elif tag == "exclude":
        selection.ignore(tag, value, is_path="#" not in value)  # "ATest#method"
    elif tag == "include":
        selection.include(tag, [value])
    elif tag in _FILTERS and value[:1] not in ("", "$"):
        selection.filter(f"{tag} {value}")
