"""The built-in annotator's model as one file: a NumPy archive of weights and JSON, with no pickle."""

import functools
import io
import json
import zipfile
import zlib
from importlib import resources
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ttr_spark.errors import TtrError
from ttr_spark.text.features import FEATURES
from ttr_spark.text.lemmatiser import Lemmatiser
from ttr_spark.text.tagger import HIDDEN, STATES, WIDTH, WINDOW, Tagger

MODEL_FILE = "annotator.npz"
_FORMAT = 1
_WEIGHTS = {
    "fixed_tag_ids": np.int32,
    "roles": np.int8,
    "embeddings": np.int8,
    "hidden_weights": np.int8,
    "hidden_scale": np.float32,
    "state_biases": np.int16,
    "output_weights": np.int8,
    "output_bias": np.int32,
}
_REMEDY = "Make one with `ttr train-tagger`, or leave the model unset to use the shipped one."


class Model(NamedTuple):
    tagger: Tagger
    lemmatiser: Lemmatiser


@functools.cache
def shipped_model() -> bytes:
    """The English model that comes with the package."""
    return resources.files("ttr_spark.text").joinpath("model").joinpath(MODEL_FILE).read_bytes()


def read_model(folder: Path) -> bytes:
    """The model in a folder that training wrote, checked."""
    try:
        model = (folder / MODEL_FILE).read_bytes()
        load_model(model)
    except OSError as error:
        reason = f"cannot read {MODEL_FILE} in it ({error.strerror})"
        raise TtrError(f"{folder} is not a folder of the built-in annotator: {reason}. {_REMEDY}") from error
    except TtrError as error:
        raise TtrError(f"{folder / MODEL_FILE}: {error}") from error
    return model


@functools.lru_cache(maxsize=2)
def load_model(model: bytes) -> Model:
    """The inverse of `dump_model`. Every task of a worker process shares the result."""
    try:
        with zipfile.ZipFile(io.BytesIO(model)) as archive:
            header = json.loads(archive.read("model.json"))
            if header["format"] != _FORMAT:
                raise ValueError(f"its format is {header['format']}, and this version reads {_FORMAT}")
            weights = {
                name: np.load(io.BytesIO(archive.read(f"{name}.npy"))).astype(dtype, casting="equiv")
                for name, dtype in _WEIGHTS.items()
            }
        values = [pa.array(header["features"][feature], pa.string()) for feature in FEATURES]
        fixed_words = pa.array(header["fixed_words"], pa.string())
        tagger = Tagger(tags=header["tags"], feature_values=values, fixed_words=fixed_words, **weights)
        _check_shapes(tagger)
        return Model(tagger, Lemmatiser(header["plain_forms"], header["exceptions"]))
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise TtrError(f"This is not a model of the built-in annotator ({error}). {_REMEDY}") from error


def dump_model(model: Model) -> bytes:
    """The model's file. It holds no dates, so equal models have equal bytes."""
    tagger, lemmatiser = model
    header = {
        "format": _FORMAT,
        "tags": tagger.tags,
        "features": {
            name: values.to_pylist() for name, values in zip(FEATURES, tagger.feature_values, strict=True)
        },
        "fixed_words": tagger.fixed_words.to_pylist(),
        "plain_forms": {tag: sorted(forms) for tag, forms in lemmatiser.plain_forms.items()},
        "exceptions": lemmatiser.exceptions,
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(header), zipfile.ZIP_DEFLATED)
        for name in _WEIGHTS:
            array = io.BytesIO()
            np.save(array, getattr(tagger, name))
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), array.getvalue(), zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _check_shapes(tagger: Tagger) -> None:
    rows, tags = sum(map(len, tagger.feature_values)) + 2, len(tagger.tags)
    expected = [
        (len(tagger.fixed_words),),
        (rows,),
        (rows, WIDTH),
        (WINDOW, WIDTH, HIDDEN),
        (1,),
        (STATES, HIDDEN),
        (HIDDEN, tags),
        (tags,),
    ]
    for name, shape in zip(_WEIGHTS, expected, strict=True):
        if getattr(tagger, name).shape != shape:
            raise ValueError(f"{name} has the shape {getattr(tagger, name).shape}, not {shape}")
