"""Python agents as outside agents: pickled for worker processes, and served over the protocol."""
