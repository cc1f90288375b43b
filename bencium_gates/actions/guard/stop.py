"""An agent is about to hand its work back."""

from bencium_gates.actions.guard.place import advised, key_of, move_into, worded
from bencium_gates.engine.edit import AsIfStaged, Edits
from bencium_gates.git import worktree
from bencium_gates.hosts.agents.agent import Agent, Event, Json

_LEAD = "The uncommitted work could not be committed as it is. Put right what is yours, or tell the user; then stop."


def handle(agent: Agent, event: Event) -> Json | None:
    """Agents stop after every turn, so a chat hears of each finding once."""
    if not move_into(event.folder) or not (paths := worktree.uncommitted()):
        return None
    repo = AsIfStaged(cached=True)
    if repo.is_combining:
        return None
    repo.take(paths, {})
    key = f"told-{key_of(event.speaker)}"
    told = repo.cache.get(key) or []
    news = [finding for finding in Edits(repo).as_a_commit() if finding.key not in told]
    if not news:
        return None
    repo.cache.put(key, [*told, *(finding.key for finding in news)])
    return agent.remind(f"{_LEAD}\n\n{worded(advised(news))}")
