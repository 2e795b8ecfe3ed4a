"""A pretrained phrase encoder, run by ONNX Runtime."""

import json
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path
from typing import Any

import numpy as np

from ttr_spark.errors import TtrError

OFF = "off"

_TOKENIZER = "tokenizer.json"
# The quantised model first: it is a quarter of the size, and faster.
_MODELS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_REMEDIES = (
    f"Either copy its {_TOKENIZER} and ONNX model into a folder and give `--set encoder=FOLDER`, "
    f"or rank without it, with `--set encoder={OFF}`."
)
_MOST_TOKENS = 32
_BATCH_PHRASES = 64
_MOST_THREADS = 8


@dataclass(frozen=True)
class EncoderFiles:
    tokenizer: Path
    model: Path

    @property
    def fingerprint(self) -> list[str]:
        """Of the content, so that the same model from the hub or a folder is the same."""
        return [_digest(self.tokenizer), _digest(self.model)]


class Encoder:
    def __init__(self, files: EncoderFiles) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        # A batch is too small to share among threads, so each thread takes batches of its own.
        options.intra_op_num_threads = 1
        self.fingerprint = files.fingerprint
        try:
            plain = json.loads(files.tokenizer.read_bytes()) | {"padding": None, "truncation": None}
            tokenizer: Any = Tokenizer.from_str(json.dumps(plain))
            # From version 1.0, only a compiled tokenizer encodes.
            self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
            self._session = onnxruntime.InferenceSession(files.model, options, ["CPUExecutionProvider"])
            self.dimensions = self._run(np.array([self._tokenizer.encode("heat pump").ids])).shape[1]
        except Exception as error:  # Neither library has a narrower base class.
            raise TtrError(f"Cannot use the encoder {files.model}: {error}\n{_REMEDIES}") from None

    def encode(self, phrases: Sequence[str]) -> np.ndarray:
        """A unit vector for each phrase.

        A quantised model scales each batch as a whole, so batches are cut from the sorted, distinct
        phrases: their order and repeats change nothing. Phrases of one length need no padding.
        """
        distinct = sorted(set(phrases))
        tokens = [self._tokenizer.encode(phrase).ids[:_MOST_TOKENS] for phrase in distinct]
        lengths = np.array(list(map(len, tokens)), int)
        vectors = np.zeros((len(distinct), self.dimensions), np.float32)
        batches = []
        for length in np.unique(lengths[lengths > 0]):
            alike = np.flatnonzero(lengths == length)
            batches += np.split(alike, range(_BATCH_PHRASES, len(alike), _BATCH_PHRASES))
        with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1)) as pool:
            encoded = pool.map(lambda rows: self._run(np.array([tokens[row] for row in rows])), batches)
            for rows, found in zip(batches, encoded, strict=True):
                vectors[rows] = found
        vectors /= np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        row_of = {phrase: row for row, phrase in enumerate(distinct)}
        return vectors[[row_of[phrase] for phrase in phrases]]

    def _run(self, ids: np.ndarray) -> np.ndarray:
        ids = ids.astype(np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        output = self._session.run(None, {one.name: given[one.name] for one in self._session.get_inputs()})[0]
        return output.mean(axis=1) if output.ndim == 3 else output


def load_encoder(setting: str) -> Encoder | None:
    """From `off`, a folder, or a name on the Hugging Face hub with an optional `@revision`."""
    if setting == OFF:
        return None
    return Encoder(_in_folder(Path(setting)) if Path(setting).exists() else _from_hub(setting))


def _in_folder(folder: Path) -> EncoderFiles:
    model = next((folder / name for name in _MODELS if (folder / name).is_file()), None)
    if model is None or not (folder / _TOKENIZER).is_file():
        raise TtrError(
            f"The encoder {folder} is not a folder with {_TOKENIZER} and one of {', '.join(_MODELS)}. "
            + _REMEDIES
        )
    return EncoderFiles(folder / _TOKENIZER, model)


def _from_hub(setting: str) -> EncoderFiles:
    """The cache is tried first, so a model that was fetched once needs no network."""
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    name, _, revision = setting.partition("@")

    def fetch(files: Sequence[str], cached: bool) -> Path:
        try:
            return Path(hf_hub_download(name, files[0], revision=revision or None, local_files_only=cached))
        except EntryNotFoundError:
            if len(files) == 1:
                raise
            return fetch(files[1:], cached)

    for cached in (True, False):
        try:
            return EncoderFiles(fetch([_TOKENIZER], cached), fetch(_MODELS, cached))
        except Exception as error:  # The hub's client lets its HTTP library's errors through.
            cause = type(error).__name__
    raise TtrError(
        f"The encoder {setting} is no folder, is not cached, and cannot be fetched from the Hugging Face hub "
        f"({cause}). {_REMEDIES}"
    )


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
