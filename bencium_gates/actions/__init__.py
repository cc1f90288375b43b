"""One module to a verb. What several verbs share is in the packages beside them."""
