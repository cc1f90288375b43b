"""How long an unfinished deploy still keeps others out. Two machines' clocks need not agree on that."""

import time
from datetime import datetime

from bencium_gates.git.cache import Cache
from bencium_gates.receipts.deploy import Deploy

_CLOCKS_DIFFER_BY = 3600  # at most; this matters only to a clone that has not watched the limit run out itself


def seconds_left(cache: Cache, start: Deploy) -> float:
    key, now = f"seen-{start.path.rpartition('/')[2]}", time.time()
    first_seen: float | None = cache.get(key)
    if first_seen is None:
        cache.put(key, first_seen := now)
    began_by = min(first_seen, datetime.fromisoformat(start.time).timestamp() + _CLOCKS_DIFFER_BY)
    return began_by + start.facts.get("limit", 0) - now
