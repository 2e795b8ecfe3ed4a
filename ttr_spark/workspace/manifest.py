"""The manifest: which version of each table is the workspace's, and what it was made from.

Delta has no transaction across tables, so a commit counts only once a manifest names it.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from ttr_spark.errors import TtrError
from ttr_spark.storage import META_FOLDER, Location, reason, write_whole

FORMAT_VERSION = 2
# What format 1 always did. It stays so where the paper's method was pinned.
_AS_IN_FORMAT_1 = {"clean": False, "language": "any", "duplicates_by": []}
_MANIFESTS_KEPT = 50


@dataclass(frozen=True)
class TableState:
    version: int
    rows: int
    # What the rows were made from: the stage's settings and algorithm, and its inputs' fingerprints.
    fingerprint: str
    # The part of that which must be unchanged for rows to be added, rather than all rebuilt.
    recipe: str = ""
    # A digest of all that later stages take from the rows. If it is set and unchanged, they are not stale.
    content: str = ""
    # Which files of its input the rows cover, for a stage that can go on from there.
    basis: str = ""
    # The `identity` of each table that it was made from.
    made_from: dict[str, str] = field(default_factory=dict)

    @property
    def identity(self) -> str:
        return self.content or self.fingerprint


@dataclass
class Manifest:
    format_version: int = FORMAT_VERSION
    number: int = 0
    run_id: int = 0
    settings: dict[str, Any] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    labels_file: str | None = None
    # How many documents the last run was limited to.
    sample: int | None = None
    tables: dict[str, TableState] = field(default_factory=dict)

    def identities(self, names: Iterable[str]) -> dict[str, str]:
        return {name: self.tables[name].identity if name in self.tables else "" for name in names}


def fingerprint(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:32]


def is_workspace(root: Location) -> bool:
    try:
        return (root / META_FOLDER).is_dir()
    except OSError as error:
        raise TtrError(
            f"Cannot reach the workspace {root}: {reason(error)}. Check its address and your access."
        ) from None


def read_manifest(root: Location) -> Manifest:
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
        if values["format_version"] == 1 and values["settings"].get("clean_words") is False:
            values["settings"] |= _AS_IN_FORMAT_1
        tables = {name: TableState(**state) for name, state in values.pop("tables").items()}
        return Manifest(**values, tables=tables)
    except (ValueError, KeyError, TypeError) as error:
        raise TtrError(
            f"{paths[-1]} is damaged ({error!r}). Delete it to go back to the one before."
        ) from None


def write_manifest(root: Location, manifest: Manifest) -> None:
    manifest.number += 1
    path = root / META_FOLDER / f"manifest-{manifest.number:010}.json"
    write_whole(path, json.dumps(asdict(manifest), indent=1).encode())
    for old in _manifest_paths(root)[:-_MANIFESTS_KEPT]:
        old.unlink()


def _manifest_paths(root: Location) -> list[Location]:
    paths: list[Location] = list((root / META_FOLDER).iterdir()) if is_workspace(root) else []
    return sorted((path for path in paths if re.fullmatch(r"manifest-\d{10}\.json", path.name)), key=str)
