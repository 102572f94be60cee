"""Training a maxent model again and again: under each prior, and with each trainer.

The points are those of `analysis.maxent_inside`, as the records that a project keeps.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from lmexplorer.core import formats
from lmexplorer.core.settings import Settings, setting
from lmexplorer.core.store import Record
from lmexplorer.figures.palette import GREY, INK
from lmexplorer.figures.spec import Axis, Line, Mark, Panels, Plot, Rule
from lmexplorer.models.maxent.trainers import TITLES
from lmexplorer.topics.inside.maxent import STRENGTHS

_MEASURES = {
    "objective": ("objective", "Objective (bits a token)"),
    "training perplexity": ("train", "Training perplexity"),
    "dev perplexity": ("dev", "Dev perplexity"),
}
_AGAINST = {"passes": "Passes over the training text", "seconds": "Seconds"}


@dataclass(frozen=True)
class TrainerOptions(Settings):
    show: Literal["objective", "training perplexity", "dev perplexity"] = setting(
        "objective", "The objective is the penalised log-likelihood."
    )
    against: Literal["passes", "seconds"] = setting("passes", "How to measure the work done.", more=True)
    passes: int = setting(
        60, "How many passes each trainer gets in the next run.", low=1, high=2000, more=True
    )


def _values(points: Sequence[Record], name: str) -> list[float]:
    return [math.nan if point[name] is None else point[name] for point in points]


def prior_figure(points: Sequence[Record], own_l2: float, style: int, caption: str) -> Panels:
    """A click on a perplexity gives its L2 strength."""
    l2 = _values(points, "l2")
    axis = Axis("L2 strength", log=True, limits=(min(STRENGTHS) / 1.5, max(STRENGTHS) * 1.5))

    def curve(part: str, colour: int, dashed: bool) -> Line:
        values = _values(points, part)
        tips = [
            f"L2 strength {at:g}\n{part.capitalize()} perplexity {formats.perplexity(value)}\n"
            "Click to make this a model"
            for at, value in zip(l2, values, strict=True)
        ]
        return Line(l2, values, label=part.capitalize(), style=colour, dashed=dashed, keys=l2, tips=tips)

    # A text too short to hold anything out stands in as its own dev text.
    held_out = not all(math.isclose(point["dev"], point["train"], rel_tol=1e-6) for point in points)
    scored = [(point["dev"], point["l2"]) for point in points if held_out and math.isfinite(point["dev"])]
    perplexity = Plot(
        [curve("train", GREY, True), curve("dev", style, False)][: 1 + held_out],
        axis,
        Axis("Perplexity", log=True),
        marks=[Mark(at, dev, f"best: {formats.perplexity(dev)}", key=at) for dev, at in sorted(scored)[:1]],
        rules=[Rule("x", own_l2, "this model")] if own_l2 else [],
    )
    followed = [
        Line(l2, [point["weights"][name] for point in points], label=name, style=number, markers=False)
        for number, name in enumerate(list(points[0]["weights"])[::2])
    ]
    sizes = [
        Line(l2, _values(points, f"{name}_weight"), label=name.capitalize(), style=colour, dashed=False)
        for name, colour in (("largest", INK), ("typical", GREY))
    ]
    return Panels(
        [perplexity, Plot([*sizes, *followed], axis, Axis("Weight"))],
        title="What the prior does",
        subtitle="The weaker it is, the more the weights grow to fit the training text."
        + " This corpus is too short for a dev text." * (not held_out),
        caption=caption,
    )


def trainer_figure(points: Sequence[Record], options: TrainerOptions, caption: str) -> Plot:
    name, label = _MEASURES[options.show]
    lines = []
    for style, title in enumerate(TITLES.values()):
        if own := [point for point in points if point["trainer"] == title]:
            lines.append(Line(_values(own, options.against), _values(own, name), label=title, style=style))
    no_dev = name == "dev" and points[0]["dev"] is None
    return Plot(
        lines,
        Axis(_AGAINST[options.against], integer=options.against == "passes"),
        Axis(label, log=name != "objective"),
        title="Three trainers, one objective",
        subtitle="This corpus has no dev text." if no_dev else "Each starts with every weight at zero.",
        caption=caption,
    )
