"""Train a tagger for either annotator from CoNLL-U, and measure it on sentences that it has not seen."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ttr_spark.annotators import check_annotator_name
from ttr_spark.annotators import spark_nlp_models as models
from ttr_spark.annotators.spark_nlp_lemmas import LEMMA_FILE, Lemmas, has_true_lemmas
from ttr_spark.errors import TtrError
from ttr_spark.text.conllu import TaggedSentence, read_conllu
from ttr_spark.text.model_file import MODEL_FILE, read_model
from ttr_spark.text.training import tag_sentences, train_builtin

HELD_OUT_TENTH = "held-out tenth"

Progress = Callable[[str], None]
Tagger = Callable[[Sequence[TaggedSentence]], list[list[str]]]

_SPARK_NLP_ENTRIES = {"metadata", "fields", LEMMA_FILE}


def train_tagger(
    treebanks: Sequence[str | Path],
    out: str | Path,
    *,
    annotator: str = "builtin",
    held_out: Sequence[str | Path] = (),
    passes: int | None = None,
    max_sentences: int | None = None,
    progress: Progress | None = None,
) -> dict[str, float]:
    """Write a model to the folder `out`, and return the share of right tags by held-out file.

    With no such file, a tenth of the sentences is kept out of training and reported as HELD_OUT_TENTH.
    That tenth and the `max_sentences` are chosen by a hash of their words, so the choice does not
    depend on their order. `out` is replaced only by a finished model, and only if it held one.
    """
    report = progress or (lambda message: None)
    _check_arguments(treebanks, annotator, held_out, passes, max_sentences)
    folder = _checked_folder(out)
    files = {str(path): read_conllu(Path(path).expanduser()) for path in treebanks}
    tests = {str(path): read_conllu(Path(path).expanduser()) for path in held_out}
    sentences = [sentence for file in files.values() for sentence in file]
    if not tests:
        sentences, tests[HELD_OUT_TENTH] = _split_off_tenth(sentences)
    sample = _sample(sentences, max_sentences)

    with _replacing(folder) as draft:
        report(f"Training on {len(sample):,} sentences, {sum(len(s.words) for s in sample):,} words")
        if annotator == "builtin":
            training = _builtin_tagger(sample, draft, passes, report)
        else:
            # Only the tagger is slow to train, so the dictionary learns from all sentences.
            training = _spark_nlp_tagger(sample, _learn_lemmas(files, report), draft, passes, report)
        with training as tagger:
            report("Measuring accuracy")
            return {name: tag_accuracy(tagger(gold), gold) for name, gold in tests.items()}


def _check_arguments(
    treebanks: Sequence[str | Path],
    annotator: str,
    held_out: Sequence[str | Path],
    passes: int | None,
    max_sentences: int | None,
) -> None:
    check_annotator_name(annotator)
    if isinstance(treebanks, str | Path) or isinstance(held_out, str | Path) or not treebanks:
        raise TtrError("Give a list of one or more CoNLL-U files to train on, and a list of any to hold out.")
    for name, value in (("passes", passes), ("max_sentences", max_sentences)):
        if value is not None and value < 1:
            raise TtrError(f"{name} must be at least 1, not {value}.")
    trained_on = {Path(path).expanduser().resolve() for path in treebanks}
    for path in held_out:
        if Path(path).expanduser().resolve() in trained_on:
            raise TtrError(f"{path} is both trained on and held out. Give it only once.")
    if annotator == "spark-nlp":
        models.require_spark_nlp()


def _checked_folder(out: str | Path) -> Path:
    if "://" in str(out):
        raise TtrError(f"A model is written to a local folder, not {out}. Copy it there afterwards.")
    folder = Path(out).expanduser().resolve()
    if folder.exists() and not (folder.is_dir() and _holds_at_most_a_model(folder)):
        raise TtrError(
            f"{out} exists and holds something other than a tagger model, so it was left alone. "
            "Choose a new or empty folder."
        )
    return folder


def _holds_at_most_a_model(folder: Path) -> bool:
    """A model with the user's own files beside it does not count: replacing the folder would lose them."""
    entries = {path.name for path in folder.iterdir()} - {".DS_Store"}
    if models.saved_class(folder) == models.TAGGER_CLASS:
        return entries <= _SPARK_NLP_ENTRIES
    return entries <= {MODEL_FILE}


