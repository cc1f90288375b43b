"""Reads what test runners are told to leave out, to forgive and to demand.

Each runner has a module with `read(name, text, selection)`, and a line in the table of readers/paths/settings.py.
"""
