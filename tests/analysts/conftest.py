import csv

import pytest
from support import run

HOSTILE_TITLE = '</script><img src=x onerror="window.hacked=1"> <!-- $title'
HOSTILE_TERM = "=cmd|'/c calc'!A1 </script><b>x</b>"
HOSTILE_NAME = "<svg onload=window.hacked=1>"


@pytest.fixture(scope="session")
def dated(spark, tmp_path_factory):
    """30 documents a year. Alpha's take up blockchain, Beta's drop the steam engine; all have a heat pump."""
    folder = tmp_path_factory.mktemp("dated")
    records = [["undated", "", "We use a heat pump.", "", "", ""], ["blank", "", "???", "", "", ""]]
    for year, blockchains in enumerate([0, 0, 0, 0, 0, 0, 1, 4, 9, 20], 2010):
        for number in range(30):
            is_alpha = number < 20
            uses = ["a heat pump", *["a blockchain and a hash function"] * (number < blockchains)]
            uses += ["a steam engine"] * (not is_alpha and year < 2016) + ["a wind turbine"] * (number == 0)
            text = " ".join(f"We use {use}." for use in uses) + f" It is {year}{number}."
            owner = "Alpha" if is_alpha else "Beta" if number < 29 else HOSTILE_NAME
            records.append([f"{year}-{number}", HOSTILE_TITLE, text, year, owner, "JP" if is_alpha else "NO"])
    with (folder / "in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([["id", "title", "text", "year", "assignee", "country"], *records])
    (folder / "names.tsv").write_text(f"variant\tpreferred\nwind turbine\t{HOSTILE_TERM}\n")
    technologies = ("heat pump", "blockchain", "hash function", "steam engine", "wind turbine")
    (folder / "labels.txt").write_text("\n".join(technologies))
    settings = {"thesaurus": folder / "names.tsv", "clean": False, "threshold": 1000.0}
    run(folder / "in.csv", workspace=folder / "ws", labels=folder / "labels.txt", settings=settings)
    return folder / "ws"
