"""Listing a run's inputs, and refusing those that would do harm or nothing."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import Any

from ttr_spark.config.settings import Settings
from ttr_spark.errors import TtrError
from ttr_spark.formats import text_corpus
from ttr_spark.formats.fields import spell_field
from ttr_spark.formats.files import OTHER_LANGUAGE, other_language_detail, read_file
from ttr_spark.formats.records import Columns
from ttr_spark.storage import Location, locate, reason, spark_uri
from ttr_spark.storage.listing import InputFile, list_files
from ttr_spark.tables import RECORDS, TABLE_PREFIX
from ttr_spark.workspace.delta_log import is_table
from ttr_spark.workspace.manifest import Manifest

_FRAME_PREFIX = f"{TABLE_PREFIX}(DataFrame "
_RECORDS_SEARCHED = 1000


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


def name_frames(frames: Sequence[Any]) -> dict[str, Any]:
    for frame in frames:
        if not hasattr(frame, "sparkSession"):
            raise TtrError(
                f"An input is a {type(frame).__name__} of {type(frame).__module__.partition('.')[0]}. "
                "Give a path, or a Spark DataFrame, as from spark.createDataFrame."
            )
    return {f"{_FRAME_PREFIX}{number})": frame for number, frame in enumerate(frames, 1)}


def is_frame(source: str) -> bool:
    return source.startswith(_FRAME_PREFIX)


def find_inputs(
    paths: Sequence[str],
    given: Sequence[str],
    root: Location,
    manifest: Manifest,
    settings: Settings,
    *,
    mirror: bool,
    progress: Callable[[str], None],
) -> tuple[list[InputFile], list[str]]:
    """The files and Delta tables under all `paths`. Some were `given` now; the others are remembered."""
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
    if tables := [name_input(str(file.path), "input") for file in everything if file.is_table]:
        return [file for file in everything if not file.is_table], tables
    if new := [file for path, found in files.items() if path not in manifest.inputs for file in found]:
        _check_some_record(new, settings)
    elif paths and (mirror or RECORDS.name not in manifest.tables):
        _check_some_record(everything, settings)
    return everything, []


def check_columns(files: Sequence[InputFile], columns: Columns, *, has_tables: bool) -> None:
    """For column settings that have changed. If no input has such a column, it is a typing error."""
    unseen = {spell_field(field): name for field, name in asdict(columns).items() if name}
    complaint, mapping = None, None
    for file in (file for file in files if not file.name.lower().endswith(text_corpus.SUFFIXES)):
        with closing(read_file(file, columns)) as rows:
            for row in islice(rows, _RECORDS_SEARCHED):
                mapping = row.get("mapping") or mapping
                unseen = {
                    field: name for field, name in unseen.items() if f"{field} = " not in (mapping or "")
                }
                if row.get("reason") == "missing_column":
                    complaint = complaint or f"{file.source}: {row['detail']}"
                if not unseen:
                    return
    if mapping and not has_tables:
        named = " and ".join(f"{field}_column is {name!r}" for field, name in unseen.items())
        raise TtrError(f"{named}, but no input has such a column. `ttr inspect INPUT` lists the columns.")
    if complaint and not mapping:
        raise TtrError(f"No input has the columns that the settings name. {complaint}")


def _list(path: str, root: Location) -> list[InputFile]:
    try:
        return list_files(locate(path, "input"), root)
    except OSError as error:
        raise TtrError(f"Cannot list the input {path}: {reason(error)}. Nothing was changed.") from None


def _check_some_record(files: Sequence[InputFile], settings: Settings) -> None:
    """Stops at the first usable record, so it is quick unless there is none."""
    reasons: Counter[str] = Counter()
    examples: dict[str, str] = {}
    wanted = settings.wanted_language
    for file in files:
        with closing(read_file(file, settings.columns())) as rows:
            for row in rows:
                if wanted and row.get("language") not in (None, wanted):
                    detail = other_language_detail(row["record_id"], row["language"], wanted)
                    row |= {"reason": OTHER_LANGUAGE, "detail": detail}
                if "reason" not in row:
                    return
                reasons[row["reason"]] += 1
                examples.setdefault(row["reason"], f"{file.source}: {row['detail']}")
    found = "".join(f"\n  {count} x {code}, such as {examples[code]}" for code, count in reasons.items())
    raise TtrError(f"No usable document in the {len(files)} input file(s).{found}")
