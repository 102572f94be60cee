"""Texts under each other's models: the matrix, what causes one cell's gap, and the typical sentences."""

from typing import NamedTuple

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.figures.spec import Axis, Bars, Column, HeatMap, Panels, Phrases, Plot, Table
from lmexplorer.text.concordance import Place
from lmexplorer.text.layout import single_spaced
from lmexplorer.text.text import END, START
from lmexplorer.topics.corpus.cross_scores import CrossScores
from lmexplorer.topics.corpus.keywords import ITALICS_MARK
from lmexplorer.topics.corpus.keywords_figure import SIDE_STYLES, PhraseKeys
from lmexplorer.topics.corpus.ngram_table import phrases_of

_BARS = 15
_SENTENCES = 10
_SHORTEST_WORDS = 10
_TYPESETTING = "(capitals, spaces and italics)"


class MatrixCell(NamedTuple):
    """The key of a cell: a click splits its gap."""

    text: int
    model: int


def matrix(cross: CrossScores, chosen: MatrixCell | None = None) -> HeatMap:
    names = [side.name for side in cross.sides]
    cells = [[MatrixCell(text, model) for model in range(len(names))] for text in range(len(names))]
    values = [[score.bits_per_character for score in row] for row in cross.scores]

    def tip(text: int, model: int) -> str:
        return (
            f"{names[text]} under the model of {names[model]}, of {cross.training_tokens[model]:,} tokens\n"
            f"{values[text][model]:.3f} bits per character: {cross.gap(text, model):+.3f} on its own model"
        )

    return HeatMap(
        names,
        names,
        values,
        row_label="Held-out text",
        column_label="Model",
        limits=(float(np.min(values)), float(np.max(values))),
        texts=[[f"{value:.2f}" for value in row] for row in values],
        highlighted=[chosen] if chosen else [],
        keys=[[cell if cell.text != cell.model else None for cell in row] for row in cells],
        tips=[[tip(*cell) for cell in row] for row in cells],
        title="Bits per character",
        caption=f"Each text under a model of each. {cross.caption()}",
    )


def gap_parts(cross: CrossScores, cell: MatrixCell, order: int) -> Table:
    """Each token's share of the gap goes to the n-gram that it ends, so the rows add up to the gap."""
    part = cross.held_out[cell.text]
    own, other = cross.scores[cell.text][cell.text], cross.scores[cell.text][cell.model]
    tokens, characters = part.tokens(), int(own.sentences.characters.sum())
    ngrams = tokens[:, None]
    for back in range(1, order):
        before = np.roll(tokens, back)
        is_complete = (ngrams[:, 0] == START) | (ngrams[:, 0] < 0)
        ngrams = np.column_stack([np.where(is_complete, -1, np.where(before == END, START, before)), ngrams])
    distinct, row_of, counts = np.unique(ngrams, axis=0, return_inverse=True, return_counts=True)
    shares = np.bincount(row_of.ravel(), other.token_bits - own.token_bits) / characters
    marks = [number for number, word in enumerate(part.text.types) if word == ITALICS_MARK]
    has_italics = np.asarray(np.isin(distinct, marks).any(axis=1))
    ranking = np.argsort(-shares, kind="stable")
    ranking = ranking[~has_italics[ranking]]
    layout = other.sentences.capitals + other.sentences.spaces - own.sentences.capitals - own.sentences.spaces
    last_row = [len(part.text.types)] + [-1] * (order - 1)
    words = [*part.text.types, _TYPESETTING]
    typesetting = layout.sum() / characters + shares[has_italics].sum()
    phrases = phrases_of(np.vstack([distinct[ranking], last_row]), words, part.text.tokenizer)
    columns = [
        Column("N-gram", phrases),
        Column("Count", [*counts[ranking].tolist(), None], "count"),
        Column("Bits per character", np.r_[shares[ranking], typesetting], "number"),
    ]
    sides = cross.sides[cell.text], cross.sides[cell.model]
    return Table(columns, keys=PhraseKeys(Phrases(phrases.ids[:-1], phrases.words), sides))


