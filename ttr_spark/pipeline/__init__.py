"""Which stages are stale, and running them in order."""
