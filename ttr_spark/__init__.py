"""ttr-spark."""
