"""The commands that build: run and train-tagger."""

from argparse import Namespace

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command, positive
from ttr_spark.cli.output import print_rows, print_table, say
from ttr_spark.pipeline.steps import STEPS

_TOP_TERMS = """
    SELECT rank, term, score, frequency, documents, label FROM scored_terms WHERE rank <= 20 ORDER BY rank
"""


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "run", run)
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help="files, folders, globs or table:NAME; remembered"
    )
    parser.add_argument(
        "--labels", metavar="FILE", help="a table with the columns term and label; remembered"
    )
    parser.add_argument(
        "--config", metavar="FILE", help="a TOML file of settings, or a shipped one such as paper"
    )
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="one setting; KEY= restores its default",
    )
    parser.add_argument(
        "--mirror", action="store_true", help="also remove the documents that the inputs no longer hold"
    )
    parser.add_argument("--sample", type=positive, metavar="N", help="a trial run, on N documents at random")
    parser.add_argument("--dry-run", action="store_true", help="list the tables that a run would write")
    parser.add_argument("--step", choices=list(STEPS), help="stop after this step")
    parser.add_argument("--register", metavar="SCHEMA", help="publish the tables in Spark's catalog")

    parser = add_command(commands, "train-tagger", train_tagger, workspace=False)
    parser.add_argument("inputs", nargs="+", metavar="TREEBANK", help="CoNLL-U files, gzipped or not")
    parser.add_argument("--out", required=True, metavar="DIR", help="the model folder to write")
    parser.add_argument("--annotator", choices=["builtin", "spark-nlp"], default="builtin")
    parser.add_argument(
        "--held-out",
        nargs="+",
        action="extend",
        default=[],
        metavar="FILE",
        help="CoNLL-U files to score on; by default a tenth of the sentences",
    )
    parser.add_argument("--passes", type=positive, metavar="N", help="passes over the training data")
    parser.add_argument("--max-sentences", type=positive, metavar="N", help="train on a sample of this size")


def run(options: Namespace) -> None:
    """Read a corpus and rank its terms, redoing only what is stale."""
    from ttr_spark.session.machine import check_platform

    check_platform()
    from ttr_spark.config.loading import parse_assignments
    from ttr_spark.pipeline.request import Arguments
    from ttr_spark.pipeline.runner import plan_pipeline, run_pipeline
    from ttr_spark.session.given import hadoop_setting
    from ttr_spark.storage import locate
    from ttr_spark.storage.s3_access import hadoop_settings

    with hadoop_settings(hadoop_setting):
        root = locate(options.workspace, "workspace")
    settings = parse_assignments(options.set)
    arguments = Arguments(
        options.inputs,
        options.labels,
        options.config,
        settings,
        options.mirror,
        options.step,
        options.register,
        options.sample,
    )
    if options.dry_run:
        stale = plan_pipeline(root, arguments, say)
        say("A run would write:" if stale else "Everything is up to date.")
        for name in stale:
            print(name)
        return
    run_pipeline(root, arguments, say)
    if options.step in (None, "score"):
        from ttr_spark.query.reader import WorkspaceReader

        top = WorkspaceReader(root).table(_TOP_TERMS)
        print_rows((top.drop_columns("label") if top["label"].null_count == len(top) else top).to_pylist())


def train_tagger(options: Namespace) -> None:
    """Train an annotator's model from treebanks, and report its held-out accuracy."""
    accuracies = api.train_tagger(
        options.inputs,
        options.out,
        annotator=options.annotator,
        held_out=options.held_out,
        passes=options.passes,
        max_sentences=options.max_sentences,
        progress=say,
    )
    print_table(["held out", "accuracy"], [(name, f"{share:.2%}") for name, share in accuracies.items()])