def gap_figure(cross: CrossScores, cell: MatrixCell, order: int, monitor: Monitor = SILENT) -> Panels:
    """The same gap twice: by words, and by phrases of `order` tokens or at least two."""
    text, model, gap = cross.sides[cell.text].name, cross.sides[cell.model].name, cross.gap(*cell)
    unit = cross.held_out[cell.text].text.tokenizer.unit
    plots = []
    for length, title in ((1, f"By {unit}"), (max(order, 2), "By phrase")):
        parts = gap_parts(cross, cell, length)
        rows = range(min(_BARS, len(parts.keys)))
        names, counts, shares = ([column.value(row) for row in rows] for column in parts.columns)
        keys = [parts.keys[row] for row in rows]
        tips = [f"{names[i]}\n{counts[i]:,.0f} times: {shares[i]:.4f} bits per character" for i in rows]
        plots.append(
            Plot(
                [Bars(shares, keys=keys, tips=tips)],
                Axis("Bits per character"),
                Axis(categories=names, keys=keys),
                title=title,
                subtitle=f"These: {sum(shares):.3f}. The rest: {gap - sum(shares):.3f}.",
                data=parts,
            )
        )
    return Panels(
        plots,
        title=f"{text} costs {abs(gap):.3f} bits per character {'more' if gap >= 0 else 'less'} "
        f"under the model of {model} than under its own",
        caption=f"A phrase has the bits of its last token. {cross.caption()}",
    )


def typical_sentences(cross: CrossScores, monitor: Monitor = SILENT) -> Table:
    """For the first two sides in turn, the held-out sentences on which their own model gains most."""
    gains = [_gains_on_words(cross, 0, 1), _gains_on_words(cross, 1, 0)]
    best = [np.argsort(-gain)[: min(_SENTENCES, np.isfinite(gain).sum())].tolist() for gain in gains]
    rows = [
        (side, best[side][rank]) for rank in range(_SENTENCES) for side in (0, 1) if rank < len(best[side])
    ]
    sentences, places = [], []
    for side, row in rows:
        part = cross.held_out[side]
        sentences.append(single_spaced(part.written[row]))
        places.append(Place(part.text, int(part.numbers[row]), 0, len(part.written[row])))
    columns = [
        Column("Side", [cross.sides[side].name for side, _ in rows]),
        Column("Sentence", sentences),
        Column(
            "Gain", [float(gains[side][row]) for side, row in rows], "bits", help="In bits per character."
        ),
    ]
    return Table(
        columns,
        styles=[SIDE_STYLES[side] for side, _ in rows],
        keys=places,
        title=f"The sentences most typical of {cross.sides[0].name} and of {cross.sides[1].name}",
        subtitle="The held-out ones on whose words their own side's model gains most on the other's.",
        caption=cross.caption(),
    )


def _gains_on_words(cross: CrossScores, text: int, model: int) -> Floats:
    """Bits per character for each held-out sentence, or −∞ for a short one.

    Otherwise the most typical would be a name alone, or a typesetter's habit such as _this_ for italics.
    """
    part, own, other = cross.held_out[text], cross.scores[text][text], cross.scores[text][model]
    is_word = np.array([any(map(str.isalnum, word)) for word in part.text.types])
    is_word[END] = False
    lengths = np.diff(part.text.sentence_starts)[part.chosen]
    starts, counted = np.cumsum(lengths) - lengths, is_word[part.tokens()]
    saved = np.add.reduceat(np.where(counted, other.token_bits - own.token_bits, 0), starts)
    words = np.add.reduceat(counted, starts, dtype=np.int64)
    is_long = words >= min(_SHORTEST_WORDS * part.text.tokenizer.tokens_per_word, np.median(words))
    return np.where(is_long, saved / own.sentences.characters, -np.inf)
