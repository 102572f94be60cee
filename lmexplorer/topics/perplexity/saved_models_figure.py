"""The perplexity figure for saved models, which come without their corpus."""

from collections.abc import Sequence
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.perplexity.bars_figure import comparison_plot
from lmexplorer.topics.perplexity.curves_figure import TrainingCurve, TrainingOptions, training_plot


def perplexity_figure(
    named_models: Sequence[NamedModel],
    text: PathLike | None,
    monitor: Monitor = SILENT,
    *,
    format: str = "auto",
    encoding: str | None = None,
    column: str | None = None,
) -> Figure:
    """Each model's perplexity on a file, or with no file the models' training curves."""
    if text is not None:
        stages = [
            monitor.part(n / len(named_models), (n + 1) / len(named_models)) for n in range(len(named_models))
        ]
        scores = [
            [each.model.evaluate(text, stage, format=format, encoding=encoding, column=column)]
            for each, stage in zip(named_models, stages, strict=True)
        ]
        return comparison_plot(named_models, [Path(text).resolve().name], scores)
    drawn = [named_model for named_model in named_models if named_model.model.training.curve]
    if not drawn:
        raise UserError(
            "Only maxent and neural models have training curves: give a text to score with --text."
        )
    for named_model in named_models:
        if named_model not in drawn:
            monitor.notice(
                f"{named_model.label} has no training curve, so it is left out. --text would score it."
            )
    histories = [TrainingCurve(each.label, each.style, each.model.training.curve) for each in drawn]
    return training_plot(histories, (), TrainingOptions(), caption(drawn))
