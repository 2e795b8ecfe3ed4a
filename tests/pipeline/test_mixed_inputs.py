import pandas as pd
import pyarrow as pa
import pytest
from deltalake import write_deltalake
from support import CORPUS, rows, run, write_jsonl

from ttr_spark import TtrError
from ttr_spark.cli import main

GERMAN = "Die Erfindung betrifft eine Pumpe mit einem Motor, der von der Sonne angetrieben wird."


@pytest.mark.slow
@pytest.mark.both_sparks
def test_a_folder_of_exports_tagged_text_and_a_delta_table(spark, tmp_path, capsys):
    folder, workspace, said = tmp_path / "in", tmp_path / "ws", []
    folder.mkdir()
    (folder / "scopus.csv").write_text(
        "EID,Title,Abstract,Year,DOI,Affiliations\n"
        's1,Pumps,"A heat pump works well. © 2021 A Press.",2021,10.1000/A,"Alpha Univ, Oslo, Norway"\n'
        f's2,Pumpen,"{GERMAN}",2020,,\n',
        "utf-8",
    )
    (folder / "a.ris").write_text(
        "TY  - JOUR\nTI  - Pumps\nPY  - 2019\nDO  - 10.1000/a\nAD  - Beta Inc\nER  - \n"
    )
    (folder / "a.vert").write_text('<doc id="v">\nWe\tPRP\nquickly\tNN\nran\tNN\n</doc>\n')
    for text in ("An old version.", "A wind turbine turns."):
        write_deltalake(folder / "table", pa.table({"id": ["t"], "text": [text]}), mode="overwrite")
    (tmp_path / "names.csv").write_text("variant,preferred\nALPHA UNIV,Alpha University\n")

    settings = {"name_thesaurus": tmp_path / "names.csv"}
    run(folder, workspace=workspace, settings=settings, step="annotate", progress=said.append)
    assert rows(workspace, "SELECT doc_id, year FROM documents ORDER BY 1") == [
        ("s1", 2019),
        ("t", None),
        ("v", None),
    ]
    assert rows(workspace, "SELECT position, reason FROM rejects") == [(2, "other_language")]
    assert rows(workspace, "SELECT value FROM document_facets ORDER BY 1") == [
        ("Alpha University",),
        ("Beta Inc",),
        ("Norway",),
    ]
    found = dict(rows(workspace, "SELECT text, tags FROM sentences"))
    assert sorted(found) == ["A heat pump works well.", "A wind turbine turns.", "Pumps", "We quickly ran"]
    assert found["We quickly ran"] == ["PRP", "NN", "NN"]

    assert run(workspace=workspace, settings={"language": "any"}, step="ingest").documents == 4
    with pytest.raises(TtrError, match="country_column is 'nation'"):
        run(folder / "scopus.csv", workspace=tmp_path / "other", settings={"country_column": "nation"})
    assert main(["inspect", str(folder)]) == 0
    assert "A wind turbine turns." in capsys.readouterr().out


def test_a_dataframe_is_an_input_and_its_records_stay(spark, tmp_path):
    frame = spark.createDataFrame(
        [("a", "A heat pump.", ["X", "Y"])] * 2, "id string, text string, class array<string>"
    )
    summary = run(frame, workspace=tmp_path / "ws", step="ingest")
    assert (summary.documents, summary.duplicates) == (1, 1)
    assert rows(tmp_path / "ws", "SELECT facets FROM documents") == [(["class:X", "class:Y"],)]
    assert run(workspace=tmp_path / "ws", mirror=True, step="ingest").documents == 1
    with pytest.raises(TtrError, match="createDataFrame"):
        run(pd.DataFrame({"text": ["A pump."]}), workspace=tmp_path / "ws")


def test_a_sample_grows_into_the_corpus_and_never_replaces_it(spark, tmp_path):
    corpus, workspace = write_jsonl(tmp_path / "a.jsonl", CORPUS), tmp_path / "ws"
    annotated = "SELECT count(DISTINCT text_id) FROM sentences"
    assert run(corpus, workspace=workspace, sample=5, step="annotate").documents == 5
    assert rows(workspace, annotated) == [(5,)]
    run(workspace=workspace, step="annotate")
    assert rows(workspace, annotated) == [(len(CORPUS),)]
    with pytest.raises(TtrError, match="workspace of its own"):
        run(workspace=workspace, sample=5)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "records", "documents"), [("neural-network", 3522, 3181), ("uspto-sample", 10_000, 9990)]
)
def test_real_patents(spark, data, tmp_path, name, records, documents):
    summary = run(data / f"patents/{name}.csv.gz", workspace=tmp_path / "ws", step="ingest")
    assert (summary.documents, summary.duplicates, summary.rejects) == (documents, records - documents, 0)
