"""The command that explains one term. It starts no JVM."""

import shutil
import textwrap
from argparse import Namespace
from collections.abc import Iterable
from typing import Any

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command
from ttr_spark.cli.output import printable
from ttr_spark.results import Explanation

_WIDTHS = range(60, 121)


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "explain", explain)
    parser.add_argument(
        "term", nargs="+", metavar="TERM", help="a term, in any of its spellings, or its acronym"
    )


def explain(options: Namespace) -> None:
    """Show why a term ranks where it does, and how it is used; or why it is absent."""
    typed = " ".join(options.term)
    found = api.explain(typed, workspace=options.workspace)
    title = found.term if typed.lower() == found.term.lower() else f"{found.term} (asked for as {typed!r})"
    width = min(max(shutil.get_terminal_size((110, 0)).columns, _WIDTHS[0]), _WIDTHS[-1])
    is_guessed = any(row["weak"] for row in found.nearest_labelled)
    sections = {
        title if found.scores else f"{found.term}: not among the terms": _summary(found),
        "What drove the score": [
            f"{p['value']:+7.2f}  {p['part']:<10} {p['meaning']}" for p in found.score_parts
        ],
        "Variants": _listed(map(_variant, found.variants), 8),
        "Acronyms defined in the text": _listed(map(_acronym, found.acronyms), 3),
        "Nearest labelled terms" + " (no labels yet: these are guessed from cue words)" * is_guessed: _terms(
            found.nearest_labelled
        ),
        "Similar terms" if found.scores else "Near spellings and parts": _terms(found.similar_terms),
        "Typical context words": _context_words(found.context_words),
        "In the text": [line for row in found.concordance for line in _concordance(row, width - 2)],
    }
    blocks = (
        "\n".join([printable(heading), *(_wrapped(line, width) for line in lines)])
        for heading, lines in sections.items()
        if lines
    )
    print("\n\n".join(blocks))


def _wrapped(line: str, width: int) -> str:
    return textwrap.fill(
        printable(line), width, initial_indent="  ", subsequent_indent="    ", break_on_hyphens=False
    )


def _summary(found: Explanation) -> list[str]:
    lines = [found.absent_because] if found.absent_because else []
    if scores := found.scores:
        verdict = "A technology" if scores["is_technology"] else "Not a technology"
        cut = f" (technologies start at {scores['threshold']:.2f})" if "threshold" in scores else ""
        alone = sum(variant["standalone"] for variant in found.variants)
        lines += [
            f"Rank {scores['rank']:,} of {scores['terms']:,}, with score {scores['score']:.2f}{cut}. "
            f"{verdict}, by its {'label' if scores['label'] else 'score'}.",
            f"{_counted(scores['frequency'], 'mention')} in {_counted(scores['documents'], 'document')}; "
            f"{alone:,} outside any longer candidate.",
        ]
    for place, row in enumerate(found.labels):
        by = f" by {row['labelled_by']}" if row["labelled_by"] else ""
        is_pending = not place and scores and scores["label"] != row["label"]
        note = " The next `ttr run` will learn from it." if is_pending else ""
        verb = "Also labelled" if place else "Labelled"
        lines.append(f"{verb} {row['label']}{by} on {row['labelled_at']:%Y-%m-%d}.{note}")
    return lines


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _listed(items: Iterable[str], most: int) -> list[str]:
    shown = list(items)
    if len(shown) > most:
        shown[most:] = [f"and {len(shown) - most:,} more"]
    return [", ".join(shown)] if shown else []


def _variant(row: dict[str, Any]) -> str:
    link = "" if row["link"] == "spelling" else f", {row['link']}"
    return f"{row['spelling']} ({row['frequency']:,}{link})"


def _acronym(row: dict[str, Any]) -> str:
    merged = "" if row["linked"] else ", not merged"
    return f"{row['acronym']} = {row['long_form']} ({_counted(row['documents'], 'document')}{merged})"


def _terms(rows: list[dict[str, Any]]) -> list[str]:
    width = max((len(row["term"]) for row in rows), default=0)
    return [
        (f"{row['cosine']:.2f}  " if "cosine" in row else "")
        + f"{row['term']:<{width}}  "
        + (f"{row['label']:<10}  " if "label" in row else "")
        + f"rank {row['rank']:,}"
        for row in rows
    ]


def _context_words(rows: list[dict[str, Any]]) -> list[str]:
    sides = {
        side: [f"{r['word']} ({r['count']:,})" for r in rows if r["side"] == side]
        for side in ("before", "after")
    }
    return [f"{side + ':':<7} {', '.join(words)}" for side, words in sides.items() if words]


def _concordance(row: dict[str, Any], width: int) -> list[str]:
    """The mention with as much of each side as fits a line, and its document below."""
    from ttr_spark.query.concordance import clip

    room = max(20, width - len(row["mention"]) - 2)
    before = clip(row["before"], max(room // 2, room - len(row["after"])), keep_end=True)
    after = clip(row["after"], room - len(before))
    source = ", ".join(str(row[name]) for name in ("doc_id", "year", "title") if row[name])
    return [f"{before}[{row['mention']}]{after}", clip(f"    {source}", width)]
