"""Reads what `init` needs to know about an existing project."""
