"""Example sentences for terms."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from ttr_spark.query.lookup import Row, id_list
from ttr_spark.query.reader import WorkspaceReader

# Mentions drawn for each line wanted, since some are in tables, headings or the same document.
_DRAWS_PER_LINE = 6
_MOST_CHARACTERS_A_SIDE = 200
_PLAIN_WORD = re.compile(r"[^\W\d_][a-zà-ÿ'’-]+[,.;:]?")
_PROSE_WORDS = range(8, 45)


def concordances(reader: WorkspaceReader, owners: Mapping[int, int], lines: int) -> dict[int, list[Row]]:
    """Up to `lines` lines for each term, given the terms by `form_id`.

    A heap for each term holds its draw, so memory does not grow with the corpus. Mentions that stand
    alone come first, and then the order is a hash's.
    """
    if not owners:
        return {}
    drawn = reader.rows(
        f"""WITH owners AS (SELECT unnest(?) AS form_id, unnest(?) AS term_id)
            SELECT term_id, unnest(min_by(
                {{text_id: text_id, paragraph: paragraph, sentence: sentence,
                  char_start: char_start, char_end: char_end, standalone: standalone}},
                (hash(text_id, paragraph, sentence, token, words) >> 2) + ((NOT standalone)::UBIGINT << 62),
                {lines * _DRAWS_PER_LINE}), recursive := true)
            FROM mentions JOIN owners USING (form_id)
            WHERE form_id IN ({id_list(owners)}) GROUP BY term_id""",
        [list(owners), list(owners.values())],
    )
    by_term = defaultdict(list)
    for mention in with_sentences(reader, drawn):
        by_term[mention["term_id"]].append(mention)
    return {term_id: best_lines(mentions, lines) for term_id, mentions in by_term.items()}


def with_sentences(reader: WorkspaceReader, places: Sequence[Row], columns: str = "text") -> list[Row]:
    """Each place (`text_id`, `paragraph`, `sentence`), with columns of its sentence and of its document."""
    if not places:
        return []
    key = ("text_id", "paragraph", "sentence")
    rows = reader.rows(
        f"""WITH wanted AS (SELECT unnest(?) AS text_id, unnest(?) AS paragraph, unnest(?) AS sentence)
            SELECT text_id, paragraph, sentence, {columns}, doc_id, title, year
            FROM sentences SEMI JOIN wanted USING (text_id, paragraph, sentence)
            JOIN documents USING (text_id)
            WHERE text_id IN ({id_list({place["text_id"] for place in places})})""",
        [[place[name] for place in places] for name in key],
    )
    found = {tuple(row[name] for name in key): row for row in rows}
    return [place | row for place in places if (row := found.get(tuple(place[name] for name in key)))]


def best_lines(mentions: Sequence[Row], lines: int) -> list[Row]:
    """Prose before tables and reference lists, and a new document before a second line from one."""
    ordered = sorted(mentions, key=lambda row: (not row.get("standalone"), not _is_prose(row["text"])))
    distinct: dict[str, Row] = {}
    for row in ordered:
        distinct.setdefault(row["text"], row)
    firsts = {row["text_id"]: row for row in reversed(distinct.values())}
    chosen = sorted(distinct.values(), key=lambda row: firsts[row["text_id"]] is not row)
    return [_line(row) for row in chosen[:lines]]


def clip(text: str, width: int, *, keep_end: bool = False) -> str:
    """At most `width` characters, cut at a space where there is one, with the cut marked."""
    if len(text) <= width:
        return text
    if keep_end:
        return clip(text[::-1], width)[::-1]
    kept = text[: width - 1]
    return f"{kept.rpartition(' ')[0] or kept}…"


def _is_prose(text: str) -> bool:
    words = text.split()
    plain = [word for word in words if _PLAIN_WORD.fullmatch(word)]
    in_lower_case = sum(word.islower() for word in plain)
    is_whole = text[:1].isupper() and text.rstrip().endswith((".", "?", "!"))
    return is_whole and len(words) in _PROSE_WORDS and in_lower_case >= 0.65 * len(words)


def _line(row: Row) -> Row:
    text, start, end = row["text"], row["char_start"], row["char_end"]
    before, mention, after = (re.sub(r"\s+", " ", p) for p in (text[:start], text[start:end], text[end:]))
    return {
        "before": clip(before, _MOST_CHARACTERS_A_SIDE, keep_end=True),
        "mention": mention,
        "after": clip(after, _MOST_CHARACTERS_A_SIDE),
        **{name: row[name] for name in ("doc_id", "title", "year")},
    }
