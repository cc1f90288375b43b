"""Feeds the gates with the index, a branch, a history or a release."""
