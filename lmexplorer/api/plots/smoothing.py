"""The pictures of the Smoothing tab."""

from collections.abc import Iterable
from typing import Literal

from lmexplorer.api.arguments import Models, checked_corpus, chosen_figure, model_after, models_after
from lmexplorer.core.errors import UserError, require_type, string_list
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure
from lmexplorer.models.ngram.smoother import OrderSettings
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.measurements import measure
from lmexplorer.topics.named_model import NamedModel
from lmexplorer.topics.smoothing import (
    compare_figure,
    continuation_figure,
    counts_figure,
    shrinking,
    sparse_figure,
    tables_figure,
)
from lmexplorer.topics.smoothing.methods import smoothers, train_methods
from lmexplorer.topics.smoothing.shrinking_figure import size_figures


def _checked_methods(methods: str | Iterable[str], offered: Iterable[str]) -> list[str]:
    names, known = string_list("methods", methods), list(offered)
    for name in names:
        if name not in known:
            raise UserError(f"There is no method {name!r} here. The methods are: {', '.join(known)}.")
    return list(dict.fromkeys(names))


def smoothing(models: Models, context: str = "", *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """Raw against smoothed probabilities, with the mass on unseen words. Options: `top`, `find`, `log`."""
    chosen = compare_figure.SmoothingOptions.parse(options)
    return compare_figure.smoothing(models_after(models, context, monitor), context, chosen)


def smoothing_methods(
    corpus: Corpus,
    methods: str | Iterable[str] = ("add-lambda", "interpolation", "kneser-ney"),
    context: str = "",
    *,
    order: int = 3,
    show: Literal["plot", "table"] = "plot",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """As `smoothing`, for methods by name at their default settings. The table has their dev perplexities."""
    require_type("context", context, str, "a string")
    chosen, names = compare_figure.SmoothingOptions.parse(options), _checked_methods(methods, smoothers())
    raw, trained = train_methods(checked_corpus(corpus), OrderSettings(order).order, names, monitor)
    named = [NamedModel(each.model.title, style, each.model) for style, each in enumerate(trained.values())]
    plot = compare_figure.comparison(raw, named, context, chosen)
    table = compare_figure.summary(plot, named, [each.dev for each in trained.values()])
    return chosen_figure(show, plot=plot, table=table)


def bigram_tables(
    model: Models, context: str = "", *, monitor: Monitor = SILENT, **options: object
) -> Figure:
    """Word pairs before and after a bigram model's smoothing. Options: `words`, `show` ("probabilities")."""
    named, chosen = model_after(model, context, monitor), tables_figure.TableOptions.parse(options)
    raw = compare_figure.raw_counts_of([named])
    if raw.order != 2:
        raise UserError("These tables are of word pairs: give a model of order 2.")
    return tables_figure.pair_tables(raw, named, context, chosen)


def good_turing(corpus: Corpus, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """Counts of counts with the fitted line, and the adjusted counts. Option: `order`."""
    chosen = counts_figure.CountOptions.parse(options)
    return counts_figure.good_turing(checked_corpus(corpus), chosen, monitor)


def held_out(
    corpus: Corpus,
    methods: str | Iterable[str] = ("add-lambda", "witten-bell", "good-turing", "kneser-ney"),
    *,
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """What a count is worth in new text, beside each method's adjusted count. Options: `order`, `plot`."""
    names = _checked_methods(methods, (name for name, kind in smoothers().items() if kind.normalised))
    styles = {name: style for style, name in enumerate(names)}
    chosen = counts_figure.HeldOutOptions.parse(options)
    return counts_figure.held_out_counts(checked_corpus(corpus), styles, chosen, monitor)


def continuation(
    corpus: Corpus, *, show: Literal["plot", "table"] = "plot", monitor: Monitor = SILENT, **options: object
) -> Figure:
    """Words that are common but follow few others. Options: `outliers`, `find`."""
    chosen = continuation_figure.ContinuationOptions.parse(options)
    plot, table = continuation_figure.continuation(checked_corpus(corpus), chosen, monitor)
    return chosen_figure(show, plot=plot, table=table)


def sparse_data(corpus: Corpus, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """How much of a new text was never seen in training. Options: `order`, `curves`, `merged`."""
    chosen = sparse_figure.SparseOptions.parse(options)
    return sparse_figure.sparse_data(checked_corpus(corpus), chosen, monitor)


def size(
    corpus: Corpus,
    method: str = "modified-kneser-ney",
    *,
    show: Literal["plot", "table"] = "plot",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """What pruning and quantising save and cost. Options: `order`, `thresholds`, `bits`."""
    require_type("method", method, str, "the name of a method")
    _checked_methods(method, shrinking.shrinkable())
    plan = shrinking.SizePlan(method, shrinking.ShrinkSettings.parse(options))
    plot, table = size_figures(measure(plan, checked_corpus(corpus), monitor=monitor))
    return chosen_figure(show, plot=plot, table=table)
