"""Trends, measures of a ranking, and agreement. No Spark here."""
