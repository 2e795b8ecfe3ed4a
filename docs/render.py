"""Rewrites the parts of the docs that list the tables and the settings. Run it with `make docs`."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

from ttr_spark.config.settings import Settings
from ttr_spark.tables import TABLES
from ttr_spark.tables.views import VIEWS

_MARK = "<!-- `make docs` writes the rest of this page. -->\n"
_LONGEST_DEFAULT = 80


def _tables() -> Iterator[str]:
    for table in TABLES.values():
        if table.public:
            key = f" Key: {', '.join(f'`{name}`' for name in table.key)}." if table.key else ""
            yield from _describe(
                table.name, f"{table.grain[0].upper()}{table.grain[1:]}.{key}", table.columns
            )
    for view in VIEWS.values():
        yield from _describe(view.name, f"A [view](sql.md#views), with {view.grain}.", view.columns)


def _describe(name: str, about: str, columns: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    yield f"\n## {name}\n\n{about}\n\n| Column | Type | Meaning |\n|---|---|---|"
    yield from (f"| `{column}` | `{kind}` | {comment} |" for column, kind, comment in columns)


def _settings() -> Iterator[str]:
    yield "\n| Setting | Default | Meaning |\n|---|---|---|"
    for name, field in Settings.model_fields.items():
        default = "" if field.default in (None, []) else f"`{json.dumps(field.default)}`"
        shown = default if len(default) <= _LONGEST_DEFAULT else "built in"
        yield f"| `{name}` | {shown} | {field.description} |"


def pages() -> dict[Path, str]:
    lists = {"tables.md": _tables(), "configuration.md": _settings()}
    paths = {Path(__file__).with_name(name): lines for name, lines in lists.items()}
    return {
        path: path.read_text().partition(_MARK)[0] + _MARK + "\n".join(lines) + "\n"
        for path, lines in paths.items()
    }


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text)
