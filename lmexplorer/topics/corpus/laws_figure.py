"""Zipf's law and Heaps's law."""

import math

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.palette import GREY
from lmexplorer.figures.spec import Axis, Column, Line, Panels, Plot, Points, Table
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.corpus import statistics as corpus_stats
from lmexplorer.topics.corpus.concordance_figure import Search


def laws(corpus: Corpus, monitor: Monitor = SILENT) -> Panels:
    """Zipf's law and the growth of the vocabulary, in the training text as written."""
    zipf, growth = corpus_stats.zipf(corpus), corpus_stats.growth(corpus)

    def fit(x: Ints, y: np.ndarray, law: str, exponent: float) -> list[Line]:
        line = Line(x, y, label=f"{law}, exponent {exponent:.2f}", style=GREY, dashed=True, markers=False)
        return [] if math.isnan(exponent) else [line]

    named = {0, *np.searchsorted(zipf.ranks, 2 ** np.arange(24)).tolist()}
    words = Points(
        zipf.ranks,
        zipf.counts,
        label="Words",
        texts=[word if i in named else "" for i, word in enumerate(zipf.words)],
        tips=[
            f"{w}\nRank {r:,}, count {c:,}"
            for w, r, c in zip(zipf.words, zipf.ranks, zipf.counts, strict=True)
        ],
        keys=[Search.of_word(word, "train") for word in zipf.words],
    )
    every_word, counts = corpus_stats.words_by_rank(corpus)
    ranks = Column("Rank", np.arange(1, len(counts) + 1), "count")
    by_rank = Plot(
        [words, *fit(zipf.ranks, zipf.fitted, "Zipf's law", zipf.exponent)],
        Axis("Rank", log=True),
        Axis("Count", log=True),
        title="A few words are common, most are rare",
        data=Table([ranks, Column("Word", every_word), Column("Count", counts, "count")]),
    )
    seen = Line(growth.tokens, growth.types, label="Training text", markers=False)
    by_length = Plot(
        [seen, *fit(growth.tokens, growth.fitted, "Heaps's law", growth.exponent)],
        Axis("Words read"),
        Axis("Different words"),
        title="New words keep coming",
    )
    return Panels(
        [by_rank, by_length], title="Zipf's law and vocabulary growth", caption=f"{corpus.describe()}."
    )
