"""The command that shows how inputs would be read: inspect."""

from argparse import Namespace
from collections import Counter
from itertools import islice
from textwrap import shorten
from typing import TYPE_CHECKING

from ttr_spark.cli.arguments import Commands, add_command, positive
from ttr_spark.cli.output import printable, say
from ttr_spark.errors import TtrError
from ttr_spark.formats.records import Columns, Record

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
    from ttr_spark.storage import reason

    try:
        with file.path.open("rb") as stream:
            lines = [f"{file.name}: {describe_format(file.name, stream, columns)}"]
            items = islice(read_records(file.name, stream, columns), _RECORDS_READ)
            counts: Counter[str] = Counter()
            for item in items:
                kind = "usable" if isinstance(item, Record) else item.reason
                counts[kind] += 1
                if not isinstance(item, Record):
                    lines += [f"  {kind}: {item.detail}"] * (counts[kind] == 1)
                elif counts[kind] <= _SHOWN:
                    lines += [f"  columns: {item.mapping}"] * bool(item.mapping and counts[kind] == 1)
                    title = _short(item.title or "no title")
                    lines.append(f"  - {item.id or 'no id'} | {item.year or 'no year'} | {title}")
                    lines.append(f"    {_short(item.text or 'no text')}")
    except OSError as error:
        return [f"{file.name}: cannot be read ({reason(error)})"]
    scope = f" of the first {_RECORDS_READ:,}" if counts.total() == _RECORDS_READ else ""
    return [*lines, f"  {', '.join(f'{count:,} {kind}' for kind, count in counts.items())}{scope}"]


def _short(text: str) -> str:
    return shorten(text[: 10 * _WIDTH], _WIDTH, placeholder="...")
