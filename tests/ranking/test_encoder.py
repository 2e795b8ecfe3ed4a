import huggingface_hub
import numpy as np
import pytest
from support import EXAMPLES, run
from toy_ranking import write_encoder

from ttr_spark.errors import TtrError
from ttr_spark.ranking.encoder import load_encoder

BOTH_REMEDIES = r"(?s)encoder=FOLDER.*encoder=off"


@pytest.fixture
def folder(tmp_path):
    return write_encoder(tmp_path / "encoder", {"heat": [3, 0], "pump": [0, 4]})


def test_a_phrase_is_the_unit_mean_of_its_tokens(folder):
    encoder = load_encoder(str(folder))
    found = encoder.encode(["pump", "heat pump", "", "pump"])
    assert found == pytest.approx(np.array([[0, 1], [0.6, 0.8], [0, 0], [0, 1]]))
    assert encoder.encode([]).shape == (0, 2)


def test_a_cached_model_needs_no_network_and_equals_its_folder(folder, monkeypatch):
    def cache(name, file, revision, local_files_only):
        assert (name, revision, local_files_only) == ("some/model", "abc", True)
        return folder / ("tokenizer.json" if file == "tokenizer.json" else "model.onnx")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", cache)
    assert load_encoder("some/model@abc").fingerprint == load_encoder(str(folder)).fingerprint


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json"])
def test_a_damaged_or_missing_file_names_both_remedies(folder, name):
    (folder / name).write_text("version https://git-lfs")
    with pytest.raises(TtrError, match=BOTH_REMEDIES):
        load_encoder(str(folder))
    (folder / name).unlink()
    with pytest.raises(TtrError, match=BOTH_REMEDIES):
        load_encoder(str(folder))


def test_with_no_hub_a_run_stops_before_it_writes(tmp_path, monkeypatch):
    def unreachable(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", unreachable)
    with pytest.raises(TtrError, match=BOTH_REMEDIES):
        run(EXAMPLES / "corpus.jsonl", workspace=tmp_path / "ws", settings={"encoder": None})
    assert not (tmp_path / "ws").exists()
