"""The HTML report. No Spark here."""
