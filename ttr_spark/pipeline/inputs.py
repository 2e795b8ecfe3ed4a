"""Listing a run's inputs, and refusing those that would do harm or nothing."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from ttr_spark.errors import TtrError
from ttr_spark.formats import text_corpus
from ttr_spark.formats.files import read_file
from ttr_spark.formats.records import Columns
from ttr_spark.storage import Location, locate, reason, spark_uri
from ttr_spark.storage.listing import InputFile, list_files
from ttr_spark.tables import RECORDS, TABLE_PREFIX
from ttr_spark.workspace.delta_log import is_table
from ttr_spark.workspace.manifest import Manifest


def name_input(location: str | Path, what: str) -> str:
    """As a workspace remembers it."""
    if isinstance(location, str) and location.startswith(TABLE_PREFIX):
        return location
    path = locate(location, what)
    # A Delta table's folder also holds the files of its past versions.
    with suppress(OSError):
        if is_table(path):
            return f"{TABLE_PREFIX}delta.`{spark_uri(path).replace('`', '``')}`"
    return str(path)


def find_inputs(
    paths: Sequence[str],
    given: Sequence[str],
    root: Location,
    manifest: Manifest,
    columns: Columns,
    *,
    mirror: bool,
    progress: Callable[[str], None],
) -> list[InputFile]:
    """The files of all `paths`, of which some were `given` now and the others are remembered."""
    files = {path: _list(path, root) for path in paths}
    for path, found in files.items():
        if not found and (mirror or path in given):
            problem = "holds no files" if locate(path, "input").is_dir() else "does not exist"
            remedy = "Give a file, a folder or a glob."
            if mirror:
                remedy = "So --mirror removes nothing. Restore it, or give just the inputs to keep."
            raise TtrError(f"The input {path} {problem}. {remedy}")
        if not found:
            progress(
                f"Nothing is at {path} any more; the documents read from there are kept. "
                "If it has moved, give all inputs again, with --mirror."
            )
    everything = list({file.path: file for found in files.values() for file in found}.values())
    if new := [file for path, found in files.items() if path not in manifest.inputs for file in found]:
        _check_some_record(new, columns)
    elif paths and (mirror or RECORDS.name not in manifest.tables):
        _check_some_record(everything, columns)
    return everything


def check_columns(files: Sequence[InputFile], columns: Columns) -> None:
    """For column settings that have changed. If no table has such a column, it is a typing error."""
    complaint = None
    for file in (file for file in files if not file.name.lower().endswith(text_corpus.SUFFIXES)):
        with closing(read_file(file, columns)) as rows:
            first = next(rows)
        if first["position"] is not None:
            return
        if first["reason"] == "missing_column":
            complaint = complaint or f"{file.source}: {first['detail']}"
    if complaint:
        raise TtrError(f"No input has the columns that the settings name. {complaint}")


def _list(path: str, root: Location) -> list[InputFile]:
    try:
        return list_files(locate(path, "input"), root)
    except OSError as error:
        raise TtrError(f"Cannot list the input {path}: {reason(error)}. Nothing was changed.") from None


def _check_some_record(files: Sequence[InputFile], columns: Columns) -> None:
    """Stops at the first usable record, so it is quick unless there is none."""
    reasons: Counter[str] = Counter()
    examples: dict[str, str] = {}
    for file in files:
        with closing(read_file(file, columns)) as rows:
            for row in rows:
                if "reason" not in row:
                    return
                reasons[row["reason"]] += 1
                examples.setdefault(row["reason"], f"{file.source}: {row['detail']}")
    found = "".join(f"\n  {count} x {code}, such as {examples[code]}" for code, count in reasons.items())
    raise TtrError(f"No usable document in the {len(files)} input file(s).{found}")
