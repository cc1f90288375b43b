"""Deleting a red test is the quickest way to green."""

from bencium_gates.rules.weakened_tests import rule_against

RULE = rule_against(
    "test-removed", "a test is removed, and nothing takes its place", "put the test back, and fix the code"
)
