"""The held-out texts with their posteriors, and one text coloured by the side that each token speaks for."""

from dataclasses import dataclass, replace

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError
from lmexplorer.figures.spec import Column, Passage, Table
from lmexplorer.text.text import END, SYMBOLS, UNK, Document, Text
from lmexplorer.topics.labs.classifying.classifiers import BAYES, METHODS, Classifiers
from lmexplorer.topics.labs.classifying.reading import listed
from lmexplorer.topics.labs.classifying.scoring import HeldOutTexts

_BEGINNING = 40
"""Characters of each text in the list. An export of its data has them whole."""
_DEEPEST_BITS = 4
"""Odds of 16 to 1 get the full colour, so that one name does not bleach all other words."""


@dataclass(frozen=True)
class Selection:
    """Some of the held-out texts. It is the key of a cell of the confusions, and of a row of the list."""

    method: str = BAYES
    right: str | None = None
    guess: str | None = None
    number: int | None = None
    """One text to open, counted from 1."""


def texts_table(held_out: HeldOutTexts, selection: Selection) -> Table:
    """The worst mistakes come first."""
    if selection.method not in METHODS:
        raise UserError(f"method must be {' or '.join(METHODS)}, not {selection.method!r}.")
    labels, right, found = held_out.labels, held_out.right, held_out.log_posteriors[selection.method]
    # A class that only the held-out texts have is never guessed.
    logs = np.pad(found, ((0, 0), (0, len(labels) - found.shape[1])), constant_values=-np.inf)
    guessed, is_right = logs.argmax(axis=1), np.arange(len(labels)) == right[:, None]
    odds = logs[is_right] - np.logaddexp2.reduce(np.where(is_right, -np.inf, logs), axis=1)
    chosen = np.ones(len(right), bool)
    for label, classes in ((selection.right, right), (selection.guess, guessed)):
        if label is not None:
            if label not in labels:
                raise UserError(f"There is no class {label!r}. They are {listed(labels, 12)}.")
            chosen &= classes == labels.index(label)
    order = np.argsort(odds, kind="stable")
    order = order[chosen[order]]
    columns = [
        Column("No.", np.arange(len(right)) + 1, "count"),
        Column("Class", [labels[i] for i in right]),
        Column("Guess", [labels[i] for i in guessed]),
        Column("Posterior", np.exp2(logs[is_right]), "probability", help="P(the right class | the text)."),
        Column("Log odds", odds, "bits", help="For the right class against all others, in bits."),
    ]
    texts = [" ".join(text.split()) for text in held_out.texts]
    beginnings = [text if len(text) <= _BEGINNING else f"{text[:_BEGINNING]}…" for text in texts]
    of = f" of {selection.right}" if selection.right else ""
    classed = f" classed as {selection.guess}" if selection.guess else ""
    wrong = np.count_nonzero(chosen & (guessed != right))
    return Table(
        [*columns, Column("Begins", beginnings)],
        order=order,
        data=Table([*columns, Column("Document", held_out.names), Column("Text", texts)], order=order),
        keys=[replace(selection, number=number + 1) for number in range(len(right))],
        title=f"Held-out texts{of}{classed}",
        subtitle=f"{selection.method}: {wrong:,} wrong of {chosen.sum():,}. The worst come first.",
    )


def held_out_text(classifiers: Classifiers, held_out: HeldOutTexts, number: int) -> Passage:
    if not 1 <= number <= len(held_out.texts):
        raise UserError(f"number must be from 1 to {len(held_out.texts):,}, not {number}.")
    text = classifiers.tokenize([Document("", held_out.texts[number - 1], lined=True)])
    right = int(held_out.right[number - 1])
    passage = coloured_text(classifiers, text, right if right < len(classifiers.labels) else None)
    return replace(passage, title=f"Text {number:,}, of {held_out.labels[right]}: {passage.title}")


def _as_written(text: Text) -> list[str]:
    tokens = []
    for number, sentence in enumerate(text.written):
        tokens += [sentence[span.start : span.stop] or span.token for span in text.spans(number)]
        tokens.append(SYMBOLS[END])
    return tokens


def coloured_text(classifiers: Classifiers, text: Text, right: int | None = None) -> Passage:
    """Each token's log odds by the language models, for the likeliest class against its rival.

    That is the `right` class if it lost, and otherwise the next likeliest.
    """
    posterior = classifiers.log_probs(text)[BAYES][0]
    best, rival = np.argsort(-posterior, kind="stable")[:2].tolist()
    if right is not None and right != best:
        rival = right
    ids, tokens = classifiers.vocabulary.encode(text), _as_written(text)
    odds = classifiers.token_log_probs(ids, best) - classifiers.token_log_probs(ids, rival)
    prior = float(classifiers.priors[best] - classifiers.priors[rival])
    name, other = classifiers.labels[best], classifiers.labels[rival]
    tokenizer = classifiers.vocabulary.tokenizer
    tips = [
        f"{token}: {abs(bits):.2f} bits for {name if bits > 0 else other}"
        if known
        else f"{token}: in no class"
        for token, bits, known in zip(tokens, odds.tolist(), (ids != UNK).tolist(), strict=True)
    ]
    data = [
        Column("Token", ["(prior)", *tokens]),
        Column(f"Bits for {name} against {other}", [prior, *odds.tolist()], "bits"),
    ]
    sum_in_words = (
        f"prior {prior:+.2f}, {tokenizer.unit}s {odds.sum():+.2f}, in all {prior + odds.sum():+.2f}"
    )
    return Passage(
        tokens,
        odds,
        label=f"bits: left for {other}, right for {name}",
        limits=(-_DEEPEST_BITS, _DEEPEST_BITS),
        styles=(rival, best),
        spaced=tokenizer.whole_words,
        unknown=np.flatnonzero(ids == UNK).tolist(),
        tips=tips,
        title=f"P({name} | text) = {formats.probability(float(np.exp2(posterior[best])))}",
        subtitle=f"The language models' log odds in bits: {sum_in_words.replace('-', '−')}.",
        data=Table(data),
    )
