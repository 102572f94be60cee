"""Every string of a length, and their sum: why a model needs an end symbol."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Bars, Column, Panels, Plot, Rule, Table
from lmexplorer.models import registry
from lmexplorer.models.base import Model
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.text import END, UNK
from lmexplorer.text.tokenize import tokenize
from lmexplorer.topics.named_model import NamedModel, caption

MOST_STRINGS = 5000
MOST_TOKENS = 20
"""In a vocabulary that counts as small."""


@dataclass(frozen=True)
class AllStringsOptions(Settings):
    length: int = setting(2, "How many tokens each string has, without the end symbol.", low=1, high=12)
    example: str = setting(
        "a b; b b a; a",
        "Sentences to learn from, with semicolons between them, for when no model has a small vocabulary.",
        label="Tiny corpus",
    )


class TypedString(NamedTuple):
    """The key of a string: a click scores it."""

    text: str


def is_small(model: Model) -> bool:
    """Whether all its strings can be listed. A count table has no probability for a first word."""
    counts_first_word = bool(model.vocabulary.scored(_ids([UNK, END]))[0])
    return model.normalised and model.vocabulary.size <= MOST_TOKENS and counts_first_word


def with_and_without_end(sentences: str) -> list[NamedModel]:
    """Two unsmoothed bigram models of a few sentences, with semicolons between them."""
    text = tokenize(sentences.replace(";", "\n"), Reading(tokens="spaces"))
    if not len(text.tokens):
        raise UserError("Type a few short sentences with semicolons between them, such as: a b; b b a; a")
    named_models = []
    for style, (label, end) in enumerate({"No end symbol": False, "With </s>": True}.items()):
        corpus = Corpus.build(f"“{sentences}”", text, Split(min_count=1), Conventions(end=end))
        settings = registry.model_type("mle").settings_type.parse({"order": 2})
        named_models.append(NamedModel(label, style, registry.train(corpus, "mle", settings)))
    return named_models


def strings_figure(
    named_models: Sequence[NamedModel], options: AllStringsOptions, monitor: Monitor = SILENT
) -> Panels:
    """The strings of one length in a table, beside the sum for each length up to it.

    With no models, two are learned from the options' example.
    """
    is_example = not named_models
    named_models = named_models or with_and_without_end(options.example)
    length, listed, sums = options.length, [], []
    for number, named_model in enumerate(named_models):
        stage = monitor.step(number, len(named_models))
        strings, by_length = _enumerate(named_model.model, length, stage)
        listed.append(strings)
        sums.append(by_length)
    names = sorted({name for strings in listed for name in strings}, key=lambda name: (name.count("<"), name))
    columns = [Column("String", ["Sum", *names])]
    for named_model, strings, by_length in zip(named_models, listed, sums, strict=True):
        values = [round(by_length[-1], 12), *(strings.get(name) for name in names)]
        columns.append(Column(named_model.label, values, "probability"))
    table = Table(
        columns,
        keys=() if is_example else [None, *map(TypedString, names)],
        highlighted=[0],
        title=f"All {len(names):,} strings of length {length}",
        caption=caption(named_models),
    )
    about = f"Two unsmoothed bigram models of the tiny corpus “{options.example}”."
    return Panels(
        [table, _sums_plot(named_models, sums)],
        title="Why a model needs an end symbol" if is_example else "",
        subtitle=about if is_example else "",
        caption=table.caption,
        data=table,
    )


def _enumerate(model: Model, length: int, monitor: Monitor) -> tuple[dict[str, float], list[float]]:
    """The probability of each string of a length, and the sum for each length from 0."""
    vocabulary = model.vocabulary
    tokens = [token for token in np.flatnonzero(vocabulary.predicted).tolist() if token != END]
    if len(tokens) > MOST_TOKENS:
        raise UserError(
            f"Listing all strings needs a vocabulary of {MOST_TOKENS} tokens at most, not {len(tokens):,}."
        )
    # A symbol that has no probability even at the start or after any one token need not be tried.
    contexts = [[], *([token] for token in tokens)]
    possible = np.sum([model.distribution(_ids(context)) for context in contexts], axis=0) > 0
    tokens = [token for token in tokens if possible[token]]
    if len(tokens) ** length > MOST_STRINGS:
        raise UserError(
            f"{len(tokens)} tokens make {len(tokens) ** length:,} strings of length {length}, "
            f"and {MOST_STRINGS:,} can be listed. Choose a shorter length."
        )
    beginnings: Floats = np.ones(1)
    sums = []
    for size in range(length + 1):
        monitor.progress(len(tokens) ** size / len(tokens) ** length / 2, "Listing the strings")
        if size == length and not vocabulary.conventions.end:
            whole = beginnings
        else:
            following = np.array([model.distribution(_ids(each)) for each in product(tokens, repeat=size)])
            whole = beginnings * following[:, END] if vocabulary.conventions.end else beginnings
            beginnings = (beginnings[:, None] * following[:, tokens]).ravel()
        sums.append(float(whole.sum()))
    names = map(vocabulary.tokenizer.separator.join, product(vocabulary.decode(tokens), repeat=length))
    return dict(zip(names, whole.tolist(), strict=True)), sums


def _ids(tokens: Sequence[int]) -> Ints:
    return np.array(tokens, np.int32)


def _sums_plot(named_models: Sequence[NamedModel], sums: list[list[float]]) -> Plot:
    # The empty string is shown only where a model spends probability on ending at once.
    ending = [
        each for each, named in zip(sums, named_models, strict=True) if named.model.vocabulary.conventions.end
    ]
    shortest = 0 if any(each[0] for each in ending) else 1
    bars = []
    for named_model, by_length in zip(named_models, sums, strict=True):
        values = np.round([*by_length[shortest:], sum(by_length[shortest:])], 12)
        texts = [formats.probability(value) if value % 1 else f"{value:.0f}" for value in values]
        bars.append(Bars(values, texts=texts, label=named_model.label, style=named_model.style))
    notes = []
    if len(ending) < len(sums):
        notes.append("With no end symbol, each length alone sums to 1, so all together come to more.")
    if ending:
        notes.append("With </s>, the lengths share one probability: together they rise towards 1.")
    return Plot(
        bars,
        Axis("Length", categories=[*map(str, range(shortest, len(sums[0]))), "Together"]),
        Axis("Sum of the probabilities"),
        rules=[Rule("y", 1)],
        title="The sum for each length",
        subtitle=" ".join(notes),
        caption=caption(named_models),
    )
