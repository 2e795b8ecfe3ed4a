"""HTML, Markdown and LaTeX to the text that they show. Every pattern is bounded, so time is linear."""

import html
import re
import unicodedata
from collections.abc import Sequence

# Stands for a formula, so that the words on its two sides do not become a phrase.
GAP = "…"

_ENTITY = re.compile(r"&(?:amp;)*(?:[A-Za-z][A-Za-z\d]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")
_HIDDEN = re.compile(
    r"<!--.{0,2000}?-->|<(script|style|(?:\w+:)?(?:math|tex-math))\b[^<>]{0,500}>.{0,3000}?</\1>", re.DOTALL
)
_TAG = re.compile(
    r"""</?(?:\w{1,20}:)?([A-Za-z][\w.-]{0,30})(?:\s+[\w:.-]+=(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))*+\s*/?>"""
)
_INLINE = re.compile(r"a|b|bold|em|font|i|inf|italic|scp?|small|span|strong|su[bp]|tt|u|underline")
_BLOCKS = re.compile(r"p|div|li|title|sec|t[rd]|h[1-6]")
_LINK = re.compile(r"!?\[([^\[\]\n]{0,300})\]\([^()\s]{0,500}[./#][^()\s]{0,500}\)")
_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|`)(?=\w)([^*`\n]{1,300})(?<=\S)\1(?![\w*])")
_CODE_BLOCK = re.compile(
    r"\A---\n\w+:.{0,3000}?\n---$|^```[\w+-]*\n.{0,10000}?^```$", re.DOTALL | re.MULTILINE
)
_FOOTNOTE_MARK = re.compile(r"\[\^\w{1,20}\]")

# Prices stay: an opening $ precedes no slash, and a closing one follows no space and precedes no digit.
_MATH = re.compile(
    r"\$\$([^$]{1,2000})\$\$|\$(?<!\\\$)(?![\s/])([^$]{1,300})(?<=[^\s\\])\$(?!\d)|\\\(([^\n]{1,300}?)\\\)"
    r"|\\begin\{(equation|align|eqnarray|figure|table|tabular)(\*?)\}.{0,3000}?\\end\{\4\5\}",
    re.DOTALL,
)
_PROSE = re.compile(r"[a-z]{3} [a-z]{3}")
_CHEMICAL = re.compile(r"(?:[A-Z][a-z]?\d{0,2}){2,8}")
_DROPPED = re.compile(
    r"[~ ]?\\(?:cite[a-z]{0,6}|(?:eq|auto|c)?ref|label|url|footnote|caption|begin|end)\*?"
    r"(?:\[[^\]]{0,100}\])?\{[^{}]{0,1000}\}"
)
_LATEX = re.compile(r"""\\[A-Za-z"'`^~%&_#$]""")
_ACCENTS = {'"': "\u0308", "'": "\u0301", "`": "\u0300", "^": "\u0302", "~": "\u0303"}
_ACCENTED = re.compile(r"""(\{)?\\(["'`^~])(\{)?([A-Za-z])(?(3)\})(?(1)\})""")
_STYLED = re.compile(r"\\[A-Za-z]{2,20}\*?\{([^{}]{0,1000})\}|\{\\[a-z]{2,10} ([^{}]{0,1000})\}")
_COMMAND = re.compile(r"\\([A-Za-z]{2,20})")
_ESCAPED = re.compile(r"\\([%&_#$])")


def without_markup(text: str) -> str:
    if "&" in text:
        text = _ENTITY.sub(_unescape, text)
    if "<" in text:
        text = _TAG.sub(_replace_tag, _HIDDEN.sub(" ", text))
    if "](" in text:
        text = _LINK.sub(lambda link: "" if link[0][0] == "!" else link[1], text)
    if "[^" in text:
        text = _FOOTNOTE_MARK.sub("", text)
    if "$" in text or "\\(" in text or "\\begin" in text:
        text = _MATH.sub(_replace_math, text)
    if _LATEX.search(text):
        text = _ESCAPED.sub(r"\1", _COMMAND.sub(_greek_letter, _without_commands(_DROPPED.sub("", text))))
    if "*" in text or "`" in text:
        text = _EMPHASIS.sub(r"\2", text)
    return text


def without_code_blocks(paragraphs: Sequence[str]) -> Sequence[str]:
    """Markdown's front matter and fenced code, which may span paragraphs."""
    if not any(paragraph.startswith("---\n") or "```" in paragraph for paragraph in paragraphs):
        return paragraphs
    return _CODE_BLOCK.sub("", "\n\n".join(paragraphs)).split("\n\n")


def _unescape(entity: re.Match[str]) -> str:
    name = re.sub(r"^&(?:amp;)*(?=.)", "&", entity[0])
    return html.unescape(name).replace("\xad", "")


def _replace_tag(tag: re.Match[str]) -> str:
    name = tag[1].lower()
    if len(tag[0]) == 3 and name not in "bipu":  # A physicist's <a> or <E>.
        return tag[0]
    return "" if _INLINE.fullmatch(name) else "\n\n" if _BLOCKS.fullmatch(name) else " "


def _without_commands(text: str) -> str:
    text = _ACCENTED.sub(lambda found: unicodedata.normalize("NFC", found[4] + _ACCENTS[found[2]]), text)
    for _ in range(3):  # From the innermost outwards.
        text, count = _STYLED.subn(lambda found: found[1] or found[2] or "", text)
        if not count:
            break
    return text


def _replace_math(math: re.Match[str]) -> str:
    """Symbols that are part of a name stay: TiO$_2$, $k$-means, $\\alpha$-helix."""
    if math[2] and "\\" not in math[2] and _PROSE.search(math[2]):
        return math[0]
    content = _COMMAND.sub(_greek_letter, _without_commands(math[2] or math[3] or ""))
    plain = re.sub(r"[_^{}]", "", content)
    is_attached = math.string[math.end() : math.end() + 1] == "-" or content[:1] in ("_", "^")
    is_attached |= math.string[max(0, math.start() - 1) : math.start()].isalpha()
    is_attached |= bool(_CHEMICAL.fullmatch(plain))
    return plain if re.fullmatch(r"[\w.+-]{1,12}", plain) and (is_attached or plain.isdecimal()) else GAP


def _greek_letter(command: re.Match[str]) -> str:
    name = command[1].removeprefix("var").replace("ambda", "amda")
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name[:1].isupper() else 'SMALL'} LETTER {name}")
    except KeyError:
        return GAP
