"""One thin module to a verb."""
