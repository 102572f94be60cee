"""The pictures of the Next word tab."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from lmexplorer.api.arguments import Models, checked_corpus, chosen_figure, models_after
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure
from lmexplorer.models.base import Model
from lmexplorer.models.sampling import Sampling
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.passages import found_in
from lmexplorer.topics.next_word import distribution_figure, samples_figure


def next_word(
    models: Models,
    context: str = "",
    *,
    show: Literal["plot", "table"] = "plot",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """The likeliest next words, or a table that sums up each distribution.

    Options: `top`, `find`, `log`, `subwords`.
    """
    chosen = distribution_figure.NextWordOptions.parse(options)
    plot, table = distribution_figure.next_word(models_after(models, context, monitor), context, chosen)
    return chosen_figure(show, plot=plot, table=table)


def samples(
    models: Models,
    corpus: Corpus | Sequence[Corpus] = (),
    context: str = "",
    *,
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """Sampled sentences. The options are `Model.generate`'s.

    What a model copies is marked if its own corpus is given, or is in a list.
    """
    given = corpus if isinstance(corpus, Sequence) and not isinstance(corpus, str) else [corpus]
    corpora = [checked_corpus(each) for each in given]
    named = [
        replace(each, corpus=_own_corpus(each.model, corpora, monitor))
        for each in models_after(models, context, monitor)
    ]
    return samples_figure.samples(named, context, Sampling.parse(options), monitor)


def _own_corpus(model: Model, corpora: Sequence[Corpus], monitor: Monitor) -> Corpus | None:
    """The one that has every passage that the model remembers having learned, in the model's tokens."""
    seen = {checksum for each in (model, *model.members) for checksum in each.training.seen}
    for corpus in corpora:
        if seen and found_in(seen, corpus.parts["train"]) == seen:
            return corpus.with_vocabulary(model.vocabulary, monitor)
    return None
