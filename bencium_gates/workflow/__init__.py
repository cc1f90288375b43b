"""The steps of the loop that read a work tree and write records to it."""
