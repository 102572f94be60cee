"""The pictures of the Next word tab."""

from typing import Literal

from lmexplorer.api.arguments import Models, checked_corpus, chosen_figure, models_after
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure
from lmexplorer.models.sampling import Sampling
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.next_word import distribution_figure, samples_figure


def next_word(
    models: Models,
    context: str = "",
    *,
    show: Literal["plot", "table"] = "plot",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """The likeliest next words, or a table that sums up each distribution. Options: `top`, `find`, `log`."""
    chosen = distribution_figure.NextWordOptions.parse(options)
    plot, table = distribution_figure.next_word(models_after(models, context, monitor), context, chosen)
    return chosen_figure(show, plot=plot, table=table)


def samples(
    models: Models, corpus: Corpus, context: str = "", *, monitor: Monitor = SILENT, **options: object
) -> Figure:
    """Sampled sentences, with what they copy from the corpus marked. The options are `Model.generate`'s."""
    named = models_after(models, context, monitor)
    return samples_figure.samples(named, checked_corpus(corpus), context, Sampling.parse(options), monitor)
