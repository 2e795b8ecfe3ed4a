"""The commands that repeat the papers. Only the sweep starts a JVM."""

from argparse import Namespace
from pathlib import Path

from ttr_spark import api
from ttr_spark.cli.arguments import Commands, add_command, add_format, add_group, positive, whole_number
from ttr_spark.cli.output import print_result, print_rows, printable, say

_GOLD = "a label file that annotates many terms"
_CONCORDANCE_WIDTH = 50


def add_commands(commands: Commands) -> None:
    study = add_group(commands, "study", "Repeat the papers' statistics and experiments.")

    parser = add_command(study, "evaluate", evaluate)
    parser.add_argument("gold", metavar="GOLD", help=_GOLD)
    parser.add_argument("--target", choices=["technologies", "terms"], default="technologies")
    parser.add_argument("--as-published", action="store_true", help="leave the run's labelled terms in")
    parser.add_argument(
        "--at", type=positive, action="append", metavar="N", help="a depth; 250, 1000 and 5000 by default"
    )
    parser.add_argument(
        "--by", default="score", metavar="COLUMN", help="rank by another column, such as c_value"
    )
    add_format(parser)

    parser = add_command(study, "sweep", sweep)
    parser.add_argument("gold", metavar="GOLD", help=_GOLD)
    parser.add_argument(
        "--out", metavar="DIR", help="for the figures; by default figures/ in a local workspace"
    )
    parser.add_argument(
        "--window", action="append", default=[], metavar="NAME", help="only this one of the 30"
    )
    parser.add_argument(
        "--draws", type=whole_number, default=3, metavar="N", help="of each size; 0 skips Table 5"
    )
    parser.add_argument(
        "--stop-at", type=float, default=0.9, metavar="P", help="the precision that ends labelling"
    )

    parser = add_command(study, "stats", stats)
    parser.add_argument("gold", nargs="?", metavar="GOLD", help="to count its terms too")

    parser = add_command(study, "patterns", patterns)
    parser.add_argument("terms", metavar="TERMS", help="a list of known terms, or a label file")
    parser.add_argument("--out", metavar="FILE.toml", help="write them as a config file")

    parser = add_command(study, "references", references)
    parser.add_argument("gold", metavar="GOLD", help=_GOLD)
    parser.add_argument("--out", required=True, metavar="DIR")
    parser.add_argument(
        "--draws", type=whole_number, default=3, metavar="N", help="of each size; 3 by default"
    )

    parser = add_command(study, "concordance", concordance)
    parser.add_argument("term", nargs="+", metavar="TERM")
    parser.add_argument("--top", type=positive, default=40, metavar="N", help="lines; 40 by default")

    parser = add_command(study, "export", export)
    parser.add_argument("--out", required=True, metavar="DIR")
    parser.add_argument("--top", type=positive, metavar="N", help="only the best N")
    parser.add_argument("--all-terms", action="store_true", help="not only the technologies")


def evaluate(options: Namespace) -> None:
    """Measure the ranking against gold annotations."""
    chosen = {"target": options.target, "as_published": options.as_published, "by": options.by}
    depths = {"at": options.at} if options.at else {}
    measures = api.evaluate(options.gold, workspace=options.workspace, progress=say, **chosen, **depths)
    print_result(measures, options.format)


def sweep(options: Namespace) -> None:
    """Repeat the TTR paper's Tables 4 and 5, and draw both papers' figures."""
    from ttr_spark.analysis.gold import AS_PUBLISHED, HELD_OUT
    from ttr_spark.study.sweep_tables import lay_out, when_to_stop

    rows = api.sweep(
        options.gold,
        workspace=options.workspace,
        out=options.out,
        windows=options.window,
        draws=options.draws,
        progress=say,
    ).to_pylist()
    for experiment, title in (("windows", "Table 4: the top 250"), ("sizes", "Table 5: the top 500")):
        for protocol in (AS_PUBLISHED, HELD_OUT):
            if table := lay_out(rows, experiment, protocol):
                print(f"{title}, {protocol}")
                print_rows(table)
                if experiment == "sizes":
                    print(f"By the paper's rule: {when_to_stop(table, options.stop_at)}.")
                print()


def stats(options: Namespace) -> None:
    """Count the corpus, its candidates and the reference set."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.study.evaluation import read_gold
    from ttr_spark.study.statistics import list_statistics

    gold = read_gold(options.gold, say) if options.gold else None
    for title, rows in list_statistics(WorkspaceReader(options.workspace), gold).items():
        print(title)
        print_rows(rows)
        print()


def patterns(options: Namespace) -> None:
    """Induce tag patterns from known terms."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.study.evaluation import read_gold
    from ttr_spark.study.patterns import induce_patterns

    known, out = read_gold(options.terms, say, "term file"), options.out and Path(options.out).expanduser()
    print_rows(induce_patterns(WorkspaceReader(options.workspace), known, out))
    if out:
        say(f"Wrote {out}. Give it to `ttr run --config`; add an `extends` line to keep other settings.")


def references(options: Namespace) -> None:
    """Write the cue-word reference set, and balanced draws from it."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.study.evaluation import read_gold
    from ttr_spark.study.references import write_references

    reader, folder = WorkspaceReader(options.workspace), Path(options.out).expanduser()
    sets = write_references(reader, read_gold(options.gold, say), folder, options.draws)
    if options.draws and len(sets) == 1:
        say("The cue set is too small for a balanced draw, which needs 50 technologies and 50 other terms.")
    print_rows(
        [
            {
                "file": folder / name,
                "terms": len(labels),
                "technologies": sum(one.label == "technology" for one in labels),
            }
            for name, labels in sets.items()
        ]
    )


def concordance(options: Namespace) -> None:
    """Show a term's mentions in their sentences, aligned."""
    from ttr_spark.query.concordance import clip, concordances
    from ttr_spark.query.lookup import TermLookup
    from ttr_spark.query.reader import WorkspaceReader

    lookup = TermLookup(WorkspaceReader(options.workspace))
    [term_id] = lookup.term_ids([" ".join(options.term)])
    lines = concordances(lookup.reader, lookup.forms([term_id]), options.top).get(term_id, [])
    width = max((len(line["doc_id"]) for line in lines), default=0)
    for line in sorted(lines, key=lambda line: line["after"].lower()):
        before, after = (
            clip(line["before"], _CONCORDANCE_WIDTH, keep_end=True),
            clip(line["after"], _CONCORDANCE_WIDTH),
        )
        print(
            printable(f"{line['doc_id']:<{width}}  {before:>{_CONCORDANCE_WIDTH}}[{line['mention']}]{after}")
        )


def export(options: Namespace) -> None:
    """Write the terms, their marked sentences and each document's terms, as the RD-TEC does."""
    from ttr_spark.query.reader import WorkspaceReader
    from ttr_spark.study.dataset import export_dataset

    folder = Path(options.out).expanduser()
    counts = export_dataset(WorkspaceReader(options.workspace), folder, options.top, options.all_terms)
    print_rows([{"file": folder / name, "rows": count} for name, count in counts.items()])
