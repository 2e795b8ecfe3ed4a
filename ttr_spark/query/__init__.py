"""Reading a workspace without a JVM: delta-rs finds a table's files, and DuckDB reads them."""
