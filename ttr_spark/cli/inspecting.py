"""The command that shows how inputs would be read: inspect."""

from argparse import Namespace
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING

from ttr_spark.cli.arguments import Commands, add_command, positive
from ttr_spark.cli.output import printable, say
from ttr_spark.errors import TtrError
from ttr_spark.formats.records import Columns, Record, Reject

if TYPE_CHECKING:
    from ttr_spark.storage.listing import InputFile

_RECORDS_READ, _SHOWN, _WIDTH = 1000, 3, 100


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "inspect", inspect, workspace=False)
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="files, folders or globs")
    parser.add_argument("--config", metavar="FILE", help="as for run")
    parser.add_argument("--set", action="append", default=[], metavar="KEY=VALUE", help="as for run")
    parser.add_argument("--top", type=positive, default=20, metavar="N", help="files to show; 20 by default")


def inspect(options: Namespace) -> None:
    """Show the format, columns and first records of input files, without Spark."""
    from ttr_spark.config.loading import check_settings, choose_overrides, parse_assignments
    from ttr_spark.storage import locate
    from ttr_spark.storage.listing import list_files

    columns = check_settings(choose_overrides({}, options.config, parse_assignments(options.set))).columns()
    files = []
    for location in options.inputs:
        if not (found := list_files(locate(location, "input"), None)):
            raise TtrError(f"There is no file at {location}. Give a file, a folder or a glob.")
        files += found
    for file in files[: options.top]:
        print(*map(printable, _describe(file, columns)), "", sep="\n")
    if len(files) > options.top:
        say(f"{len(files) - options.top:,} more files are not shown. Raise --top to see them.")


def _describe(file: "InputFile", columns: Columns) -> list[str]:
    from ttr_spark.formats.corpus import describe_format, read_records
    from ttr_spark.query.delta_input import first_records
    from ttr_spark.storage import reason

    try:
        if file.is_table:
            return [
                f"{file.source}: Delta table",
                *_summarise(first_records(file.path, columns, _RECORDS_READ)),
            ]
        with file.path.open("rb") as stream:
            heading = f"{file.name}: {describe_format(file.name, stream, columns)}"
            return [heading, *_summarise(read_records(file.name, stream, columns))]
    except OSError as error:
        return [f"{file.name}: cannot be read ({reason(error)})"]


def _summarise(items: Iterable[Record | Reject]) -> Iterator[str]:
    from ttr_spark.text.language import detect_language

    counts: Counter[str] = Counter()
    languages: Counter[str | None] = Counter()
    for item in islice(items, _RECORDS_READ):
        kind = "usable" if isinstance(item, Record) else item.reason
        counts[kind] += 1
        if isinstance(item, Reject):
            yield from [f"  {kind}: {item.detail}"] * (counts[kind] == 1)
            continue
        languages[detect_language(f"{item.title or ''} {item.text}")] += 1
        if counts[kind] == 1 and item.mapping:
            yield from (f"  {part}" for part in f"columns: {item.mapping}".split("; ", 1))
        if counts[kind] <= _SHOWN:
            yield f"  - {item.id or 'no id'} | {item.year or 'no year'} | {_short(item.title or 'no title')}"
            yield f"    {_short(item.text or 'no text')}"
            if item.facets:
                firsts = {facet.partition(":")[0]: facet for facet in reversed(item.facets)}
                yield f"    {' | '.join(map(_short, reversed(firsts.values())))}"
    scope = f" of the first {_RECORDS_READ:,}" if counts.total() == _RECORDS_READ else ""
    yield f"  {', '.join(f'{count:,} {kind}' for kind, count in counts.items()) or 'no records'}{scope}"
    if languages.keys() - {"en", None}:
        yield f"  languages: {', '.join(f'{count:,} {code}' for code, count in languages.items() if code)}"


def _short(text: str) -> str:
    return shorten(text[: 10 * _WIDTH], _WIDTH, placeholder="...")
