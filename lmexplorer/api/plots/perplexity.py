"""The pictures of the Perplexity tab."""

from typing import cast

from lmexplorer.api.arguments import Models, capable_model, checked_corpus, named_model, named_models
from lmexplorer.api.comparing import results_on
from lmexplorer.api.sweeping import SweepTable
from lmexplorer.api.texts import Texts, given_texts
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure
from lmexplorer.models.maxent.model import Maxent
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.named_model import caption
from lmexplorer.topics.perplexity import curves_figure, sweep_figure
from lmexplorer.topics.perplexity.bars_figure import comparison_plot
from lmexplorer.topics.perplexity.prior import PriorPlan, prior_figure
from lmexplorer.topics.perplexity.trainers import TrainerOptions, TrainersPlan, trainers_figure


def perplexity(models: Models, text: Texts, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """Each model's bits per character as a bar. `text` and the options are as for `lmexplorer.compare`."""
    named = named_models(models)
    for each in named:
        each.model.require_probabilities()
    return comparison_plot(named, results_on(named, given_texts(text, options), False, monitor))


def sweep(result: SweepTable, **options: object) -> Figure:
    """The curves of a result of `lmexplorer.sweep`. Options: `train`, `known`, `log`."""
    require_type("result", result, SweepTable, "a result of lmexplorer.sweep")
    chosen = sweep_figure.SweepOptions.parse(options)
    return result if chosen.table else sweep_figure.sweep_plot(result.sweep, [], chosen)


def training(models: Models, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """Training and dev perplexity in the course of training. Options: `against`, `train`, `log`."""
    named, chosen = named_models(models), curves_figure.TrainingOptions.parse(options)
    drawn = [each for each in named if each.model.training.curve]
    if not drawn:
        raise UserError("Only maxent and neural models have training curves: give a text to score instead.")
    for each in named:
        if each not in drawn:
            monitor.notice(f"{each.label} has no training curve, so it is left out.")
    curves = [
        curves_figure.TrainingCurve(each.label, each.style, each.model.training.curve) for each in drawn
    ]
    return curves_figure.training_plot(curves, (), chosen, caption(drawn))


def _maxent(model: Models) -> Maxent:
    return cast(Maxent, capable_model(named_model(model), Maxent, "a maximum-entropy model").model)


def prior(model: Models, corpus: Corpus, *, monitor: Monitor = SILENT) -> Figure:
    """Weights and perplexity against the strength of the prior. It trains a model for each strength."""
    maxent = _maxent(model)
    return prior_figure(
        measure(PriorPlan.like(maxent), checked_corpus(corpus), monitor=monitor), maxent.l2, 0
    )


def trainers(model: Models, corpus: Corpus, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """Three trainers on their way to a maxent model's weights. Options: `show`, `against`, `passes`."""
    chosen = TrainerOptions.parse(options)
    plan = TrainersPlan.like(_maxent(model), chosen.passes)
    return trainers_figure(measure(plan, checked_corpus(corpus), monitor=monitor), chosen)
