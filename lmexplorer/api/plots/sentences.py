"""The pictures of the Sentences tab."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import get_args

from lmexplorer.api.arguments import Models, chosen_figure, named_model, named_models, parted_options
from lmexplorer.api.sentences import GivenPairs, pairs_of, scored_pairs, scored_stimuli, with_probabilities
from lmexplorer.api.texts import OneText, given_text
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Figure, Table
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.perplexity.scoring import scorer_for_sentences
from lmexplorer.topics.perplexity.texts import NamedText
from lmexplorer.topics.sentences import pairs_figures, sentence_figures, text_figure
from lmexplorer.topics.sentences.all_strings import AllStringsOptions, strings_figure
from lmexplorer.topics.sentences.condition_differences import differences_table
from lmexplorer.topics.sentences.conditions_figure import conditions_plot
from lmexplorer.topics.sentences.factors import Product
from lmexplorer.topics.sentences.sentence_figures import Unit


@dataclass(frozen=True)
class _ColouredTextOptions(text_figure.TokenOptions):
    sentence: int = setting(1, "The first sentence to show.", low=1)


@dataclass(frozen=True)
class _DifferenceOptions(Settings):
    position: int = setting(0, "The word to compare, from 1. With 0, whole sentences.", low=0)


def surprisal(
    models: Models, sentence: str, *, show: str = "plot", by: Unit = "auto", monitor: Monitor = SILENT
) -> Figure:
    """One sentence under each model. `by` is "words" or "tokens".

    `show` is "plot" or "totals"; or for the first model "factors" or "colours".
    """
    require_type("sentence", sentence, str, "a string")
    if by not in get_args(Unit):
        raise UserError(f"by must be words or tokens, not {by!r}.")
    stimuli, results = scored_stimuli(models, [sentence], {}, monitor)
    products = [Product.of(stimuli, each, 0) for each in results]
    coloured = sentence_figures.coloured_sentence(stimuli, results[0], 0, by)
    return chosen_figure(
        show,
        plot=sentence_figures.surprisal_plot(stimuli, results, 0, by),
        totals=sentence_figures.with_title(sentence_figures.totals_table(products), sentence),
        factors=sentence_figures.factors_table(products[0]),
        colours=sentence_figures.with_title(coloured, sentence),
    )


def conditions(
    models: Models,
    text: OneText,
    condition: str | None = None,
    *,
    show: str = "means",
    position: int = 0,
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """Mean surprisal by position, for each value of a column. The options are `lmexplorer.surprisal`'s.

    `show="differences"` tests each pair of conditions: at a word's `position`, or with 0 on whole sentences.
    """
    chosen_figure(show, means=None, differences=None)
    position = _DifferenceOptions.parse({"position": position}).position
    stimuli, results = scored_stimuli(models, text, options, monitor)
    if show == "differences":
        return differences_table(stimuli, results, condition, position)
    return conditions_plot(stimuli, results, condition)


def all_strings(models: Models | None = None, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """Every string of a `length`, and their sum. With no models, two are learned from an `example`."""
    named = [] if models is None else with_probabilities(models)
    return strings_figure(named, AllStringsOptions.parse(options), monitor)


def pairs(
    models: Models,
    source: GivenPairs,
    *,
    show: str = "accuracy",
    by: str | None = None,
    encoding: str | None = None,
    monitor: Monitor = SILENT,
) -> Figure:
    """Pairs as for `lmexplorer.pairs`. `show` is "accuracy", "pairs", or "parting" for the first."""
    chosen_figure(show, accuracy=None, pairs=None, parting=None)
    if show == "parting":
        first = [cells[0] for cells in pairs_of(source, encoding, monitor).cells[:2]]
        return pairs_figures.parting_plot(*scored_stimuli(models, first, {}, monitor))
    given, results = scored_pairs(models, source, by, encoding, monitor)
    if show == "pairs":
        return pairs_figures.pairs_table(given, results)
    return pairs_figures.accuracy_plot(given, results)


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
    scorer = scorer_for_sentences(read.part)
    return read, [text_figure.ModelScores(each, scorer(each.model, read.part, monitor)) for each in named]
