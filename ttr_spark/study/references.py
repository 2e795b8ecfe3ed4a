"""Reference sets from a gold file, as the TTR paper makes them (2.3.1 and 2.4.2)."""

from pathlib import Path

import pyarrow as pa

from ttr_spark.analysis.draws import DRAW_SIZES, balanced_draw
from ttr_spark.errors import TtrError
from ttr_spark.formats.export import write_csv
from ttr_spark.formats.labels import Label
from ttr_spark.query.files import new_file
from ttr_spark.query.lookup import TermLookup, id_list
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.terms.cues import with_plurals
from ttr_spark.terms.labelling import TECHNOLOGY, highest_label
from ttr_spark.vectors.index import TAG_BITS, word_ids


def write_references(
    reader: WorkspaceReader, gold: list[Label], folder: Path, draws: int
) -> dict[str, list[Label]]:
    cued = _cue_set(reader, gold)
    sets = {"cue.csv": cued}
    terms, is_technology = [one.term for one in cued], [one.label == TECHNOLOGY for one in cued]
    for size, seed in ((size, seed) for size in DRAW_SIZES for seed in range(1, draws + 1)):
        if rows := balanced_draw(terms, is_technology, size, seed):
            sets[f"balanced-{size}-{seed}.csv"] = [cued[row] for row in rows]
    for name, labels in sets.items():
        table = pa.table({"term": [one.term for one in labels], "label": [one.label for one in labels]})
        with new_file(reader, folder / name) as stream:
            write_csv(table.to_reader(), stream)
    return sets


def _cue_set(reader: WorkspaceReader, gold: list[Label]) -> list[Label]:
    """The annotated terms that end in a cue word, or stand before one."""
    lookup = TermLookup(reader)
    cues = with_plurals(lookup.settings.cue_words)
    rows = reader.rows(
        f"""SELECT DISTINCT term_id, term FROM variants
            WHERE string_split(form, ' ')[-1] IN (SELECT unnest(?)) OR form_id IN (
                SELECT form_id FROM mentions WHERE right_1 >> {TAG_BITS} IN ({id_list(word_ids(cues))}))""",
        [cues],
    )
    names = {row["term_id"]: row["term"] for row in rows}
    labels: dict[str, str] = {}
    for subject, one in zip(lookup.subjects([one.term for one in gold]), gold, strict=True):
        if term := names.get(subject):
            labels[term] = highest_label([one.label, labels.get(term, one.label)])
    if not labels:
        raise TtrError("No annotated term ends in or precedes a cue word here. Check the setting cue_words.")
    return [Label(term, label) for term, label in sorted(labels.items())]
