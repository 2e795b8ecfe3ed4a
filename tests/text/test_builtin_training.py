import pyarrow as pa
import pytest

from ttr_spark.errors import TtrError
from ttr_spark.text.annotator import TextAnnotator, read_model, shipped_model
from ttr_spark.text.conllu import TaggedSentence
from ttr_spark.text.training import tag_sentences, train_builtin

# Only the word before "fish" tells its tag.
SENTENCES = [
    TaggedSentence(["the", "fish", "swam"], ["DT", "NN", "VBD"], ["the", "fish", "swim"]),
    TaggedSentence(["we", "fish", "here"], ["PRP", "VBP", "RB"], ["we", "fish", "here"]),
] * 20


def test_a_trained_model_tags_by_context_and_knows_its_lemmas(tmp_path):
    messages = []
    train_builtin(SENTENCES, tmp_path / "new", passes=3, progress=messages.append)
    annotated = TextAnnotator(read_model(tmp_path / "new")).annotate(
        pa.array(["the fish swam", "we fish here"])
    )
    assert annotated["tags"].to_pylist() == [sentence.tags for sentence in SENTENCES[:2]]
    assert annotated["lemmas"].to_pylist() == [sentence.lemmas for sentence in SENTENCES[:2]]
    assert [message.split(":")[0] for message in messages] == ["Pass 1 of 3", "Pass 2 of 3", "Pass 3 of 3"]


def test_the_seed_decides_the_bytes(tmp_path):
    def model(seed):
        train_builtin(SENTENCES, tmp_path, passes=1, seed=seed)
        return read_model(tmp_path)

    assert model(1) == model(1) != model(2)


def test_one_word_is_enough(tmp_path):
    train_builtin([TaggedSentence(["Lidar"], ["NN"], [""])], tmp_path)
    assert tag_sentences(read_model(tmp_path), [["radar", "works"]]) == [["NN", "NN"]]


def test_bad_arguments_are_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(TtrError, match="no sentences"):
        train_builtin([], tmp_path)
    with pytest.raises(TtrError, match="0 passes"):
        train_builtin(SENTENCES, tmp_path, passes=0)
    with pytest.raises(TtrError, match="Cannot write a model"):
        train_builtin(SENTENCES, tmp_path / "file")


def test_a_folder_without_a_model_is_refused(tmp_path):
    with pytest.raises(TtrError, match="not a folder of the built-in annotator"):
        read_model(tmp_path)


@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda model: model[:-100], lambda model: model[:500] + bytes(50) + model[550:]],
    ids=["empty", "cut", "overwritten"],
)
def test_a_damaged_model_is_refused(tmp_path, damage):
    (tmp_path / "annotator.npz").write_bytes(damage(shipped_model()))
    with pytest.raises(TtrError, match=r"annotator\.npz: This is not a model"):
        read_model(tmp_path)


def test_the_shipped_model_is_small():
    assert len(shipped_model()) < 15_000_000
