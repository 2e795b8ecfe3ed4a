"""Everything that a run is asked to do, read and checked before Spark starts or a byte is written."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ttr_spark.annotators import Annotator, choose_annotator
from ttr_spark.config.loading import Overrides, check_settings, choose_overrides
from ttr_spark.config.settings import Settings
from ttr_spark.errors import TtrError
from ttr_spark.formats.files import InputFile, list_files, read_file
from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.formats.records import Columns
from ttr_spark.formats.word_lists import read_stop_list, read_thesaurus
from ttr_spark.ranking.encoder import Encoder, load_encoder
from ttr_spark.tables import RECORDS
from ttr_spark.terms.vocabulary import Vocabulary
from ttr_spark.workspace.manifest import Manifest, local_path

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Request:
    overrides: Overrides
    settings: Settings
    annotator: Annotator
    vocabulary: Vocabulary
    columns: Columns
    inputs: list[str]
    files: list[InputFile]
    labels_file: str | None
    # None leaves the stored labels as they are.
    labels: list[Label] | None
    encoder: Encoder | None


def check_request(
    root: Path,
    manifest: Manifest,
    inputs: Sequence[str | Path],
    labels: str | Path | None,
    config: str | Path | None,
    changes: Mapping[str, Any],
    progress: Progress,
) -> Request:
    overrides = choose_overrides(manifest.settings, config, changes)
    settings = check_settings(overrides)
    columns = Columns(settings.id_column, settings.title_column, settings.text_column, settings.year_column)
    given = [str(local_path(location, "input")) for location in inputs]
    if not given and not manifest.inputs:
        raise TtrError(f"{root} holds no corpus yet. Give the files or folders to read: ttr run INPUT...")

    files = {location: list_files(location, root) for location in [*manifest.inputs, *given]}
    for location, found in files.items():
        if location in given and not found:
            problem = "holds no files" if Path(location).is_dir() else "does not exist"
            raise TtrError(f"The input {location} {problem}. Give a file, a folder or a glob.")
        if not found:
            progress(f"Nothing is at {location} any more; the documents read from there are kept.")
    if new := [file for location in given if location not in manifest.inputs for file in files[location]]:
        _check_some_record(new, columns)
    elif RECORDS.name not in manifest.tables:
        _check_some_record([file for found in files.values() for file in found], columns)

    labels_file = str(local_path(labels, "label file")) if labels is not None else manifest.labels_file
    file_labels = None
    if labels_file and (labels is not None or Path(labels_file).exists()):
        file_labels = read_labels(labels_file, read_bytes(labels_file, "label file"), progress)
    return Request(
        overrides,
        settings,
        choose_annotator(settings.annotator, settings.model),
        read_vocabulary(settings),
        columns,
        list(files),
        list({file.path: file for found in files.values() for file in found}.values()),
        labels_file,
        file_labels,
        load_encoder(settings.encoder) if settings.ranker == "learned" else None,
    )


def read_bytes(path: str, what: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise TtrError(f"Cannot read the {what} {path}: {error.strerror}. Check the path.") from None


def read_vocabulary(settings: Settings) -> Vocabulary:
    stop_terms = list(settings.stop_terms)
    for path in settings.stop_lists:
        stop_terms += read_stop_list(path, read_bytes(path, "stop list (setting stop_lists)"))
    thesaurus = []
    if settings.thesaurus:
        thesaurus = read_thesaurus(settings.thesaurus, read_bytes(settings.thesaurus, "thesaurus"))
    return Vocabulary.build(stop_terms, thesaurus, merge_variants=settings.merge_variants)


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
    found = "".join(
        f"\n  {count} x {reason}, such as {examples[reason]}" for reason, count in reasons.items()
    )
    raise TtrError(f"No usable document in the {len(files)} input file(s).{found}")