def _learn_lemmas(files: dict[str, list[TaggedSentence]], report: Progress) -> Lemmas:
    trusted = []
    for name, sentences in files.items():
        if has_true_lemmas(sentences):
            trusted += sentences
        else:
            report(f"Not learning lemmas from {name}: they change most words' digits")
    return Lemmas.learn(trusted)


def _hash(sentence: TaggedSentence) -> int:
    """Of the words alone, so that copies of a sentence fall on one side of the split."""
    return int.from_bytes(hashlib.blake2b("\t".join(sentence.words).encode(), digest_size=8).digest())


def _split_off_tenth(sentences: list[TaggedSentence]) -> tuple[list[TaggedSentence], list[TaggedSentence]]:
    kept = [sentence for sentence in sentences if _hash(sentence) % 10]
    tenth = [sentence for sentence in sentences if not _hash(sentence) % 10]
    if not kept or not tenth:
        raise TtrError(
            f"{len(sentences)} sentences are too few or too alike to hold out a tenth. "
            "Give more, or a held-out file."
        )
    return kept, tenth


def _sample(sentences: list[TaggedSentence], count: int | None) -> list[TaggedSentence]:
    """Those with the lowest hashes, in their own order."""
    places = sorted(range(len(sentences)), key=lambda place: _hash(sentences[place]))
    return [sentences[place] for place in sorted(places[:count])]


def tag_accuracy(guessed: list[list[str]], gold: list[TaggedSentence]) -> float:
    right = sum(
        guess == tag
        for guesses, sentence in zip(guessed, gold, strict=True)
        for guess, tag in zip(guesses, sentence.tags, strict=True)
    )
    return right / sum(len(sentence.tags) for sentence in gold)


@contextmanager
def _replacing(folder: Path) -> Iterator[Path]:
    """A path to write to, which becomes `folder` if the block ends well."""
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(prefix="ttr-training-", dir=folder.parent))
    except OSError as error:
        raise TtrError(
            f"Cannot write in {folder.parent}: {error.strerror}. Choose another folder."
        ) from error
    draft, old = scratch / "new", scratch / "old"
    try:
        yield draft
        if folder.exists():
            _checked_folder(folder)  # Files may have been put there during training.
            folder.rename(old)
        draft.rename(folder)
    finally:
        if old.exists() and not folder.exists():
            old.rename(folder)
        shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _builtin_tagger(
    sentences: list[TaggedSentence], out: Path, passes: int | None, report: Progress
) -> Iterator[Tagger]:
    train_builtin(sentences, out, passes=passes, progress=report)
    model = read_model(out)
    yield lambda gold: tag_sentences(model, [sentence.words for sentence in gold])


@contextmanager
def _spark_nlp_tagger(
    sentences: list[TaggedSentence], lemmas: Lemmas, out: Path, passes: int | None, report: Progress
) -> Iterator[Tagger]:
    from ttr_spark.annotators.spark_nlp_training import DEFAULT_PASSES, tag_gold_tokens, train_perceptron
    from ttr_spark.session import spark_session

    # Outside the draft, so that it outlives a failure, whose message names it.
    descriptor, log = tempfile.mkstemp(prefix="ttr-train-tagger-", suffix=".log")
    os.close(descriptor)
    with spark_session(Path(log), spark_nlp="light", progress=report) as spark:
        report("Spark NLP trains on one core and reports no progress; fewer sentences or passes shorten it")
        train_perceptron(spark, sentences, lemmas, out, passes or DEFAULT_PASSES)
        yield lambda gold: tag_gold_tokens(spark, out, gold)
    Path(log).unlink()
