"""The figures of the Corpus tab."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.palette import ACCENT, GREY
from lmexplorer.figures.spec import Axis, Column, Line, Panels, Passage, Phrases, Plot, Points, Table
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START, SYMBOLS, UNK
from lmexplorer.text.tokenize import split_tokens
from lmexplorer.topics.corpus import ngram_table
from lmexplorer.topics.corpus import statistics as corpus_stats
from lmexplorer.topics.corpus.concordance_figure import concordance_table
from lmexplorer.topics.named_model import NamedModel, Occurrences, Probability, kind_label
from lmexplorer.topics.smoothing.methods import RAW, smoothed

_UNKNOWN_LISTED = 200
_PREVIEW_TOKENS = 600


@dataclass(frozen=True)
class NgramKeys(Sequence[Any]):
    """Keys for millions of n-grams, each made on demand: its lines, or with a `named_model` its working."""

    ids: Ints
    named_model: NamedModel | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: Any) -> Any:
        *history, word = self.ids[row].tolist()
        if self.named_model:
            return Probability(self.named_model, [i for i in history if i != START], word)
        return Occurrences((*history, word))


@dataclass(frozen=True)
class Search(Settings):
    """Also the key of a word that has no id of its own: a click searches for it as written."""

    find: str = setting(
        "", "The words to look for; <s> and </s> tie them to a sentence's ends. If empty, the context."
    )
    part: Literal["train", "dev", "test"] = setting("train", "The part of the corpus to search.")


@dataclass(frozen=True)
class PreviewOptions(Settings):
    part: Literal["train", "dev", "test"] = setting("train", "The part of the corpus to show.")
    sentence: int = setting(1, "The first sentence to show.", label="From sentence", low=1)


@dataclass(frozen=True)
class NgramOptions(Settings):
    order: int = setting(2, "The length of the n-grams.", low=1, high=10)
    find: str = setting(
        "", "Keep the n-grams that hold these words in a row. * is any word, and govern* any that starts so."
    )


def _need(corpus: Corpus, part: str) -> None:
    if not len(corpus.ids(part)):
        raise UserError(f"This corpus has no {part} part.")


def overview(corpus: Corpus, monitor: Monitor = SILENT) -> tuple[Table, Panels]:
    """The size of each part, and the commonest words behind its <unk>."""
    sizes, caption = corpus_stats.sizes(corpus), f"{corpus.describe()}."
    texts = dict.fromkeys(part.text for part in corpus.parts.values())
    notes = [
        f"The vocabulary has {corpus.vocabulary.size:,} entries, with a minimum count of {corpus.min_count}.",
        *dict.fromkeys(notice for text in texts for notice in text.notices),
    ]
    columns = [
        Column("Part", [size.part for size in sizes]),
        Column("Sentences", [size.sentences for size in sizes], "count"),
        Column("Tokens", [size.tokens for size in sizes], "count", help="With each </s>, if that is scored."),
        Column("Types", [size.types for size in sizes], "count", help="Different words, rare ones included."),
        Column("Unknown", [size.unknown for size in sizes], "count", help="Tokens that are read as <unk>."),
        Column("Unknown rate", [size.unknown_rate for size in sizes], "percent"),
    ]
    tables = []
    for size in sizes:
        found = corpus.unknown_words(size.part, _UNKNOWN_LISTED)
        tables.append(
            Table(
                [
                    Column("Word", [word for word, _ in found]),
                    Column("Count", [n for _, n in found], "count"),
                ],
                keys=[Search(word).replace(part=size.part) for word, _ in found],
                subtitle=size.part if found else f"{size.part}: none",
            )
        )
    table = Table(columns, title=corpus.name, subtitle=" ".join(notes), caption=caption)
    return table, Panels(tables, title="The commonest unknown words", caption=caption)


def preview(corpus: Corpus, options: PreviewOptions, monitor: Monitor = SILENT) -> Passage:
    """Some sentences as the models get them."""
    _need(corpus, options.part)
    vocabulary, ids = corpus.vocabulary, corpus.ids(options.part)
    starts = np.r_[0, np.flatnonzero(ids == END) + 1]
    first = min(options.sentence, len(starts) - 1)
    start = int(starts[first - 1])
    stop = min(start + _PREVIEW_TOKENS, len(ids))
    shown: list[tuple[str, float, Any, str]] = []
    for place, word in enumerate(corpus.words(options.part, start, stop), start):
        i = int(ids[place])
        if vocabulary.conventions.start and (place == start or ids[place - 1] == END):
            shown.append((SYMBOLS[START], math.nan, None, "The start of a sentence"))
        if i == END:
            shown += [(word, math.nan, None, "The end of a sentence")] * vocabulary.conventions.end
            shown.append(("\n", math.nan, None, ""))
        elif i == UNK:
            token = word if word == SYMBOLS[UNK] else f"{word}→{SYMBOLS[UNK]}"
            shown.append((token, math.nan, Search(word, options.part), "Not in the vocabulary"))
        else:
            count = int(vocabulary.counts[i])
            shown.append((word, count, Occurrences((i,)), f"{word}\nCount in training: {count:,}"))
    tokens, values, keys, tips = zip(*shown, strict=True)
    reading = corpus.text.reading
    return Passage(
        tokens,
        values,
        label="count in training",
        format="count",
        log=True,
        styles=(GREY, ACCENT),
        keys=keys,
        tips=tips,
        title=f"The {options.part.replace('train', 'training')} text as tokens, "
        f"from sentence {first:,} of {len(starts) - 1:,}",
        subtitle=f"Read as {reading.tokens}, with case {'folded' if reading.folds else 'kept'}; "
        f"{corpus.text.layout}.",
        caption=f"{corpus.describe()}.",
    )


def ngrams(corpus: Corpus, options: NgramOptions, monitor: Monitor = SILENT) -> tuple[Table, dict[str, Any]]:
    """Also gives the corpus's `shared`, so that the next search need not count again."""
    vocabulary, raw = corpus.vocabulary, smoothed(corpus, RAW, options.order, monitor.part(0, 0.6))
    rows = ngram_table.search(raw.trie, ngram_table.pattern(options.find, vocabulary))
    monitor.progress(0.8, "Listing n-grams")
    ids, totals = ngram_table.spelt(raw.trie, rows)
    counts, name = np.asarray(raw.trie[options.order].counts)[rows], order_name(options.order)
    phrases = Phrases(ids, vocabulary.words, "" if vocabulary.reading.tokens == "characters" else " ")
    if ids.size < len(vocabulary):  # sorting a short table should not mean sorting the whole vocabulary
        used, places = np.unique(ids, return_inverse=True)
        phrases = replace(phrases, ids=places.reshape(ids.shape), words=vocabulary.decode(used.tolist()))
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
        title=f"{len(rows):,} {name}{'s' * (len(rows) != 1)}{holding} in the training text",
        subtitle=f"Tokens: {counts.sum():,}. Seen only once: {np.count_nonzero(counts == 1):,}.",
        caption=f"{corpus.describe()}.",
    )
    return table, corpus.shared


