"""The report as one file. The corpus's text enters it as JSON only, and its script sets that as text only."""

import base64
import hashlib
import html
import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from ttr_spark.errors import TtrError
from ttr_spark.formats.decoding import storable
from ttr_spark.query.files import new_file
from ttr_spark.query.reader import WorkspaceReader
from ttr_spark.reporting.content import gather_content

MOST_BYTES = 9_500_000
_SCRIPTS = ("elements.js", "charts.js", "labels.js", "panel.js", "table.js", "views.js", "start.js")
# What the lowest terms give up first, if the page would be too large.
_DISPENSABLE = ("examples", "facets", "variants", "related", "years")


def write_report(reader: WorkspaceReader, out: Path, title: str | None, quotes: bool) -> int:
    if out.suffix.lower() not in (".html", ".htm"):
        raise TtrError(f"Cannot write a report to {out}. Give a name that ends in .html.")
    with new_file(reader, out) as stream:
        content = gather_content(reader, quotes=quotes)
        return stream.write(render_page(storable(title or f"Technologies in {reader.root.name}"), content))


def render_page(title: str, content: dict[str, Any]) -> bytes:
    assets = files(__package__) / "assets"
    script = '"use strict";\n' + "\n".join((assets / name).read_text("utf-8") for name in _SCRIPTS)
    page = Template((assets / "page.html").read_text("utf-8"))
    parts = {
        "title": html.escape(title),
        "style": (assets / "style.css").read_text("utf-8"),
        "script": script,
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    excess = len(page.substitute(parts, data=_as_json(content)).encode()) - MOST_BYTES
    for name, term in ((name, term) for name in _DISPENSABLE for term in reversed(content["terms"])):
        if excess > 0 and name in term:
            excess -= len(_as_json(term.pop(name)).encode())
    return page.substitute(parts, data=_as_json(content)).encode()


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace(
        "<", "\\u003c"
    )
