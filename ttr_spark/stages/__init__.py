"""DataFrame in, DataFrame out: one module for each table that a run derives."""
