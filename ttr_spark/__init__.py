"""Find and rank the technologies in a corpus of papers or patents. Only the names here are public."""

from ttr_spark.api import (
    evaluate,
    explain,
    export,
    import_labels,
    remove,
    report,
    run,
    sql,
    suggest_labels,
    sweep,
    tag,
    train_tagger,
    trends,
)
from ttr_spark.errors import TtrError
from ttr_spark.results import Explanation, LabelImport, RunSummary
from ttr_spark.version import __version__

__all__ = [
    "Explanation",
    "LabelImport",
    "RunSummary",
    "TtrError",
    "__version__",
    "evaluate",
    "explain",
    "export",
    "import_labels",
    "remove",
    "report",
    "run",
    "sql",
    "suggest_labels",
    "sweep",
    "tag",
    "train_tagger",
    "trends",
]
