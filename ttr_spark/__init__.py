"""Find and rank the technologies in a corpus of papers or patents. Only the names here are public."""

from ttr_spark.api import export, run, sql, train_tagger
from ttr_spark.errors import TtrError
from ttr_spark.results import RunSummary
from ttr_spark.version import __version__

__all__ = ["RunSummary", "TtrError", "__version__", "export", "run", "sql", "train_tagger"]
