"""Our own files, one module to a format. A library that parses one is imported when it is first needed."""
