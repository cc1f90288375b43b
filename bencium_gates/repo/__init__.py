"""All access to git and to the files of a work tree."""
