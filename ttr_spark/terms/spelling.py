"""British spellings turned American, for merging only: the result is never shown."""

import pyarrow as pa
import pyarrow.compute as pc

_OUR = """
    arm behavi col dem endeav fav flav harb hon hum lab neighb od parl rig rum sav splend tum vap vig
"""
_RE = "calib cent fib lit louv lust meag met mit och sab spect theat tit"
_DOUBLED_L = """
    barrel bevel cancel channel chisel counsel dial enamel equal fuel funnel jewel label level marshal model
    panel parallel pedal rival shovel signal spiral swivel total travel tunnel
"""
# Not "prologue", which is not Prolog.
_OGUE = "anal catal dial epil homol monol orthol paral"
_AE_OE = """
    haem:hem aemi:emi paed:ped aesth:esth palaeo:paleo archaeo:archeo caesi:cesi faec:fec gynaec:gynec
    aetiol:etiol mediaev:mediev oesoph:esoph oestr:estr oedem:edem foet:fet rrhoea:rrhea pnoea:pnea
    coeliac:celiac homoeo:homeo manoeuvr(?:e|(ing)):maneuver\\1
"""
_OTHERS = """
    aluminium:aluminum sulph:sulf programme$:program ^tyre:tire grey:gray mould:mold licence:license
    defence:defense offence:offense aerofoil:airfoil aeroplane:airplane artefact:artifact ageing:aging
    dgement:dgment disc$:disk draught:draft plough:plow sceptic:skeptic focuss:focus practis:practic
    (fulfi|enro|insta|disti)l(ment)?$:\\1ll\\2
"""


def _any_of(stems: str) -> str:
    return f"({'|'.join(stems.split())})"


# RE2 patterns and replacements. Most are unanchored, so that "colourmap" follows "colour map".
_RULES = [
    # Not after a vowel or w (noise, pairwise), nor in short words (rise, prise).
    (r"([a-z]{2}[b-df-hj-np-tvx])is(ation|(?:e|ed|es|ing|ers?|able|ability)$)", r"\1iz\2"),
    (r"^(high|low|sun|up)riz", r"\1ris"),
    (r"([a-z]{2}l)ys(e|ed|es|ing|ers?|able|ability)$", r"\1yz\2"),
    (_any_of(_OUR) + "our", r"\1or"),
    (_any_of(_RE) + "r(ed|ing)$", r"\1er\2"),
    (_any_of(_RE) + "re(s?$|glass|board|line|optic)", r"\1er\2"),
    (_any_of(_DOUBLED_L) + "l(ed|ing|er|or)", r"\1\2"),
    (_any_of(_OGUE) + "ogu(?:e(s?)$|(ed|ing|er))", r"\1og\2\3"),
    *(tuple(pair.rsplit(":", 1)) for pair in f"{_AE_OE} {_OTHERS}".split()),
]
_ANY_RULE = "|".join(pattern for pattern, _ in _RULES)


def americanize(words: pa.Array) -> pa.Array:
    """Respell lower-cased words. A rule may overreach ("supervized"), as long as no other word is hit."""
    is_british = pc.match_substring_regex(words, _ANY_RULE)
    respelt = words.filter(is_british)
    for pattern, replacement in _RULES:
        respelt = pc.replace_substring_regex(respelt, pattern, replacement)
    return pc.replace_with_mask(words, is_british, respelt)
