"""Reads shell scripts, package.json scripts and Makefiles, to tell what a command executes."""
