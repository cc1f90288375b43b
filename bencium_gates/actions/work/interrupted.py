"""A replay that was cut short, or whose old tests were edited while they stood in."""

from bencium_gates.cli.terminal import labelled, tell
from bencium_gates.core.errors import GateError
from bencium_gates.core.fix import Fix
from bencium_gates.core.text import joined, listed
from bencium_gates.git import swap
from bencium_gates.git.repository import SWAP_JOURNAL, Repository


def open_repository(cached: bool = False) -> Repository:
    """Every verb starts here, so the next command after a crash puts the tests back."""
    repo = Repository(cached)
    try:
        if repo.has_work_tree and swap.recover(repo):
            if edited := swap.unresolved():
                raise edited_stand_ins(edited)
            tell("note: a replay was cut short; the tests are back as they are committed")
    except (GateError, OSError) as error:  # which must not stand in the way of a rollback
        tell(joined(f"warning: {error}", labelled("help", getattr(error, "help", ()))))
    return repo


def edited_stand_ins(paths: list[str]) -> GateError:
    problem = f"these were written to while a replay had the old tests in their place, and are left so:{listed(paths)}"
    set_aside = Fix(
        "to set that aside, and get the present tests back",
        ("git", "stash", "push", "--include-untracked", "--", *paths),
    )
    return GateError(problem, set_aside, Fix("or, if they are now as you want them", ("rm", SWAP_JOURNAL)))
