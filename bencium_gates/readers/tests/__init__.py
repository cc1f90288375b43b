"""Reads tests."""
