"""Readers of what users write for other tools: tests, test settings, manifests and scripts."""
