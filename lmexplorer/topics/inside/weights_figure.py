"""A maxent model's weights as a table, and its observed counts against the expected ones."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, cast

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import FAINT, GREY
from lmexplorer.figures.spec import Axis, Column, Line, Plot, Points, Table, shown
from lmexplorer.models.capabilities import HasFeatures
from lmexplorer.topics.inside.maxent import FeatureRow, WeightTable
from lmexplorer.topics.inside.prediction_figure import signed
from lmexplorer.topics.named_model import NamedModel, Occurrences, caption

_ORDERS = {
    "largest": ("weight", True),
    "most negative": ("weight", False),
    "commonest": ("observed", True),
    "rarest": ("observed", False),
}


@dataclass(frozen=True)
class WeightOptions(Settings):
    find: str = setting("", "Only the features that mention all these words. A word ending in * is a prefix.")
    first: Literal["largest", "most negative", "commonest", "rarest"] = setting(
        "largest", "Which weights head the list.", more=True
    )
    rows: int = setting(1000, "How many features to list.", low=1, high=10_000, more=True)


def templates(named_model: NamedModel) -> list[str]:
    return [family.title for family in cast(HasFeatures, named_model.model).features.families]


def weight_figures(
    named_model: NamedModel, options: WeightOptions, template: str, linked: bool, monitor: Monitor = SILENT
) -> tuple[Table, Plot]:
    """`linked` says that the open corpus holds the lines behind the model's counts."""
    model = cast(HasFeatures, named_model.model)
    weights = WeightTable(model)
    found = weights.find(options.find, template)
    if not len(found):
        mention = f" mentions “{options.find.strip()}”" if options.find.strip() else " was found in training"
        feature = f"“{template}” feature" if template else "feature"
        raise UserError(f"No {feature}{mention}.")
    rows = weights.rows(weights.ranked(found, *_ORDERS[options.first], options.rows))

    def keys(some: Sequence[FeatureRow]) -> list[Occurrences | None]:
        return [Occurrences(row.ngram) if linked and row.ngram and row.observed else None for row in some]

    def points(some: Sequence[FeatureRow], label: str, style: int) -> Points:
        seen = [row for row in some if min(row.observed, row.expected) > 0]
        tips = [
            f"{r.name}\nObserved {shown(r.observed)}, expected {shown(r.expected)}\nWeight {signed(r.weight)}"
            for r in seen
        ]
        x, y = [row.observed for row in seen], [row.expected for row in seen]
        return Points(x, y, label=label, style=style, tips=tips, keys=keys(seen))

    columns = [
        Column("Feature", [row.name for row in rows], tips=[f"{row.name}\n{row.template}" for row in rows]),
        Column("Weight", [row.weight for row in rows], "number", help="What it adds to the score."),
        Column("Observed", [row.observed for row in rows], "number", help="Its count in the training text."),
        Column(
            "Expected", [row.expected for row in rows], "number", help="The count that the model predicts."
        ),
    ]
    which = f"The {len(rows):,} {options.first} of" if len(rows) < len(found) else "All"
    matching = " that match" if len(found) < len(model.weights) else ""
    about = caption([named_model])
    table = Table(
        columns,
        keys=keys(rows),
        title="Weights" if len(rows) == len(found) else f"Weights: the {len(rows):,} {options.first}",
        subtitle=f"{which} {len(found):,}{matching}",
        caption=about,
    )
    clouds = [
        points(weights.observed_against_expected(), "A sample of all", FAINT),
        points(rows, "In the table", named_model.style),
    ]
    ends = [pick((x for cloud in clouds for x in cloud.x), default=1) for pick in (min, max)]
    plot = Plot(
        [Line(ends, ends, style=GREY, dashed=True, markers=False), *clouds],
        Axis("Observed count", log=True),
        Axis("Expected count", log=True),
        title="Observed against expected",
        subtitle="The prior holds weights back, so the model expects a rare feature less often than it saw it"
        if model.l2
        else "With no prior, training makes them equal",
        caption=about,
    )
    return table, plot
