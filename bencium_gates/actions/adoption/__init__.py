"""Bringing a project under the gates, and checking that it still is."""
