"""What a project's experiments, other than its sweeps, are to a script."""

from typing import Any

from lmexplorer.api.labs import ClassifyingResult, TaggingResult, TransliterationResult
from lmexplorer.topics.labs.plans import ClassifyingPlan, TaggingPlan, TransliterationPlan
from lmexplorer.topics.measurements import Measurements
from lmexplorer.topics.perplexity.prior import PriorPlan, prior_figure
from lmexplorer.topics.perplexity.trainers import TrainerOptions, TrainersPlan, trainers_figure
from lmexplorer.topics.smoothing.shrinking import SizePlan
from lmexplorer.topics.smoothing.shrinking_figure import size_figures


def result_of(experiment: Measurements[Any, Any]) -> object:
    """The same thing as the function that runs such an experiment returns."""
    match experiment.plan:
        case SizePlan():
            return size_figures(experiment)[0]
        case PriorPlan():
            return prior_figure(experiment, own_l2=0, style=0)
        case TrainersPlan():
            return trainers_figure(experiment, TrainerOptions())
        case ClassifyingPlan():
            return ClassifyingResult(experiment.points[-1])
        case TaggingPlan():
            return TaggingResult(experiment.points[-1])
        case TransliterationPlan():
            return TransliterationResult(experiment.points[-1])
    return experiment
