"""The manifest: which version of each table is the workspace's, and what it was made from.

Delta has no transaction across tables, so a commit counts only once a manifest names it.
"""

import hashlib
import json
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from ttr_spark.errors import TtrError

FORMAT_VERSION = 1
META_FOLDER = "_ttr"
_MANIFESTS_KEPT = 50


@dataclass(frozen=True)
class TableState:
    version: int
    rows: int
    # What the rows were made from: the stage's settings and algorithm, and its inputs' fingerprints.
    fingerprint: str
    # The part of that which must be unchanged for rows to be added, rather than all rebuilt.
    recipe: str = ""


@dataclass
class Manifest:
    format_version: int = FORMAT_VERSION
    number: int = 0
    run_id: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    labels_file: str | None = None
    tables: dict[str, TableState] = field(default_factory=dict)


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def local_path(location: str | Path, what: str) -> Path:
    text = str(location)
    if text.startswith("file:"):
        text = unquote(urlsplit(text).path)
    elif "://" in text:
        raise TtrError(
            f"The {what} {text} is not a path. Give one that the driver and every executor can reach."
        )
    if not text:
        raise TtrError(f"The {what} is an empty string. Give a path.")
    return Path(text).expanduser().resolve()


def is_workspace(root: Path) -> bool:
    return (root / META_FOLDER).is_dir()


def read_manifest(root: Path) -> Manifest:
    """The latest, or an empty one if no stage has finished."""
    paths = _manifest_paths(root)
    if not paths:
        return Manifest()
    try:
        values = json.loads(paths[-1].read_bytes())
        if values["format_version"] > FORMAT_VERSION:
            raise TtrError(
                f"A newer ttr-spark wrote the workspace {root}. Upgrade: pip install -U ttr-spark."
            )
        tables = {name: TableState(**state) for name, state in values.pop("tables").items()}
        return Manifest(**values, tables=tables)
    except (ValueError, KeyError, TypeError) as error:
        raise TtrError(
            f"{paths[-1]} is damaged ({error!r}). Delete it to go back to the one before."
        ) from None


def write_manifest(root: Path, manifest: Manifest) -> None:
    manifest.number += 1
    draft = root / META_FOLDER / "manifest.draft"
    with draft.open("w") as file:
        json.dump(asdict(manifest), file, indent=1)
        file.flush()
        os.fsync(file.fileno())
    draft.rename(draft.with_name(f"manifest-{manifest.number:010}.json"))
    for old in _manifest_paths(root)[:-_MANIFESTS_KEPT]:
        old.unlink()


def _manifest_paths(root: Path) -> list[Path]:
    return sorted((root / META_FOLDER).glob(f"manifest-{'[0-9]' * 10}.json"))
