"""Studies run in the background: the shared pool, and how a page waits for it."""
