"""A receipt is worth only as much as its commands. One module to each place where they can be weakened."""

from functools import partial

from bencium_gates.rules.integrity import integrity_rule

check_weakened = partial(integrity_rule, "integrity/check-weakened")
CHANGED = "a check is changed or removed"
KEEP_IT = ("keep the check as it was; a new one can be added beside it",)
