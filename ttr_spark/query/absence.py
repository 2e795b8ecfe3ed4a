"""Why a phrase is not among the terms."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ttr_spark.config.settings import Settings
from ttr_spark.errors import TtrError
from ttr_spark.formats.word_lists import read_stop_list, read_thesaurus
from ttr_spark.query.concordance import best_lines, concordances, with_sentences
from ttr_spark.query.lookup import Row, TermLookup
from ttr_spark.storage import read_bytes
from ttr_spark.terms.keys import to_form
from ttr_spark.terms.patterns import MAX_WORD_CHARACTERS, Grammar
from ttr_spark.terms.words import is_debris, is_function_word, is_number_word

_SENTENCES_READ = 12


def why_absent(lookup: TermLookup, phrase: str, lines: int) -> tuple[str, list[Row]]:
    """The reason, and lines of the text that hold the phrase."""
    [key] = lookup.keys([phrase])
    forms = lookup.reader.rows("SELECT form_id, frequency FROM forms WHERE key = ?", [key])
    if not forms:
        return _why_no_candidate(lookup, phrase, lines)
    examples = concordances(lookup.reader, {form["form_id"]: 0 for form in forms}, lines)
    return _why_dropped(lookup, key, sum(form["frequency"] for form in forms)), examples.get(0, [])


def _why_dropped(lookup: TermLookup, key: str, frequency: int) -> str:
    keys = {key}
    if "acronyms" in lookup.reader.manifest.tables:
        linked = lookup.reader.rows("SELECT long_key FROM acronyms WHERE linked AND key = ?", [key])
        keys |= {row["long_key"] for row in linked}
    for place, phrases in _stop_lists(lookup.settings).items():
        for stopped, stopped_key in zip(phrases, lookup.keys(phrases), strict=True):
            if stopped_key in keys:
                return f"It is on a stop list: {place} has {stopped!r}. Remove it there, and run again."
    # The default floor follows the corpus's size. Wherever it is above 1, some term lies right on it.
    floor = lookup.settings.min_frequency or lookup.reader.rows("SELECT min(frequency) n FROM terms")[0]["n"]
    if floor is None or frequency >= floor:
        return "It is a candidate, but a stop list or the thesaurus took it out in the last run."
    return (
        f"It is below the frequency floor: it is a candidate {_times(frequency)}, and a term needs {floor} "
        f"mentions. To keep it, run with --set min_frequency={frequency}."
    )


def _stop_lists(settings: Settings) -> dict[str, list[str]]:
    lists = {"the setting stop_terms": settings.stop_terms}
    for path in filter(None, [*settings.stop_lists, settings.thesaurus]):
        try:
            data = read_bytes(path, "stop list")
            if path == settings.thesaurus:
                lists[path] = [variant for variant, preferred in read_thesaurus(path, data) if not preferred]
            else:
                lists[path] = read_stop_list(path, data)
        except TtrError:
            continue  # A workspace may be read far from the files that it was built with.
    return lists


def _why_no_candidate(lookup: TermLookup, phrase: str, lines: int) -> tuple[str, list[Row]]:
    # Spaces and hyphens may differ, as between variants. The pattern suits both RE2 and `re`.
    pieces = re.findall(r"\w+|[^\w\s-]", to_form(phrase)) or [phrase]
    escaped = (piece if piece.isalnum() or not piece.isascii() else re.escape(piece) for piece in pieces)
    body = r"[\s\-‐‑–]*".join(escaped) + "(?:e?s)?"
    [found] = lookup.reader.rows(
        f"""SELECT count(*) AS count, min_by(
                {{text_id: text_id, paragraph: paragraph, sentence: sentence}},
                hash(text_id, paragraph, sentence), {_SENTENCES_READ}) AS places
            FROM sentences WHERE CASE WHEN regexp_matches(text, ?) THEN regexp_matches(text, ?) END""",
        [f"(?i){body}", rf"(?i)(?:^|[^\pL\pN]){body}(?:$|[^\pL\pN])"],
    )
    hits = []
    for row in with_sentences(lookup.reader, found["places"] or []):
        if match := re.search(rf"(?<![^\W_]){body}(?![^\W_])", row["text"], re.IGNORECASE):
            hits.append(row | {"char_start": match.start(), "char_end": match.end()})
    if not hits:
        is_long = len(phrase.split()) > lookup.settings.max_words
        too_long = f" It is also too long: the setting max_words is {lookup.settings.max_words}." * is_long
        return f"It is not in the text.{too_long}", []
    # No occurrence is a candidate, so one will do; reading tokens is slow.
    plainest = min(hits, key=lambda hit: _oddness(hit, phrase))
    [witness] = with_sentences(lookup.reader, [plainest], "tokens, tags, offsets")
    reason = _obstacle(witness, lookup.settings)
    sentences = f"{found['count']:,} sentence{'s' * (found['count'] != 1)}"
    return f"It is in {sentences}, but {reason}", best_lines(hits, lines)


def _oddness(hit: Row, phrase: str) -> tuple[bool, bool]:
    text, start, end = hit["text"], hit["char_start"], hit["char_end"]
    is_joined = bool((text[start - 1 : start] + text[end : end + 1]).strip(" ,.;:"))
    return to_form(text[start:end]) != to_form(phrase), is_joined


def _obstacle(hit: Row, settings: Settings) -> str:
    """What keeps one occurrence from being a candidate."""
    words = [to_form(token) for token in hit["tokens"]]
    spans = [(start, start + len(token)) for start, token in zip(hit["offsets"], hit["tokens"], strict=True)]
    inside = [
        i for i, (start, end) in enumerate(spans) if start < hit["char_end"] and end > hit["char_start"]
    ]
    if not inside:
        return "the annotator made no token of it."
    first, stop = inside[0], inside[-1] + 1
    form, tags = " ".join(words[first:stop]), hit["tags"][first:stop]
    if spans[first][0] < hit["char_start"] or spans[stop - 1][1] > hit["char_end"]:
        return f"as part of {form!r}: a candidate is made of whole tokens, and a hyphenated word is one."
    if len(tags) > settings.max_words:
        return (
            f"it is too long: it has {len(tags)} tokens, and the setting max_words is {settings.max_words}."
        )
    for trimmed in settings.trimmed:
        part = to_form(trimmed).split()
        if part and any(words[i : i + len(part)] == part for i in range(max(0, first - len(part) + 1), stop)):
            return f"{trimmed!r} is a trimmed word, barred from candidates (trim_words, extra_trim_words)."
    if len(form) < settings.min_characters:
        return f"it is too short: the setting min_characters is {settings.min_characters}."
    if any(len(word) > MAX_WORD_CHARACTERS for word in words[first:stop]):
        return f"a token of over {MAX_WORD_CHARACTERS} characters is never part of a candidate."
    if settings.extractor != "patterns":
        return f"the extractor {settings.extractor!r} passes over it: its tags are {' '.join(tags)}."
    if _matches(settings.grammar(), words[first:stop], tags):
        return f"as {form!r}, which is not merged with this spelling. Ask for that."
    if _matches(Grammar(settings.patterns, max_words=settings.max_words), words[first:stop], tags):
        tokens = pa.array(words[first:stop])
        barred = tokens.filter(is_debris(tokens) | is_function_word(tokens) | is_number_word(tokens))
        return f"the setting clean_words bars {barred[0].as_py()!r}, as a number, debris or a function word."
    return f"its tags match no pattern (the setting patterns): in {hit['doc_id']} they are {' '.join(tags)}."


def _matches(grammar: Grammar, words: Sequence[str], tags: Sequence[str]) -> bool:
    encoded = (pa.array(values, pa.string()).dictionary_encode() for values in (tags, words))
    return len(words) in grammar.match(next(encoded), next(encoded), np.array([0, len(words)]))[1]


def _times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")
