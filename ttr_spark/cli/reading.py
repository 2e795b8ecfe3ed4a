"""The commands that only read, and start no JVM."""

import sys
from argparse import Namespace
from pathlib import Path

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command, add_format, positive
from ttr_spark.cli.output import print_table, say

_MOST_ROWS_SHOWN = 10_000


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "export", export)
    parser.add_argument(
        "--out", required=True, metavar="FILE", help="ends in .csv, .xlsx, .jsonl or .parquet"
    )
    parser.add_argument(
        "--format",
        choices=["csv", "xlsx", "jsonl", "parquet", "vosviewer"],
        help="by default, as the name says",
    )
    parser.add_argument("--top", type=positive, metavar="N", help="only the best N; all by default")

    parser = add_command(commands, "sql", sql)
    parser.add_argument("query", metavar="QUERY", help="in DuckDB's SQL; SHOW TABLES lists the tables")
    add_format(parser)


def export(options: Namespace) -> None:
    """Write the ranked terms, best first, or a map of them for VOSviewer."""
    from ttr_spark.query.export import network_file

    count = api.export(options.out, workspace=options.workspace, top=options.top, format=options.format)
    links = f", and their links to {network_file(Path(options.out))}" if options.format == "vosviewer" else ""
    say(f"Wrote {count:,} terms to {options.out}{links}")


def sql(options: Namespace) -> None:
    """Query the workspace's tables by their bare names."""
    from ttr_spark.formats.export import write_csv
    from ttr_spark.query.reader import WorkspaceReader, query_errors

    batches = WorkspaceReader(options.workspace).stream(options.query)
    with query_errors():
        if options.format == "csv":
            write_csv(batches, sys.stdout.buffer)
            return
        rows: list[tuple] = []
        for batch in batches:
            rows += zip(
                *(column[: _MOST_ROWS_SHOWN + 1].to_pylist() for column in batch.columns), strict=True
            )
            if len(rows) > _MOST_ROWS_SHOWN:
                break
    print_table(batches.schema.names, rows[:_MOST_ROWS_SHOWN])
    if len(rows) > _MOST_ROWS_SHOWN:
        say(f"These are the first {_MOST_ROWS_SHOWN:,} rows. For all, add --format csv.")
