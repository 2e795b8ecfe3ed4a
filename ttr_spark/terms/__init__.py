"""Tag patterns, candidates and their variants. No Spark here."""
