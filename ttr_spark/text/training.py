"""Train a model for the built-in annotator, and apply one to ready-made tokens."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from ttr_spark.errors import TtrError
from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.lemmatiser import fit_lemmatiser
from ttr_spark.text.model_file import MODEL_FILE, Model, dump_model, load_model
from ttr_spark.text.tagger_training import fit_tagger

DEFAULT_PASSES = 10


def train_builtin(
    sentences: Iterable[TaggedSentence],
    out: Path,
    *,
    passes: int | None = None,
    seed: int = 0,
    progress: Callable[[str], None] | None = None,
) -> None:
    """Write a model into the folder `out`. On one machine, the same arguments give the same bytes."""
    examples = [sentence for sentence in sentences if sentence.words]
    passes = DEFAULT_PASSES if passes is None else passes
    if not examples:
        raise TtrError("There are no sentences to train on. Give a CoNLL-U file with tagged words.")
    if passes < 1 or seed < 0:
        raise TtrError(f"Cannot train with {passes} passes and seed {seed}. Use passes >= 1 and seed >= 0.")
    unfinished = out / f"{MODEL_FILE}.part"
    try:
        out.mkdir(parents=True, exist_ok=True)
        tagger = fit_tagger(examples, passes=passes, seed=seed, progress=progress or (lambda _: None))
        unfinished.write_bytes(dump_model(Model(tagger, fit_lemmatiser(examples))))
        unfinished.replace(out / MODEL_FILE)
    except OSError as error:
        raise TtrError(
            f"Cannot write a model into {out}: {error.strerror}. Choose another folder."
        ) from error


def tag_sentences(model: bytes, sentences: Sequence[Sequence[str]]) -> list[list[str]]:
    """The tags of sentences that are already cut into tokens."""
    tagger = load_model(model).tagger
    words = pa.array([word for sentence in sentences for word in sentence], pa.string()).dictionary_encode()
    lengths = np.array([len(sentence) for sentence in sentences], np.intp)
    tag_ids = iter(tagger.tag(words.dictionary, words.indices.to_numpy(), lengths).tolist())
    return [[tagger.tags[next(tag_ids)] for _ in sentence] for sentence in sentences]
