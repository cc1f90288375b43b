"""A test that cannot fail proves nothing."""

from bencium_gates.rules.weakened_tests import rule_against

RULE = rule_against(
    "assertion-weakened", "a test no longer checks anything", "put its assertions back, and fix the code"
)
