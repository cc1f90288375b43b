"""Skipping a test is as good as deleting it."""

from bencium_gates.rules.weakened_tests import rule_against

RULE = rule_against("test-skipped", "a test no longer runs", "let the test run, and fix the code")
