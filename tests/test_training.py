import subprocess
import sys

import pytest
from annotators.toy_treebank import toy_sentences, write_conllu

from ttr_spark import training
from ttr_spark.errors import TtrError
from ttr_spark.training import HELD_OUT_TENTH, train_tagger


@pytest.fixture
def treebank(tmp_path):
    return write_conllu(tmp_path / "toy.conllu", toy_sentences())


@pytest.fixture
def trained_on(monkeypatch):
    """The words of the sentences that each call of the trainer got."""
    calls, train = [], training.train_builtin

    def record(sentences, out, **options):
        calls.append({tuple(sentence.words) for sentence in sentences})
        train(sentences, out, **options)

    monkeypatch.setattr(training, "train_builtin", record)
    return calls


def files_in(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_accuracy_is_reported_by_held_out_file(treebank, tmp_path):
    [sentence] = toy_sentences(1)
    right = write_conllu(tmp_path / "right.conllu", [sentence])
    wrong = write_conllu(tmp_path / "wrong.conllu", [sentence, [("The", "XX", "the"), *sentence[1:]]])
    accuracy = train_tagger([treebank], tmp_path / "model", held_out=[right, wrong], passes=30)
    assert accuracy == {str(right): 1.0, str(wrong): 11 / 12}


def test_a_tenth_is_kept_out_with_all_its_copies(tmp_path, trained_on):
    doubled = write_conllu(tmp_path / "twice.conllu", toy_sentences() * 2)
    assert list(train_tagger([doubled], tmp_path / "model", passes=1)) == [HELD_OUT_TENTH]
    assert 255 <= len(trained_on[0]) <= 285


def test_the_sample_does_not_depend_on_order(treebank, tmp_path, trained_on):
    backwards = write_conllu(tmp_path / "backwards.conllu", toy_sentences()[::-1])
    for path in (treebank, backwards):
        train_tagger([path], tmp_path / "model", max_sentences=40, passes=1)
    assert trained_on[0] == trained_on[1]
    assert len(trained_on[0]) == 40


def test_a_model_is_replaced_and_nothing_else_is_left(treebank, tmp_path):
    train_tagger([treebank], tmp_path / "model", passes=1)
    before = files_in(tmp_path / "model")
    train_tagger([treebank], tmp_path / "model", passes=2)
    assert files_in(tmp_path / "model") != before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["model", "toy.conllu"]


@pytest.mark.parametrize("out", [".", "toy.conllu", "model"])
def test_other_files_are_never_overwritten(treebank, tmp_path, trained_on, out):
    train_tagger([treebank], tmp_path / "model", passes=1)
    (tmp_path / "model" / "notes.txt").write_text("mine")
    before = files_in(tmp_path)
    with pytest.raises(TtrError, match="left alone"):
        train_tagger([treebank], tmp_path / out)
    assert files_in(tmp_path) == before
    assert len(trained_on) == 1


@pytest.mark.parametrize("out", ["model", "new"])
def test_a_failure_keeps_the_old_model_and_leaves_no_half(treebank, tmp_path, monkeypatch, out):
    train_tagger([treebank], tmp_path / "model", passes=1)
    before = files_in(tmp_path)

    def interrupted(sentences, folder, **options):
        folder.mkdir()
        (folder / "half").touch()
        raise KeyboardInterrupt

    monkeypatch.setattr(training, "train_builtin", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train_tagger([treebank], tmp_path / out)
    assert files_in(tmp_path) == before
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"treebanks": []}, "one or more"),
        ({"treebanks": ["absent.conllu"]}, "absent.conllu"),
        ({"held_out": ["absent.conllu"]}, "absent.conllu"),
        ({"held_out": ["./toy.conllu"]}, "both trained on and held out"),
        ({"annotator": "spacy"}, "builtin or spark-nlp"),
        ({"passes": 0}, "passes must be at least 1"),
        ({"max_sentences": -1}, "max_sentences must be at least 1"),
        ({"out": "hdfs:///model"}, "local folder"),
        ({"out": "toy.conllu/model"}, "Cannot write"),
    ],
)
def test_mistakes_are_caught_before_training(treebank, tmp_path, monkeypatch, trained_on, changes, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TtrError, match=message):
        train_tagger(**{"treebanks": [treebank], "out": "model", **changes})
    assert (trained_on, list(tmp_path.iterdir())) == ([], [treebank])


def test_one_sentence_is_too_few_to_split(tmp_path):
    with pytest.raises(TtrError, match="too few"):
        train_tagger([write_conllu(tmp_path / "one.conllu", toy_sentences(1))], tmp_path / "model")


def test_the_builtin_path_imports_no_spark(treebank, tmp_path):
    script = (
        "import sys; from ttr_spark.training import train_tagger; "
        "train_tagger(sys.argv[1:2], sys.argv[2], passes=1); assert 'pyspark' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, treebank, tmp_path / "model"], check=True)
