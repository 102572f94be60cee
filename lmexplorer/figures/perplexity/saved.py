"""The perplexity figure for saved models, which come without their corpus."""

from collections.abc import Sequence
from pathlib import Path

from lmexplorer.core.errors import UserError
from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.perplexity.bars import comparison_plot
from lmexplorer.figures.perplexity.curves import History, TrainingOptions, training_plot
from lmexplorer.figures.spec import Figure
from lmexplorer.figures.subject import Subject, caption


def perplexity_figure(
    subjects: Sequence[Subject], text: PathLike | None, monitor: Monitor = SILENT
) -> Figure:
    """Each model's perplexity on a file, or with no file the models' training curves."""
    if text is not None:
        stages = [monitor.part(n / len(subjects), (n + 1) / len(subjects)) for n in range(len(subjects))]
        scores = [[each.model.evaluate(text, stage)] for each, stage in zip(subjects, stages, strict=True)]
        return comparison_plot(subjects, [Path(text).resolve().name], scores)
    drawn = [subject for subject in subjects if subject.model.training.curve]
    if not drawn:
        raise UserError(
            "Only maxent and neural models have training curves: give a text to score with --text."
        )
    for subject in subjects:
        if subject not in drawn:
            monitor.notice(
                f"{subject.label} has no training curve, so it is left out. --text would score it."
            )
    histories = [History(each.label, each.style, each.model.training.curve) for each in drawn]
    return training_plot(histories, (), TrainingOptions(), caption(drawn))
