"""The guard: the hooks' judge, asked by a coding agent before it acts. Agents call it often, so it loads little."""
