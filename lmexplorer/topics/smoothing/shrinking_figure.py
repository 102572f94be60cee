"""Size against perplexity, for pruned and quantised models."""

from itertools import groupby

from lmexplorer.core import formats
from lmexplorer.figures.palette import INK
from lmexplorer.figures.spec import Axis, Column, Line, Mark, Plot, Table
from lmexplorer.models.registry import model_type
from lmexplorer.models.scoring.score import perplexity_of
from lmexplorer.topics.measurements import Measurements
from lmexplorer.topics.named_model import kind_label
from lmexplorer.topics.smoothing.shrinking import SizePlan, SizePoint


def _pruning(point: SizePoint) -> str:
    prune = point.settings["prune"]
    if not prune:
        return "none"
    times = "once" if prune[-1] == 1 else f"up to {prune[-1]:,} times"
    return f"seen {times}" if len(prune) == 2 else f"seen {times}, bigrams spared"


def _rounding(point: SizePoint) -> str:
    return f"{bits} bits" if (bits := point.settings["bits"]) else "Not rounded"


def _perplexity(point: SizePoint) -> float:
    """With every distribution scaled to add up to 1, so that rounding up earns nothing."""
    return perplexity_of(point.bits_per_token + point.excess_bits)


def _tip(point: SizePoint) -> str:
    off = f"Sums are off 1 by {point.mean_error:.2g} on average, {point.worst_error:.2g} at worst\n"
    return (
        f"{_rounding(point)}; pruned: {_pruning(point)}\n"
        f"{point.bytes:,} bytes, perplexity {formats.perplexity(_perplexity(point))}\n"
        f"{off if point.worst_error else ''}Click to put it on the shelf"
    )


def size_figures(sizes: Measurements[SizePlan, SizePoint]) -> tuple[Plot, Table]:
    """Each point is its own key."""
    points = sizes.points
    model = kind_label(model_type(sizes.plan.method), sizes.plan.settings)
    lines = []
    for style, (label, group) in enumerate(groupby(points, _rounding)):
        row = list(group)
        if worst := max(point.worst_error for point in row):
            label += f" (unscaled sums: 1 ± {worst:.2g})"
        x, y = [point.bytes / 1e6 for point in row], list(map(_perplexity, row))
        lines.append(Line(x, y, label=label, style=style, keys=row, tips=list(map(_tip, row))))
    exact = [point for point in points if not point.settings["bits"]]
    names = (_pruning(point).replace("none", "not pruned") for point in exact)
    title, caption = f"Size against perplexity: {model}", f"{sizes.caption}. {model}."
    subtitle = "The rings say which n-grams were pruned."
    if any(point.excess_bits for point in points):
        subtitle += " Rounded probabilities are scaled to add up to 1."
    elif any(point.worst_error for point in points):
        subtitle += " These rounded probabilities were not scaled to add up to 1, which may flatter them."
    if any(point.bytes > points[0].bytes for point in points):
        subtitle += " The full model stores counts, which take less room than a pruned one's probabilities."
    megabytes = [point.bytes / 1e6 for point in points]
    plot = Plot(
        lines,
        Axis("Saved file (MB)", log=True, limits=(min(megabytes) / 1.15, max(megabytes) * 1.4)),
        Axis("Dev perplexity"),
        marks=[Mark(p.bytes / 1e6, _perplexity(p), n, INK) for p, n in zip(exact, names, strict=True)],
        title=title,
        subtitle=subtitle,
        caption=caption,
    )
    off = "How far from 1 the probabilities after a history add up."
    columns = [
        Column("Pruned", list(map(_pruning, points))),
        Column("Rounding", list(map(_rounding, points))),
        Column("N-grams", [point.ngrams for point in points], "count"),
        Column("Bytes", [point.bytes for point in points], "count"),
        Column("Dev perplexity", list(map(_perplexity, points)), "perplexity"),
        Column(
            "Unscaled",
            [perplexity_of(point.bits_per_token) for point in points],
            "perplexity",
            help="The dev perplexity of the probabilities as they are stored.",
        ),
        Column("Mean error", [point.mean_error for point in points], "probability", help=off),
        Column("Worst error", [point.worst_error for point in points], "probability", help=off),
    ]
    return plot, Table(columns, keys=list(points), title=title, caption=caption)
