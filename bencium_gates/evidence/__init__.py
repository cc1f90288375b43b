"""Gathering proof: running commands, reading reports, signing."""
