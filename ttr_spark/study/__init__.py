"""What the papers measure, from a finished workspace. No Spark here."""
