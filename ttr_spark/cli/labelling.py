"""The commands of the labelling loop. They start no JVM."""

import shlex
from argparse import Namespace

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command, add_group, positive
from ttr_spark.cli.output import print_rows, print_table, say
from ttr_spark.results import LabelImport

_MOST_ROWS_SHOWN = 50


def add_commands(commands: Commands) -> None:
    labels = add_group(commands, "labels", "Choose terms to label, take the labels back, and compare them.")

    parser = add_command(labels, "suggest", suggest)
    parser.add_argument("--out", required=True, metavar="FILE", help="the sheet to write: .csv or .xlsx")
    parser.add_argument("--top", type=positive, default=50, metavar="N", help="how many terms; 50 by default")

    parser = add_command(labels, "import", import_labels)
    parser.add_argument("file", metavar="FILE", help="a filled sheet, or any table of terms and labels")
    parser.add_argument("--by", metavar="NAME", help="who gave the labels; your user name by default")

    parser = add_command(labels, "agreement", agreement, workspace=False)
    parser.add_argument("files", nargs=2, metavar="FILE", help="two people's labels")


def agreement(options: Namespace) -> None:
    """Show how far two label files agree, and the disputed terms."""
    from ttr_spark.study.evaluation import compare_labels, read_gold

    measures, disputed = compare_labels(*(read_gold(file, say, "label file") for file in options.files))
    print_rows(measures)
    print(f"\nDisputed terms: {len(disputed):,}")
    print_rows(disputed)


def suggest(options: Namespace) -> None:
    """Write a sheet of the terms most worth labelling, with example sentences."""
    if count := api.suggest_labels(options.out, workspace=options.workspace, top=options.top, progress=say):
        command = shlex.join(["ttr", "labels", "import", options.out, "--workspace", options.workspace])
        say(f"Wrote {count:,} terms to {options.out}. Label each as technology, term or invalid.")
        say(f"Then: {command}")


def import_labels(options: Namespace) -> None:
    """Add a file's labels to the workspace's."""
    result = api.import_labels(options.file, workspace=options.workspace, by=options.by, progress=say)
    print(
        f"Labelled terms: {result.added:,} new, {result.changed:,} changed, {result.unchanged:,} unchanged."
    )
    _print_problems(result)
    if result.added or result.changed:
        say(f"To re-score the terms: {shlex.join(['ttr', 'run', '--workspace', options.workspace])}")


def _print_problems(result: LabelImport) -> None:
    if conflicts := result.conflicts:
        print(f"\nConflicts: {len(conflicts):,}. The later label stands; within one file, the higher.")
        rows = [
            (
                c["term"],
                c["label"],
                c["overruled"],
                c["labelled_by"],
                f"{c['labelled_at']:%Y-%m-%d}",
                c["source"],
            )
            for c in conflicts[:_MOST_ROWS_SHOWN]
        ]
        print_table(["term", "stands", "overruled", "given by", "on", "in"], rows)
        _print_rest(len(conflicts), "SELECT * FROM labels")
    if unknown := result.unknown_terms:
        print(
            f"\nUnknown terms: {len(unknown):,}. Their labels are kept, and count if the corpus gains them."
        )
        print_table(["term"], [[term] for term in unknown[:_MOST_ROWS_SHOWN]])
        _print_rest(len(unknown), "SELECT term FROM reference_terms WHERE term_id IS NULL, after a run")


def _print_rest(count: int, query: str) -> None:
    if count > _MOST_ROWS_SHOWN:
        print(f"... and {count - _MOST_ROWS_SHOWN:,} more: {query}")
