"""The ranker: signals, the cold start, fitting and the phrase encoder. No Spark."""
