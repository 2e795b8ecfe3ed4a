"""The TTR paper's Figure 5 and the RD-TEC paper's Figure 7, from rows of `evaluations`."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ttr_spark.analysis.gold import AS_PUBLISHED, HELD_OUT, TARGETS
from ttr_spark.query.lookup import Row
from ttr_spark.vectors.windows import MAX_SIZE, Window

# After Okabe and Ito: colour-blind readers can tell these apart.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00")
_MARKERS = "osD^v"
_PROTOCOLS = {AS_PUBLISHED: "As published", HELD_OUT: "Held out"}


def draw_figures(evaluations: Sequence[Row], folder: Path) -> str:
    """Says what was drawn."""
    if not find_spec("matplotlib"):
        return "For the figures, `pip install 'ttr-spark[plots]'` and run this again; the results are kept."
    from matplotlib.figure import Figure

    folder.mkdir(parents=True, exist_ok=True)
    paths = []
    for name, draw, size in (("windows", _draw_windows, (11, 6)), ("baselines", _draw_baselines, (9, 3.8))):
        figure = Figure(size, dpi=110, layout="constrained")
        draw(figure, evaluations)
        for axes in figure.axes:
            axes.set_ylim(0, 1)
            axes.grid(axis="y", alpha=0.3)
            axes.spines[["top", "right"]].set_visible(False)
        entries = {
            label: line
            for axes in figure.axes
            for line, label in zip(*axes.get_legend_handles_labels(), strict=True)
        }
        figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=len(entries), frameon=False
        )
        paths.append(folder / f"{name}.png")
        figure.savefig(paths[-1])
    return f"Drew {' and '.join(map(str, paths))}."


def _select(rows: Sequence[Row], **wanted: Any) -> list[Row]:
    return [row for row in rows if all(row[name] == value for name, value in wanted.items())]


def _draw_windows(figure: Any, evaluations: Sequence[Row]) -> None:
    kinds = [(direction, ordered) for direction in ("left", "right", "around") for ordered in (False, True)]
    grid = figure.subplots(2, len(kinds), sharex=True, sharey=True)
    figure.suptitle("Technologies in the top 250, by context window and number of neighbours")
    for line, (protocol, title) in zip(grid, _PROTOCOLS.items(), strict=True):
        rows = _select(evaluations, experiment="windows", protocol=protocol)
        baseline = _select(evaluations, ranker="c-value", protocol=protocol, target="technologies", n=250)
        line[0].set_ylabel(title)
        for axes, (direction, ordered) in zip(line, kinds, strict=True):
            sizes = {Window(direction, size, ordered).name: size for size in range(1, MAX_SIZE + 1)}
            shares = sorted({row["neighbour_share"] for row in rows})
            for share, colour, marker in zip(shares, _COLOURS, _MARKERS, strict=False):
                own = [row for row in _select(rows, neighbour_share=share) if row["window"] in sizes]
                if points := sorted((sizes[row["window"]], row["precision"]) for row in own):
                    label = f"k = {own[0]['k']} (p = {share:g})"
                    axes.plot(
                        *zip(*points, strict=True), color=colour, marker=marker, markersize=4, label=label
                    )
            axes.axhline(baseline[0]["precision"], color="grey", linestyle="--", linewidth=1, label="C-value")
            axes.set_xticks(list(sizes.values()))
            if protocol == HELD_OUT:
                axes.set_xlabel("window size")
            else:
                axes.set_title(direction + ", ordered" * ordered, fontsize=10)


def _draw_baselines(figure: Any, evaluations: Sequence[Row]) -> None:
    figure.suptitle("Precision at n of C-value and tf-idf; unjudged terms count as wrong")
    for axes, (protocol, title) in zip(figure.subplots(1, 2, sharey=True), _PROTOCOLS.items(), strict=True):
        axes.set(title=title, xlabel="n", xscale="log")
        for ranker, colour in zip(("c-value", "tf-idf"), _COLOURS, strict=False):
            for target, style in zip(TARGETS, ("-", "--"), strict=True):
                rows = _select(evaluations, ranker=ranker, protocol=protocol, target=target)
                if points := sorted((row["n"], row["precision"]) for row in rows):
                    axes.plot(
                        *zip(*points, strict=True),
                        style,
                        color=colour,
                        marker=".",
                        label=f"{ranker}: {target}",
                    )
