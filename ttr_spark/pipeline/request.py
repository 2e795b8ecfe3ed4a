"""Everything that a run is asked to do, read and checked before Spark starts or a byte is written."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from pyspark.sql import DataFrame

from ttr_spark.annotators import Annotator, choose_annotator
from ttr_spark.config.loading import Overrides, check_settings, choose_overrides
from ttr_spark.config.settings import Settings
from ttr_spark.config.word_files import read_ngram_stop_words, read_preferred_names, read_vocabulary
from ttr_spark.errors import TtrError
from ttr_spark.formats.extras import installed_extras
from ttr_spark.formats.files import READER_VERSION
from ttr_spark.formats.labels import Label, read_labels
from ttr_spark.formats.records import Columns
from ttr_spark.pipeline.inputs import check_columns, find_inputs, is_frame, name_frames, name_input
from ttr_spark.pipeline.steps import STEPS
from ttr_spark.ranking.encoder import Encoder, load_encoder
from ttr_spark.session.given import is_embedded, submitted_file
from ttr_spark.storage import Location, locate, read_bytes
from ttr_spark.storage.listing import InputFile
from ttr_spark.tables import RECORDS, SENTENCES, TABLE_PREFIX
from ttr_spark.terms.vocabulary import Vocabulary
from ttr_spark.workspace.manifest import Manifest, fingerprint

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Arguments:
    """Those of `ttr run`, as given."""

    inputs: Sequence[str | Path | DataFrame] = ()
    labels: str | Path | None = None
    config: str | Path | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    mirror: bool = False
    step: str | None = None
    register: str | None = None
    sample: int | None = None


@dataclass(frozen=True)
class Request:
    overrides: Overrides
    settings: Settings
    annotator: Annotator
    vocabulary: Vocabulary
    preferred_names: dict[str, str]
    ngram_stop_words: list[str]
    encoder: Encoder | None
    columns: Columns
    # All that the workspace is to remember, and the files and catalog tables to look at now.
    inputs: list[str]
    files: list[InputFile]
    tables: list[str]
    frames: dict[str, DataFrame]
    reads_inputs: bool
    mirror: bool
    sample: int | None
    labels_source: str | None
    # None if they are in a table, or if the stored labels are to stay as they are.
    labels: list[Label] | None

    @property
    def table_sources(self) -> list[str]:
        """With those of DataFrames that an earlier run was given."""
        return [*self.tables, *filter(is_frame, self.inputs)]

    @property
    def reader(self) -> str:
        # So that files which lacked a parser are read again once it is installed.
        return fingerprint(READER_VERSION, astuple(self.columns), installed_extras())


def check_request(root: Location, manifest: Manifest, arguments: Arguments, progress: Progress) -> Request:
    if arguments.step not in (None, *STEPS):
        raise TtrError(f"There is no step {arguments.step!r}. The steps are: {', '.join(STEPS)}.")
    if arguments.register is not None and is_embedded():
        raise TtrError(
            "An embedded Spark has no lasting catalog. For --register, use spark-submit jobs/run.py."
        )
    config = None if arguments.config is None else submitted_file(arguments.config)
    overrides = choose_overrides(manifest.settings, config, arguments.settings)
    settings = check_settings(overrides)
    columns = settings.columns()

    _check_sample(arguments.sample, manifest, root)
    frames = name_frames([one for one in arguments.inputs if not isinstance(one, str | PathLike)])
    given = [
        *(name_input(one, "input") for one in arguments.inputs if isinstance(one, str | PathLike)),
        *frames,
    ]
    inputs = list(dict.fromkeys(given if given and arguments.mirror else [*manifest.inputs, *given]))
    if not inputs:
        raise TtrError(f"{root} holds no corpus yet. Give the files or folders to read: ttr run INPUT...")
    # A scheduler's later steps must not start over whenever a file arrives.
    is_later_step = arguments.step not in (None, "ingest") and RECORDS.name in manifest.tables
    reads_inputs = bool(given) or arguments.mirror or not is_later_step
    paths = [name for name in inputs if reads_inputs and not name.startswith(TABLE_PREFIX)]
    files, tables = find_inputs(
        paths, given, root, manifest, settings, mirror=arguments.mirror, progress=progress
    )
    named = (name for name in inputs if reads_inputs and name.startswith(TABLE_PREFIX))
    tables += [name for name in named if name in frames or not is_frame(name)]
    if any(overrides[name] != manifest.settings.get(name) for name in overrides if name.endswith("_column")):
        check_columns(files, columns, has_tables=bool(tables))

    labels_source, labels = _read_labels(arguments.labels, manifest.labels_file, progress)
    return Request(
        overrides,
        settings,
        choose_annotator(settings.annotator, settings.model),
        read_vocabulary(settings, read_submitted),
        read_preferred_names(settings, read_submitted),
        read_ngram_stop_words(settings, read_submitted),
        load_encoder(settings.encoder) if settings.ranker == "learned" else None,
        columns,
        inputs,
        files,
        list(dict.fromkeys(tables)),
        frames,
        reads_inputs,
        arguments.mirror,
        arguments.sample,
        labels_source,
        labels,
    )


def read_submitted(path: str, what: str) -> bytes:
    return read_bytes(submitted_file(path), what)


def _check_sample(sample: int | None, manifest: Manifest, root: Location) -> None:
    if sample is not None and sample < 1:
        raise TtrError(f"sample is {sample}. Give 1 or more, or leave it out for all documents.")
    if sample and not manifest.sample and SENTENCES.name in manifest.tables:
        raise TtrError(f"A sample would replace the whole corpus in {root}. Give it a workspace of its own.")


def _read_labels(
    given: str | Path | None, remembered: str | None, progress: Progress
) -> tuple[str | None, list[Label] | None]:
    source = remembered if given is None else name_input(submitted_file(given), "label file")
    if not source or source.startswith(TABLE_PREFIX):
        return source, None
    if given is None and not locate(source, "label file").exists():
        progress(f"The label file {source} is gone; the labels read from it are kept.")
        return source, None
    return source, read_labels(source, read_bytes(source, "label file"), progress)
