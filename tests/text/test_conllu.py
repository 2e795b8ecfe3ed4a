import gzip

import pytest

from ttr_spark.errors import TtrError
from ttr_spark.text.conllu import read_conllu


def conllu(sentence):
    """Lines for "word/TAG/lemma ...", where a trailing + means that no space follows."""
    lines = []
    for number, token in enumerate(sentence.split(), start=1):
        word, tag, *lemma = token.removesuffix("+").split("/")
        misc = "SpaceAfter=No" if token.endswith("+") else "_"
        lines.append(f"{number}\t{word}\t{lemma[0] if lemma else word}\t_\t{tag}\t_\t_\t_\t_\t{misc}\n")
    return "".join(lines)


def read(tmp_path, content):
    path = tmp_path / "bank.conllu"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_conllu(path)


@pytest.mark.parametrize(
    ("sentence", "word", "tag", "lemma"),
    [
        ("knock/VB+ -/HYPH+ outs/NNS/out of/IN", "knock-outs", "NNS", "knock-out"),
        ("wild/JJ+ -/HYPH+ type/NN is/VBZ", "wild-type", "NN", "wild-type"),
        ("wild/JJ+ -/HYPH+ type/NN mice/NNS", "wild-type", "JJ", "wild-type"),
        ("rule/NN+ -/HYPH+ based/VBN/base", "rule-based", "JJ", "rule-based"),
        ("10/CD+ -/SYM+ 20/CD", "10-20", "CD", "10-20"),
        ("part/NN+ -/HYPH+ of/IN+ -/HYPH+ speech/NN", "part-of-speech", "NN", "part-of-speech"),
        ("pre/AFX+ -/HYPH and/CC", "pre", "AFX", "pre"),
        ("cats/NNS/cat -/: dogs/NNS", "cats", "NNS", "cat"),
        ("cats/NNS/_", "cats", "NNS", ""),
    ],
)
def test_first_word_after_joining_hyphens(tmp_path, sentence, word, tag, lemma):
    [(words, tags, lemmas)] = read(tmp_path, conllu(sentence))
    assert (words[0], tags[0], lemmas[0]) == (word, tag, lemma)


@pytest.mark.parametrize("encode", [str.encode, lambda text: gzip.compress(text.encode())])
def test_comments_multiword_tokens_and_empty_nodes_are_skipped(tmp_path, encode):
    blanks = "\t_" * 8 + "\n"
    first = f"# text = don't\n1-2\tdon't{blanks}{conllu('do/VBP nt/RB')}2.1\tgo{blanks}"
    text = f"\ufeff{first}\n\n{conllu('#/SYM')}"
    sentences = read(tmp_path, encode(text.replace("\n", "\r\n")))
    assert [sentence.words for sentence in sentences] == [["do", "nt"], ["#"]]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (conllu("a/DT cat/_"), "line 2: 'cat' has no tag in the XPOS column"),
        ("Plain text.\n", "line 1: found 1 columns"),
        ("ID" + "\tx" * 9, "must start with a word's number"),
        ("# only a comment\n", "holds no sentences"),
        (conllu("café/NN").encode("cp1252"), "not UTF-8"),
        (gzip.compress(conllu("cat/NN").encode())[:-9], "Cannot read"),
    ],
)
def test_bad_files_are_explained(tmp_path, content, message):
    with pytest.raises(TtrError, match=message):
        read(tmp_path, content)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(TtrError, match=r"absent\.conllu: No such file"):
        read_conllu(tmp_path / "absent.conllu")
