"""The rules: pure functions from a change and a policy to findings."""
