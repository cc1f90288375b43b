"""Reads project."""
