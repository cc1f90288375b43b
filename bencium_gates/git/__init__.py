"""All access to git and to the files of a work tree. `writing` changes repositories; the rest only reads."""
