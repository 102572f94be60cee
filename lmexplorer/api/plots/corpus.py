"""The pictures and tables of the Corpus tab."""

from collections.abc import Callable
from typing import Literal

from lmexplorer.api.arguments import Models, checked_corpus, chosen_figure, named_models
from lmexplorer.core.errors import require_count, require_type
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Figure, Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.corpus import (
    concordance_figure,
    cuts_figure,
    dispersion_figure,
    laws_figure,
    merges_figure,
    ngrams_figure,
    overview_figure,
    tokens_figure,
)
from lmexplorer.topics.corpus.collocations import CollocationOptions, collocations_table


def overview(
    corpus: Corpus, *, show: Literal["sizes", "unknown"] = "sizes", monitor: Monitor = SILENT
) -> Figure:
    """The size and unknown rate of each part, or its commonest unknown words."""
    sizes, unknown = overview_figure.overview(checked_corpus(corpus), monitor)
    return chosen_figure(show, sizes=sizes, unknown=unknown)


def zipf(corpus: Corpus, *, monitor: Monitor = SILENT) -> Figure:
    """Word counts by rank, and how the vocabulary grows with the text."""
    return laws_figure.laws(checked_corpus(corpus), monitor)


def tokens(corpus: Corpus, *, monitor: Monitor = SILENT, **options: object) -> Figure:
    """The text as the models get it. Options: `part`, `sentence`."""
    return tokens_figure.preview(checked_corpus(corpus), tokens_figure.PreviewOptions.parse(options), monitor)


def merges(
    corpus: Corpus, sentence: str = "", merge: int | None = None, *, monitor: Monitor = SILENT
) -> Figure:
    """The table of byte-pair encoding's merges, or the sentence just before and after one of them."""
    require_type("sentence", sentence, str, "a string")
    tokenizer = merges_figure.subword_tokenizer(checked_corpus(corpus), monitor)
    regrouping = merges_figure.Regrouping(tokenizer, sentence or tokens_figure.example_sentence(corpus))
    caption = merges_figure.merges_caption(corpus, tokenizer)
    if merge is None:
        return regrouping.table(caption)
    require_count("merge", merge)
    return regrouping.passage(merge, caption)


def cuts(models: Models, sentence: str) -> Figure:
    """A sentence in each model's tokens."""
    require_type("sentence", sentence, str, "a string")
    return cuts_figure.cuts(named_models(models), sentence)


def ngrams(corpus: Corpus, *, monitor: Monitor = SILENT, **options: object) -> Table:
    """The n-grams of the training text, with their counts. Options: `order`, `find`."""
    return ngrams_figure.ngrams(checked_corpus(corpus), ngrams_figure.NgramOptions.parse(options), monitor)[0]


def collocations(corpus: Corpus, find: str, *, monitor: Monitor = SILENT, **options: object) -> Table:
    """The words that keep company with a word or a phrase. Options: `left`, `right`, `min_count`."""
    chosen = CollocationOptions.parse(options | {"find": find})
    return collocations_table(checked_corpus(corpus), chosen, monitor)


def concordance(
    corpus: Corpus,
    find: str,
    *,
    show: Literal["lines", "dispersion", "documents"] = "lines",
    monitor: Monitor = SILENT,
    **options: object,
) -> Figure:
    """Every line in which a word or a phrase occurs; or where in the documents it does, or how often.

    Options: `part`, `sort`, and `near` with `left` and `right`.
    """
    search = concordance_figure.Search.parse(options | {"find": find})
    found = concordance_figure.search_corpus(checked_corpus(corpus), search)
    draw: Callable[[], Figure] = chosen_figure(
        show,
        lines=lambda: concordance_figure.lines_table(found, search.sort, monitor=monitor, whole=True),
        dispersion=lambda: dispersion_figure.dispersion(found),
        documents=lambda: dispersion_figure.document_counts(found),
    )
    return draw()
