"""Paragraphs, sentences, tokens, tags and lemmas. No Spark here."""
