"""The pictures of the Sentences tab."""

from typing import get_args

from lmexplorer.api.arguments import Models, chosen_figure
from lmexplorer.api.sentences import GivenPairs, pairs_of, scored_pairs, scored_stimuli, with_probabilities
from lmexplorer.api.texts import OneText
from lmexplorer.core.errors import UserError, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure
from lmexplorer.topics.sentences import pairs_figures, sentence_figures
from lmexplorer.topics.sentences.all_strings import AllStringsOptions, strings_figure
from lmexplorer.topics.sentences.conditions_figure import conditions_plot
from lmexplorer.topics.sentences.factors import Product
from lmexplorer.topics.sentences.sentence_figures import Unit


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
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """Mean surprisal by position, for each value of a column. The options are `lmexplorer.surprisal`'s."""
    return conditions_plot(*scored_stimuli(models, text, options, monitor), condition)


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
