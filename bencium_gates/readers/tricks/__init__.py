"""Tricks in source that turn tests green: it notices them, stops them, blunts them or recites their answers.

Nearly every commit loads `paths`, `cues` and `suppressions`, so those import no parser and compile no pattern.
"""
