import json

import pytest
from reading import read

from ttr_spark.formats.facets import list_facets
from ttr_spark.formats.files import to_row
from ttr_spark.formats.links import list_links
from ttr_spark.formats.records import Record

TEXT = "A heat pump with a scroll compressor warms a house in winter."


def test_lens_lists_and_mapped_columns():
    rows = "Lens ID,Abstract,Applicants,CPC Classifications,Country,Lab\n"
    rows += '1,Pumps,"ACME, INC;;Beta",F25;;F24,US,L1\n'
    [record] = read("lens.csv", rows)
    assert record.facets == [
        "organisation:ACME, INC",
        "organisation:Beta",
        "country:United States",
        "class:F25",
        "class:F24",
    ]
    assert read("lens.csv", rows, organisation="lab")[0].facets[0] == "organisation:L1"
    assert read("lens.csv", rows, organisation="absent")[0].facets[0] == "country:United States"


def test_openalex_authorships_and_odd_objects():
    author = {"institutions": [{"display_name": "Alpha University"}], "countries": ["DE"]}
    work = {"id": "W1", "abstract": "Pumps", "authorships": [author, author], "category": {"a": 1}}
    assert read("w.jsonl", json.dumps(work))[0].facets == ["organisation:Alpha University", "country:Germany"]


def test_addresses_give_the_institution_and_the_country():
    addresses = "[Li, A; Wu, B] Alpha Univ, Dept Phys, Ann Arbor, MI 48104 USA; "
    addresses += "School of Law, Beta College, Leeds, England."
    assert list_facets(addresses=[addresses, "Gamma Inc, San Jose, CA", "Gamma Inc, Lund (A.B., S.I.)"]) == [
        *("organisation:Alpha Univ", "organisation:Beta College", "organisation:Gamma Inc"),
        *("country:United States", "country:United Kingdom"),
    ]


def shared(one, other):
    records = (Record(1, **{"id": None, "title": None, "year": None} | fields) for fields in (one, other))
    return sorted(link.partition(":")[0] for link in set.intersection(*(set(list_links(r)) for r in records)))


@pytest.mark.parametrize(
    ("one", "other", "kinds"),
    [
        ({"doi": "10.1000/AB", "text": "a"}, {"id": "https://doi.org/10.1000/ab", "text": "b"}, ["doi"]),
        ({"doi": "n/a", "family": "-1", "text": "a"}, {"doi": "n/a", "family": "-1", "text": "b"}, []),
        ({"family": "77", "text": "a"}, {"family": "77", "text": "b"}, ["family"]),
        ({"title": "A", "text": TEXT}, {"title": "B", "text": TEXT.replace(" ", "\n")}, ["text"]),
        ({"title": "A", "text": "No abstract is available for this article, we are sorry."},) * 2 + ([],),
        (
            {"id": "1", "title": "On Heat Pumps", "text": "a"},
            {"id": "1", "title": "On heat-pumps.", "text": "b"},
            ["id"],
        ),
        (
            {"id": "1", "title": "On heat pumps", "text": "a"},
            {"id": "1", "title": "On fuel cells", "text": "b"},
            [],
        ),
        (
            {"id": "1", "title": "Editorial", "text": "Pumps"},
            {"id": "1", "title": "Editorial", "text": "Cells"},
            [],
        ),
        ({"id": "1", "text": TEXT * 5}, {"id": "1", "text": TEXT * 5 + " More."}, ["id"]),
        (
            {"id": "a", "text": TEXT * 5, "is_named_by_file": True},
            {"id": "a", "text": TEXT * 6, "is_named_by_file": True},
            [],
        ),
    ],
)
def test_links(one, other, kinds):
    assert shared(one, other) == kinds


def test_a_title_alone_is_one_text_only_in_one_year():
    one, same, later = (
        to_row(Record(1, None, "Pump", year, ""), "a")["text_id"] for year in (2010, 2010, 2020)
    )
    assert one == same != later
