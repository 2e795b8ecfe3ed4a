"""The ranked list as a file."""

from pathlib import Path

from ttr_spark.errors import TtrError
from ttr_spark.formats.export import write_csv
from ttr_spark.query.reader import WorkspaceReader


def export_terms(reader: WorkspaceReader, out: Path, top: int | None) -> int:
    if out.suffix.lower() != ".csv":
        raise TtrError(f"Cannot export to {out}: the format is CSV. Give a name that ends in .csv.")
    is_input = "records" in reader.manifest.tables and reader.rows(
        "SELECT 1 FROM records WHERE source = ? LIMIT 1", [str(out.resolve())]
    )
    if is_input or str(out.resolve()) == reader.manifest.labels_file:
        role = "an input" if is_input else "the label file"
        raise TtrError(f"{out} is {role} of this workspace. Give another name.")
    if top is not None and top < 1:
        raise TtrError(f"top is {top}. Give 1 or more, or leave it out for all terms.")
    rows = reader.stream("SELECT * FROM scored_terms WHERE rank <= ? ORDER BY rank", [top or 2**62])
    # A failed export leaves the last one whole.
    draft = out.with_name(f".{out.name}.draft")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("wb") as stream:
                count = write_csv(rows, stream)
            draft.replace(out)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise TtrError(f"Cannot write {out}: {error.strerror or error}. Give another path.") from None
    return count
