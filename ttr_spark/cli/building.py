"""The commands that build: run and train-tagger."""

from argparse import Namespace

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command, positive
from ttr_spark.cli.output import print_rows, print_table, say

_TOP_SHOWN = 20


def add_commands(commands: Commands) -> None:
    parser = add_command(commands, "run", run)
    parser.add_argument("inputs", nargs="*", metavar="INPUT", help="files, folders or globs; remembered")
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
    from ttr_spark.config.loading import parse_assignments

    api.run(
        options.inputs,
        workspace=options.workspace,
        labels=options.labels,
        config=options.config,
        settings=parse_assignments(options.set),
        progress=say,
    )
    top = f"SELECT rank, term, score, frequency, documents FROM scored_terms ORDER BY rank LIMIT {_TOP_SHOWN}"
    print_rows(api.sql(top, workspace=options.workspace).to_pylist())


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
