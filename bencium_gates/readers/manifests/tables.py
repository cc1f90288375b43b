"""Looks into a parsed file, which may hold anything anywhere."""

Table = dict[str, object]


def table(value: object, *keys: str) -> Table:
    """The table at these keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def strings(value: object) -> list[str]:
    """The strings of a list, or the one string."""
    return [entry for entry in (value if isinstance(value, list) else [value]) if isinstance(entry, str)]


def folder_of_source(source: object) -> object:
    """Where a Python package comes from, if its table names a folder."""
    fields = table(source)
    if fields.get("workspace"):
        return "."
    path = fields.get("path")
    return None if isinstance(path, str) and path.endswith((".whl", ".gz", ".zip")) else path
