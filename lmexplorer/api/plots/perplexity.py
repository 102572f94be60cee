"""The pictures of the Perplexity tab."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from lmexplorer.api.arguments import Models, named_model, named_models, parted_options
from lmexplorer.api.comparing import results_on
from lmexplorer.api.sweeping import SweepTable
from lmexplorer.api.texts import OneText, Texts, given_text, given_texts
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.figures.spec import Figure, Table
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.perplexity import curves_figure, sweep_figure, text_figure
from lmexplorer.topics.perplexity.bars_figure import comparison_plot
from lmexplorer.topics.perplexity.scoring import score_text
from lmexplorer.topics.perplexity.texts import NamedText


@dataclass(frozen=True)
class _ColouredTextOptions(text_figure.TokenOptions):
    sentence: int = setting(1, "The first sentence to show.", low=1)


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


def sentences(model: Models, text: OneText, *, monitor: Monitor = SILENT, **options: object) -> Table:
    """The sentences that surprise a model most. Options: `show` ("worst" or "best"), `shortest`."""
    file_options, others = parted_options(options)
    chosen = text_figure.SentenceOptions.parse(others)
    read, scores = _scored([named_model(model)], text, file_options, monitor)
    return text_figure.sentence_table(read, scores[0], chosen)


def coloured_text(models: Models, text: OneText, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """A text shaded token by token, from a sentence on. `save` writes all of it.

    Options: `sentence`, and `colour`, which is "surprisal" or "rank" for one model, and "difference" for two.
    """
    named, (file_options, others) = named_models(models), parted_options(options)
    usual = "difference" if len(named) > 1 else "surprisal"
    chosen = _ColouredTextOptions.parse({"colour": usual} | others)
    if len(named) != (2 if chosen.colour == "difference" else 1):
        raise UserError("Give one model to colour by surprisal or rank, or two for their difference.")
    if not named[0].model.vocabulary.comparable(named[-1].model.vocabulary):
        raise UserError("A difference needs two models of the same vocabulary.")
    read, scores = _scored(named, text, file_options, monitor)
    if chosen.sentence > len(read.part):
        raise UserError(f"The text has only {len(read.part):,} sentences.")
    return text_figure.coloured_text(read, scores, chosen.sentence - 1, chosen.colour, monitor)


def _scored(
    named: Sequence[NamedModel], text: OneText, options: Mapping[str, object], monitor: Monitor
) -> tuple[NamedText, list[text_figure.ModelScores]]:
    for each in named:
        each.model.require_probabilities()
    read = given_text(text, options).read_by(named[0].model, monitor)
    return read, [text_figure.ModelScores(each, score_text(each.model, read.part, monitor)) for each in named]
