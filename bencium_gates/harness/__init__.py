"""The files that users keep, one module to a format."""
