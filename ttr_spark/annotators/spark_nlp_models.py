"""What a `model` setting names for Spark NLP, worked out without a JVM."""

import hashlib
import json
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from ttr_spark.annotators import Jars
from ttr_spark.errors import TtrError

DEFAULT_MODEL = "pos_anc"
TAGGER_CLASS = "PerceptronModel"
PIPELINE_CLASS = "PipelineModel"
TRAIN_ONE = "`ttr train-tagger --annotator spark-nlp`"

_PRETRAINED = re.compile(r"(?P<name>pos_\w+)(?::(?P<language>[a-z]{2,3}))?")
_URI = re.compile(r"[a-zA-Z][\w+.-]+:/")
_PLAIN_PATH = re.compile(r"[\w./+=@~-]+", re.ASCII)
# Stages known to load without TensorFlow, ONNX or RocksDB.
_LIGHT_STAGES = frozenset(
    {
        *(PIPELINE_CLASS, TAGGER_CLASS, "DocumentAssembler", "DocumentNormalizer", "SentenceDetector"),
        *("TokenizerModel", "RegexTokenizer", "RecursiveTokenizerModel", "WordSegmenterModel"),
        *("LemmatizerModel", "NormalizerModel", "Stemmer", "StopWordsCleaner", "Chunker", "Finisher"),
    }
)


@dataclass(frozen=True)
class PretrainedModel:
    name: str
    language: str
    jars: Jars = "light"

    @property
    def identity(self) -> str:
        return f"{self.name}:{self.language}"


@dataclass(frozen=True)
class SavedModel:
    """A PerceptronModel or a PipelineModel: a local folder with its digest, or a URI with itself."""

    place: Path | str
    identity: str
    jars: Jars


def require_spark_nlp() -> None:
    import pyspark

    install = "`pip install 'ttr-spark[spark-nlp]'`"
    if not pyspark.__version__.startswith("3."):
        raise TtrError(
            f"The spark-nlp annotator needs Spark 3.5, but this is Spark {pyspark.__version__}. "
            f"Run {install}, which installs both, or use the builtin annotator."
        )
    if find_spec("sparknlp") is None:
        raise TtrError(f"The spark-nlp annotator needs Spark NLP, which is not installed. Run {install}.")


def find_model(model: str | None) -> PretrainedModel | SavedModel:
    """A folder that exists wins over a pretrained name of the same spelling."""
    model = model or DEFAULT_MODEL
    if model.startswith("file:"):
        return _local_model(Path(unquote(urlsplit(model).path)))
    if _URI.match(model):
        # Only Hadoop can look inside, so its stages may be neural for all that is known here.
        return SavedModel(model.rstrip("/"), model.rstrip("/"), "full")
    folder = Path(model).expanduser()
    if (named := _PRETRAINED.fullmatch(model)) and not folder.is_dir():
        return PretrainedModel(named["name"], named["language"] or "en")
    return _local_model(folder)


@contextmanager
def loadable_uri(place: Path | str) -> Iterator[str]:
    """A URI from which Spark NLP can load. It has a scheme, as a cluster's default is not the local disk.

    Spark NLP fails on a space in a path, escaped or not, and Hadoop reads commas and brackets as syntax,
    so such a folder is reached through a link.
    """
    if isinstance(place, str):
        yield place
    elif _PLAIN_PATH.fullmatch(str(place)):
        yield f"file://{place}"
    else:
        with tempfile.TemporaryDirectory(prefix="ttr-") as scratch:
            link = Path(scratch, "model")
            link.symlink_to(place, target_is_directory=True)
            yield f"file://{link}"


def saved_class(folder: Path) -> str | None:
    """The bare class name of the Spark model that is saved in a folder, if any."""
    try:
        return class_name(json.loads((folder / "metadata" / "part-00000").read_bytes()))
    except (OSError, ValueError, KeyError, TypeError):
        return None


def class_name(metadata: dict[str, Any]) -> str:
    return str(metadata["class"]).rpartition(".")[2]


def wrong_model(place: object, found: str | None) -> TtrError:
    return TtrError(
        f"{place} holds {f'a {found}' if found else 'no Spark model'}, but the spark-nlp annotator needs a "
        f"saved {TAGGER_CLASS} or {PIPELINE_CLASS}. Make one with {TRAIN_ONE}."
    )


def no_tagger(place: object) -> TtrError:
    return TtrError(
        f"The pipeline {place} has no part-of-speech tagger. Add a {TAGGER_CLASS} and save it again."
    )


def _local_model(folder: Path) -> SavedModel:
    if not folder.is_dir():
        raise TtrError(
            f"The model {folder} is not a folder. Give a folder from {TRAIN_ONE}, a saved Spark NLP "
            f"pipeline, or a pretrained tagger's name such as {DEFAULT_MODEL} or pos_ud_gsd:fr."
        )
    found = saved_class(folder)
    if found not in (TAGGER_CLASS, PIPELINE_CLASS):
        raise wrong_model(folder, found)
    classes = {stage: saved_class(stage) for stage in [folder, *folder.glob("**/stages/*/")]}
    taggers = [stage for stage, name in classes.items() if name == TAGGER_CLASS]
    if not taggers:
        raise no_tagger(folder)
    for tagger in taggers:
        if not any(tagger.glob("fields/*/part-*")):
            raise TtrError(
                f"The tagger in {tagger} has no weights under fields/. Copy the whole folder again."
            )
    is_light = _LIGHT_STAGES.issuperset(classes.values())
    return SavedModel(folder.resolve(), _digest(folder), "light" if is_light else "full")


def _digest(folder: Path) -> str:
    """Leaves out checksums, _SUCCESS and the like, which Spark ignores and copying may lose or add."""
    digest = hashlib.sha256()
    for path in sorted(folder.rglob("[!._]*")):
        if path.is_file():
            try:
                with path.open("rb") as file:
                    content = hashlib.file_digest(file, "sha256").digest()
            except OSError as error:
                raise TtrError(f"Cannot read {path}: {error.strerror}. Make the model readable.") from error
            digest.update(path.relative_to(folder).as_posix().encode() + b"\0" + content)
    return digest.hexdigest()
