"""Keeping text that looks like a formula as text in a spreadsheet, after OWASP's advice on CSV injection."""

import re

import pyarrow as pa
import pyarrow.compute as pc

# Text that already has apostrophes before the sign gets one more, so that taking one off is exact.
_FORMULA_START = r"^'*(?:[\t\r]|[ \n]*[-=+@])"
_GUARDED = re.compile("'" + _FORMULA_START.removeprefix("^"))


def guard_formulas(texts: pa.Array) -> pa.Array:
    is_formula = pc.match_substring_regex(texts, _FORMULA_START)
    if not is_formula.true_count:
        return texts
    return pc.if_else(is_formula, pc.binary_replace_slice(texts, 0, 0, "'"), texts)


def unguard_formula(text: str) -> str:
    return text[1:] if _GUARDED.match(text) else text
