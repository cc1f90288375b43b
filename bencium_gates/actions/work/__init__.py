"""A work tree, its plans and its records."""
