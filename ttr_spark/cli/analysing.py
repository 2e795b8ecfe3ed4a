"""The analyst's commands: trends, report and tag. They start no JVM."""

import sys
from argparse import Namespace
from collections.abc import Iterator

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command, add_format, positive
from ttr_spark.cli.output import print_result, print_table, printable, say
from ttr_spark.errors import TtrError

_TRENDS_SHOWN = 50
_TREND_HEADINGS = ("term", "trend", "growth", "low", "high", "recent", "baseline", "first", "peak", "rank")


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "trends", trends)
    parser.add_argument("inputs", nargs="*", metavar="TERM", help="only these terms")
    parser.add_argument("--top", type=positive, metavar="N", help=f"{_TRENDS_SHOWN} by default; all as CSV")
    parser.add_argument("--as-of", type=positive, metavar="YEAR", help="leave out later documents")
    parser.add_argument(
        "--where",
        action="append",
        default=[],
        metavar="FACET=NAME",
        help="such as country=Japan or 'class=G06N*'",
    )
    parser.add_argument("--trend", choices=["new", "rising", "steady", "fading"], help="only this kind")
    parser.add_argument("--all-terms", action="store_true", help="not only the technologies")
    add_format(parser)

    parser = add_command(commands, "report", report)
    parser.add_argument("--out", required=True, metavar="FILE.html")
    parser.add_argument("--title", metavar="TEXT", help="by default, from the workspace's name")
    parser.add_argument(
        "--no-quotes", action="store_true", help="leave out the documents' sentences and titles"
    )

    parser = add_command(commands, "tag", tag)
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files, folders or globs; else standard input"
    )
    parser.add_argument("--text", action="append", default=[], help="or this text")
    parser.add_argument("--all-terms", action="store_true", help="not only the technologies")
    parser.add_argument(
        "--format", choices=["text", "csv"], default="text", help="csv has a row for each mark"
    )


def trends(options: Namespace) -> None:
    """List the technologies that are new, rising or fading."""
    rows = api.trends(
        options.inputs,
        workspace=options.workspace,
        top=options.top or (None if options.format == "csv" else _TRENDS_SHOWN),
        as_of=options.as_of,
        where=options.where,
        trend=options.trend,
        all_terms=options.all_terms,
        progress=say,
    )
    if options.format == "csv":
        print_result(rows, "csv")
    else:
        cells = [
            list(map(_ratio, row.values()))
            for row in rows.drop_columns(["term_id", "evidence", "climbing"]).to_pylist()
        ]
        print_table(_TREND_HEADINGS, cells)


def _ratio(value: object) -> object:
    if not isinstance(value, float):
        return value
    return f"{'>999' if value > 999 else f'{value:.{2 if value < 10 else 0}f}':>6}"


def report(options: Namespace) -> None:
    """Write one HTML page of the technologies, their trends and their map, which works offline."""
    quotes = not options.no_quotes
    size = api.report(options.out, workspace=options.workspace, title=options.title, quotes=quotes)
    say(f"Wrote {options.out} ({size / 1e6:.1f} MB). Open it in a browser.")


def tag(options: Namespace) -> None:
    """Mark the workspace's technologies in new text."""
    import pyarrow as pa

    from ttr_spark.formats.export import write_csv
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.query.tagging import MARKS, Tagger

    tagged = Tagger(WorkspaceReader(options.workspace), all_terms=options.all_terms).tag(_documents(options))
    if options.format == "csv":
        batches = (pa.RecordBatch.from_pylist(marks, MARKS) for _, marks in tagged if marks)
        write_csv(pa.RecordBatchReader.from_batches(MARKS, batches), sys.stdout.buffer)
        return
    for paragraph, marks in tagged:
        text = paragraph["text"]
        for mark in reversed(marks):
            text = f"{text[: mark['char_start']]}[[{mark['mention']}]]{text[mark['char_end'] :]}"
        heading = [f"# {paragraph['doc_id']}"] if options.inputs and not paragraph["paragraph"] else []
        print(*map(printable, [*heading, text]), "", sep="\n")


def _documents(options: Namespace) -> Iterator[tuple[str, str | None, str]]:
    from ttr_spark.formats.corpus import read_records
    from ttr_spark.formats.decoding import decode, storable
    from ttr_spark.formats.records import Columns, Record
    from ttr_spark.storage import locate
    from ttr_spark.storage.listing import list_files

    texts = options.text or ([] if options.inputs else [decode(sys.stdin.buffer.read())])
    yield from ((str(number), None, storable(text)) for number, text in enumerate(texts, 1))
    for location in options.inputs:
        if not (files := [file for file in list_files(locate(location, "input"), None) if not file.is_table]):
            raise TtrError(
                f"There is no file at {location[:100]}. Give a file, a folder or a glob; or --text."
            )
        for file in files:
            with file.path.open("rb") as stream:
                for item in read_records(file.name, stream, Columns()):
                    if isinstance(item, Record):
                        yield item.id or f"{file.name}#{item.position}", item.title, item.text
                    else:
                        say(f"Skipped in {file.name}: {item.detail}")
