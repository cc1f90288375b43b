"""The token for the CI service and for the ledger. No command of the user's may see it."""

import os
from functools import cache

VARIABLE = "BENCIUM_TOKEN"


@cache
def token() -> str:
    """The first call takes it out of the environment, so nothing that we start inherits it."""
    return os.environ.pop(VARIABLE, "").strip()