def lines(corpus: Corpus, search: Search, context: str, monitor: Monitor = SILENT) -> Table:
    """The concordance of typed words, even those too rare for the vocabulary."""
    _need(corpus, search.part)
    words = split_tokens(search.find.strip() or context.strip(), corpus.text.reading)
    if not words:
        raise UserError("Type a word or a phrase to see the lines in which it occurs.")
    if SYMBOLS[START] in words[1:] or SYMBOLS[END] in words[:-1]:
        raise UserError("A search stays within a sentence: <s> can only begin it, and </s> only end it.")
    known = all(word in corpus.vocabulary.index for word in words)
    searched = corpus if known else ngram_table.as_written(corpus, words)
    table = concordance_table(searched, searched.vocabulary.ids(words).tolist(), search.part, monitor)
    return replace(table, caption=f"{corpus.describe()}.")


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
        texts=[word * (i in named) for i, word in enumerate(zipf.words)],
        tips=[
            f"{w}\nRank {r:,}, count {c:,}"
            for w, r, c in zip(zipf.words, zipf.ranks, zipf.counts, strict=True)
        ],
        keys=[Search(word) for word in zipf.words],
    )
    by_rank = Plot(
        [words, *fit(zipf.ranks, zipf.fitted, "Zipf's law", zipf.exponent)],
        Axis("Rank", log=True),
        Axis("Count", log=True),
        title="A few words are common, most are rare",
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
