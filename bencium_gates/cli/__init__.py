"""The command line: dispatch, the error boundary, options, and what reaches the terminal."""
