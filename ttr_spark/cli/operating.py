"""The commands that look after a workspace: status, diff, remove and maintain."""

from argparse import Namespace

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command, positive, whole_number
from ttr_spark.cli.output import print_rows, printable, say


def add_commands(commands: Commands) -> None:
    add_command(commands, "status", status)

    parser = add_command(commands, "diff", diff)
    parser.add_argument(
        "--since", type=positive, metavar="RUN", help="by default, the ranking before the last"
    )
    parser.add_argument("--top", type=positive, default=15, metavar="N", help="of each kind; 15 by default")

    parser = add_command(commands, "remove", remove)
    parser.add_argument("inputs", nargs="+", metavar="DOC_ID", help="as in the table documents")
    parser.add_argument("--undo", action="store_true", help="let removed documents back in")

    parser = add_command(commands, "maintain", maintain)
    parser.add_argument(
        "--keep-hours",
        type=whole_number,
        default=168,
        metavar="N",
        help="how long replaced files stay, for readers and time travel; a week by default",
    )


def status(options: Namespace) -> None:
    """Show a workspace's inputs, settings, last run and tables."""
    from ttr_spark.query.status import describe_workspace, list_tables
    from ttr_spark.workspace.folder import Workspace, existing_workspace

    workspace = Workspace(existing_workspace(options.workspace))
    for name, value in describe_workspace(workspace).items():
        print(f"{name + ':':<11}{printable(value)}")
    print()
    print_rows(list_tables(workspace))


def diff(options: Namespace) -> None:
    """Show the terms that are new, gone or moved since an earlier run."""
    from ttr_spark.query.changes import compare_runs
    from ttr_spark.query.reader import WorkspaceReader

    earlier, latest, changes = compare_runs(WorkspaceReader(options.workspace), options.since, options.top)
    say(f"Run {latest} against run {earlier}, in their top 5,000{':' if changes else ': no change.'}")
    print_rows(changes)


def remove(options: Namespace) -> None:
    """Keep documents out for good, even if their files are read again."""
    count = api.remove(options.inputs, workspace=options.workspace, undo=options.undo, progress=say)
    verb = "let back in" if options.undo else "removed"
    say(f"{count:,} document(s) {verb}. To update the tables: ttr run --workspace {options.workspace}")


def maintain(options: Namespace) -> None:
    """Merge small files, and delete those that no table needs."""
    from ttr_spark.workspace import maintenance
    from ttr_spark.workspace.folder import existing_workspace, hold_workspace

    with hold_workspace(existing_workspace(options.workspace)) as workspace:
        maintenance.maintain(workspace, options.keep_hours, say)
    say("Maintenance is done.")
