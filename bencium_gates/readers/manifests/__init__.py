"""Reads manifests, whole or broken.

Each format has a module with `read(text, manifest)`, which fills the manifest in and returns the file with its
versions masked, and a line in the table of readers/paths/manifests.py. Patterns must stay linear on hostile input.
"""
