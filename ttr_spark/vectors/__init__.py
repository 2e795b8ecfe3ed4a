"""Index vectors, window sums and nearest neighbours. No Spark here."""
