"""The stages from each document's terms to trends. They do not depend on labels."""

from ttr_spark import tables as t
from ttr_spark.analysis.trends import Calendar
from ttr_spark.pipeline.context import Rows, Run, Stage
from ttr_spark.pipeline.request import Request
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.query.trends import read_calendar
from ttr_spark.stages.trends import count_term_years, find_trends


def trend_stages(request: Request) -> list[Stage]:
    values = request.settings.values
    return [
        Stage(t.TERM_YEARS, (t.DOCUMENT_TERMS, t.DOCUMENTS), _term_years, values("incomplete_years")),
        Stage(t.TERM_TRENDS, (t.TERM_YEARS,), _trends, values("trend_years")),
    ]


def _calendar(run: Run) -> Calendar:
    return read_calendar(WorkspaceReader(run.workspace.root))


def _term_years(run: Run) -> Rows:
    buckets = run.buckets(run.workspace.rows(t.DOCUMENT_TERMS) // 2)
    return count_term_years(run.scan(t.DOCUMENT_TERMS), _calendar(run), buckets)


def _trends(run: Run) -> Rows:
    return find_trends(run.scan(t.TERM_YEARS), _calendar(run), run.buckets(run.workspace.rows(t.TERM_YEARS)))
