"""Penn tags, which the patterns are written in, from the tags of other schemes."""

_PENN = """
    CC CD DT EX FW IN JJ JJR JJS LS MD NN NNS NNP NNPS PDT POS PRP PRP$ RB RBR RBS RP SYM TO UH VB VBD VBG VBN
    VBP VBZ WDT WP WP$ WRB HYPH AFX . , : `` '' -LRB- -RRB-
"""
PENN_TAGS = frozenset(_PENN.split())
# Universal tags, and those of TreeTagger and Sketch Engine.
OTHER_TAGS = {
    **{"NOUN": "NN", "PROPN": "NNP", "ADJ": "JJ", "VERB": "VB", "AUX": "VB", "ADV": "RB", "ADP": "IN"},
    **{"DET": "DT", "NUM": "CD", "PRON": "PRP", "CCONJ": "CC", "SCONJ": "IN", "PART": "RP", "PUNCT": ","},
    **{"NP": "NNP", "NPS": "NNPS", "PP": "PRP", "SENT": ".", "VV": "VB"},
    **{f"VV{ending}": f"VB{ending}" for ending in "DGNPZ"},
}
_BY_FEATURE = {
    "NOUN": {"Number=Plur": "NNS"},
    "PROPN": {"Number=Plur": "NNPS"},
    "VERB": {"VerbForm=Ger": "VBG", "Tense=Pres|VerbForm=Part": "VBG", "VerbForm=Part": "VBN"},
}


def to_penn(tag: str, features: str = "") -> str:
    finer = (penn for feature, penn in _BY_FEATURE.get(tag, {}).items() if feature in features)
    return next(finer, OTHER_TAGS.get(tag, tag))
