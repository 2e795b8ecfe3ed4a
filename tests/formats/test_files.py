import errno
import io
import os
from pathlib import Path

import pytest
from support import write_jsonl

from ttr_spark.formats.files import read_file
from ttr_spark.formats.records import Columns
from ttr_spark.storage.listing import list_files


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("Laser welding works.")


def names(location, skip):
    return [file.name for file in list_files(location, skip)]


def test_a_folder_is_walked_less_clutter_loops_and_the_workspace(tmp_path):
    make(tmp_path, "a.txt", "_b.txt", "sub/c.txt", ".git/x", "._a.txt", "_SUCCESS", "ws/terms/part.parquet")
    make(tmp_path, "sub/other/_ttr/lock", "sub/other/sentences/part.parquet")
    (tmp_path / "sub" / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe.txt")
    assert names(tmp_path, tmp_path / "ws") == ["_b.txt", "a.txt", "sub/c.txt"]


def test_globs_and_names_that_look_like_them(tmp_path):
    make(tmp_path, "x/a.txt", "y/b.txt", "y/c.csv", "[1].txt")
    assert names(tmp_path / "*" / "*.txt", tmp_path / "ws") == ["x/a.txt", "y/b.txt"]
    assert names(tmp_path / "[1].txt", tmp_path / "ws") == ["[1].txt"]
    assert names(tmp_path / "absent", tmp_path / "ws") == []


def test_a_broken_link_is_a_reject_and_an_undecodable_name_is_read(tmp_path):
    (tmp_path / "a.txt").symlink_to(tmp_path / "gone")
    make(tmp_path, os.fsdecode(b"caf\xe9.txt"))
    [broken], [read] = (read_file(file, Columns()) for file in list_files(tmp_path, tmp_path / "ws"))
    assert broken["reason"] == "unreadable_file"
    assert (read["record_id"], read["paragraphs"]) == ("caf\\xe9", ["Laser welding works."])


@pytest.mark.parametrize("change", [Path.unlink, lambda path: path.write_text("{}\n")])
def test_a_file_that_changes_or_goes_while_it_is_read_says_so_last(tmp_path, change):
    path = write_jsonl(tmp_path / "a.jsonl", {"a": "One.", "b": "Two."})
    rows = read_file(*list_files(path, tmp_path / "ws"), Columns())
    assert next(rows)["record_id"] == "a"
    change(path)
    assert list(rows)[-1]["reason"] == "changed_file"


def test_a_failing_disk_is_not_taken_for_a_damaged_file(tmp_path, monkeypatch):
    class Failing(io.BytesIO):
        def read(self, size):
            raise OSError(errno.EIO, "Input/output error")

    [file] = list_files(write_jsonl(tmp_path / "a.jsonl", {"a": "One."}), tmp_path / "ws")
    monkeypatch.setattr(Path, "open", lambda *_: Failing())
    assert list(read_file(file, Columns()))[-1]["reason"] == "unreadable_file"


def test_a_record_with_no_id_keeps_its_name_when_rows_move(tmp_path):
    def ids(*texts):
        (tmp_path / "a.csv").write_text("\n".join(["text", *texts]))
        return [row["record_id"] for row in read_file(*list_files(tmp_path, tmp_path / "ws"), Columns())]

    [lidar], [radar, moved] = ids("Lidar."), ids("Radar.", "Lidar.")
    assert lidar == moved != radar
