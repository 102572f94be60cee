"""The n-grams of the training text, as a table."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import GREY
from lmexplorer.figures.spec import Column, Phrases, Table
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.corpus import ngram_table
from lmexplorer.topics.named_model import NamedModel, NgramKeys, kind_label
from lmexplorer.topics.smoothing.methods import RAW, smoothed


@dataclass(frozen=True)
class NgramOptions(Settings):
    order: int = setting(2, "The length of the n-grams.", low=1, high=10)
    find: str = setting(
        "", "Keep the n-grams that hold these words in a row. * is any word, and govern* any that starts so."
    )


def ngrams(corpus: Corpus, options: NgramOptions, monitor: Monitor = SILENT) -> tuple[Table, dict[str, Any]]:
    """Also gives the corpus's `shared`, so that the next search need not count again."""
    vocabulary, raw = corpus.vocabulary, smoothed(corpus, RAW, options.order, monitor.part(0, 0.6))
    rows = ngram_table.search(raw.trie, ngram_table.pattern(options.find, vocabulary))
    monitor.progress(0.8, "Listing n-grams")
    ids, totals = ngram_table.spelt(raw.trie, rows)
    counts, name = np.asarray(raw.trie[options.order].counts)[rows], order_name(options.order)
    words, tokenizer = vocabulary.words, vocabulary.tokenizer
    if ids.size < len(vocabulary):
        phrases = ngram_table.phrases_of(ids, words, tokenizer)
    else:
        phrases = Phrases(ids, words, tokenizer.separator, ngram_table.unspaced_words(words, tokenizer))
    columns = [
        Column(name.capitalize(), phrases),
        Column("Count", counts, "count"),
        Column(
            "P(last | rest)" if options.order > 1 else "Probability",
            counts / totals,
            "probability",
            help="The relative frequency, with no smoothing. Click one to see why.",
            keys=NgramKeys(ids, NamedModel(kind_label(type(raw), raw.settings), GREY, raw)),
        ),
    ]
    holding = f" with “{options.find.strip()}”" if options.find.strip() else ""
    table = Table(
        columns,
        keys=NgramKeys(ids),
        title=f"{len(rows):,} {name}{'' if len(rows) == 1 else 's'}{holding} in the training text",
        subtitle=f"Tokens: {counts.sum():,}. Seen only once: {np.count_nonzero(counts == 1):,}.",
        caption=f"{corpus.describe()}.",
    )
    return table, corpus.shared
