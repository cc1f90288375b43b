"""Reads manifests."""
