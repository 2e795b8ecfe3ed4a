"""The papers' experiments that need Spark."""
