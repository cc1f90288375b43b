"""Runs the rules on the index, a branch, a line of history or a release, and applies what excuses a finding."""
