"""Bytes to records and labels, and tables to files. No Spark here."""
