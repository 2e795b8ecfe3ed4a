"""How many annotated terms become candidates. Run with -s to see the figures."""

import gzip
import json

import pyarrow as pa
import pyarrow.compute as pc
import pytest
from support import PAPER_PATTERNS

from ttr_spark.terms.grammar import DEFAULT_PATTERNS, DEFAULT_TRIM
from ttr_spark.terms.keys import term_keys, to_form
from ttr_spark.terms.patterns import Grammar
from ttr_spark.text.annotator import TextAnnotator
from ttr_spark.text.paragraphs import cut_paragraphs

pytestmark = pytest.mark.slow


def count_terms(forms):
    return len(term_keys(pa.array(list(forms))).unique())


def coverage(name, texts, terms):
    """Of the terms that occur as runs of up to five tokens, the share that each grammar finds."""
    sentences = TextAnnotator().annotate(pa.array([p for text in texts for p in cut_paragraphs(None, text)]))
    tags = sentences["tags"].flatten().cast(pa.string()).dictionary_encode()
    words = pc.utf8_lower(sentences["tokens"].flatten().cast(pa.string()))
    offsets = sentences["tokens"].offsets.to_numpy()
    tokens = words.to_pylist()
    occurrences = {
        (start, end - start): form
        for first, last in zip(offsets[:-1].tolist(), offsets[1:].tolist(), strict=True)
        for start in range(first, last)
        for end in range(start + 1, min(start + 5, last) + 1)
        if (form := " ".join(tokens[start:end])) in terms
    }
    occurring = count_terms(set(occurrences.values()))
    shares = []
    for grammar in Grammar(PAPER_PATTERNS), Grammar(DEFAULT_PATTERNS, trim=DEFAULT_TRIM, clean_words=True):
        starts, lengths = grammar.match(tags, words.dictionary_encode(), offsets)
        spans = zip(starts.tolist(), lengths.tolist(), strict=True)
        shares.append(count_terms({occurrences[span] for span in spans if span in occurrences}) / occurring)
    print(f"\n{name}: {occurring} terms occur; paper {shares[0]:.1%}, default {shares[1]:.1%}")
    return shares


def test_acl_technologies(data):
    with gzip.open(data / "acl-abstracts.jsonl.gz") as file:
        texts = [json.loads(line)["text"] for line in file]
    lines = (data / "acl-rd-tec/_all_annotated_candid_term").read_text("utf-8").splitlines()[1:]
    terms = {to_form(term) for _, term, label in (line.split("\t") for line in lines) if label == "2"}
    paper, default = coverage("ACL abstracts", texts, terms)
    assert default > max(paper, 0.95)


def test_wind_terms(data):
    texts = [path.read_text("utf-8") for path in sorted((data / "wind/texts").iterdir())]
    lines = (data / "wind/wind_en_terms.tsv").read_text("utf-8").splitlines()
    paper, default = coverage("Wind", texts, {to_form(line.split("\t")[0]) for line in lines})
    # The list also holds adjectives, verbs and adverbs, which no pattern takes.
    assert default > max(paper, 0.92)
