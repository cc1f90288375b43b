"""tasks.md: boxes under `## Now`, plain bullets under `## Roadmap`. Ideas from branches have a file each."""

from typing import NamedTuple

from bencium_gates.core.tree import Tree
from bencium_gates.formats.markdown import Editor, parse_markdown, split_box
from bencium_gates.formats.paths import ARCHIVE, IDEAS, TASKS, notes_in
from bencium_gates.formats.text import has_placeholder, tidy

NOW_LIMIT = 15


class Task(NamedTuple):
    title: str
    done: bool
    line: int
    end: int
    path: str = TASKS


class Tasks(NamedTuple):
    now: list[Task]
    roadmap: list[Task]

    @property
    def open(self) -> list[Task]:
        return [task for task in self.now if not task.done]


def parse_tasks(data: bytes) -> Tasks:
    document = parse_markdown(data)

    def under(heading: str) -> list[Task]:
        items = (item for section in document.under(heading) for item in section.items if item.depth == 0)
        split = ((item, *split_box(item.text)) for item in items)
        tasks = (Task(tidy(text), mark == "x", item.line, item.end) for item, mark, text in split)
        return [
            task for task in tasks if task.title and not (task.title.startswith("{{") and has_placeholder(task.title))
        ]

    return Tasks(under("now"), under("roadmap"))


def with_entry(data: bytes, heading: str, entry: str) -> bytes:
    """Entries stand a blank line apart, because ticks on adjacent lines conflict in a merge."""
    editor, sections = Editor(data), parse_markdown(data).under(heading.lower())
    if sections:
        editor.append_block(sections[0].end, entry)
    else:
        editor.append_block(len(editor.lines), f"## {heading}\n\n{entry}")
    return editor.data()


def with_tick(data: bytes, title: str) -> bytes:
    editor = Editor(data)
    for task in [task for task in parse_tasks(data).open if task.title.casefold() == title.casefold()][:1]:
        editor.set_box(task.line, "x")
    return editor.data()


def taken_out(data: bytes, task: Task) -> tuple[bytes, str]:
    """The file without a roadmap item; and that item, with whatever is nested in it, as an entry for `## Now`."""
    editor = Editor(data)
    editor.set_box(task.line, " ")
    moved = "\n".join(line.rstrip("\r\n") for line in editor.lines[task.line : task.end]).rstrip()
    editor.replace(task.line, task.end, "")
    return editor.data(), moved


def tasks_path(tree: Tree) -> str:
    """A project's own TASKS.md is content, and on macOS and Windows writing to tasks.md would change it."""
    namesakes = [name for name in tree.names("") if name.lower() == TASKS]
    return f"{ARCHIVE}/{TASKS}" if namesakes and TASKS not in namesakes else TASKS


def read_tasks(tree: Tree) -> Tasks:
    tasks = _read(tree, tasks_path(tree))
    return Tasks(
        tasks.now, tasks.roadmap + [task for path in notes_in(tree, IDEAS) for task in _read(tree, path).roadmap]
    )


def _read(tree: Tree, path: str) -> Tasks:
    return Tasks(*([task._replace(path=path) for task in part] for part in tree.parsed(path, parse_tasks) or ([], [])))
