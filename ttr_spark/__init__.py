"""Find and rank the technologies in a corpus of papers or patents. Only the names here are public."""

from ttr_spark.api import explain, export, import_labels, remove, run, sql, suggest_labels, train_tagger
from ttr_spark.errors import TtrError
from ttr_spark.results import Explanation, LabelImport, RunSummary
from ttr_spark.version import __version__

__all__ = [
    "Explanation",
    "LabelImport",
    "RunSummary",
    "TtrError",
    "__version__",
    "explain",
    "export",
    "import_labels",
    "remove",
    "run",
    "sql",
    "suggest_labels",
    "train_tagger",
]
