"""The next-word distribution, models side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lmexplorer.analysis.next_word import Forecast, forecasts
from lmexplorer.core import formats
from lmexplorer.core.settings import Settings, setting
from lmexplorer.figures.spec import Axis, Bars, Column, Plot, Table
from lmexplorer.figures.subject import NextToken, Probability, Subject, caption
from lmexplorer.text.tokenize import split_tokens

_LONGEST_TITLE = 60
_ROOM_FOR_BARS = 30


@dataclass(frozen=True)
class NextWordOptions(Settings):
    top: int | None = setting(
        None,
        "How many of the likeliest words to show. Auto shows up to ten, and fewer for many models.",
        label="Words",
        low=1,
        high=50,
    )
    find: str = setting("", "Show these words too, however unlikely they are.")
    log: bool = setting(False, "A logarithmic axis shows small probabilities.", label="Log scale")


def quoted(context: str) -> str:
    """A context as titles name it."""
    context = " ".join(context.split())
    if not context:
        return "the start of a sentence"
    return f"“{context}”" if len(context) <= _LONGEST_TITLE else f"“…{context[-_LONGEST_TITLE:]}”"


def _bars(subject: Subject, words: list[str], forecast: Forecast) -> Bars:
    texts, tips, keys = [], [], []
    for word, i, p, rank in zip(words, forecast.ids, forecast.probabilities, forecast.ranks, strict=True):
        known = not np.isnan(p)
        texts.append(formats.probability(p) if known else "not in the vocabulary")
        tips.append(f"{subject.label}: {word}\n{texts[-1]}" + f", rank {rank:,}\nClick to see why" * known)
        keys.append(Probability(subject, forecast.context, int(i)))
    label = subject.label + ("" if subject.model.normalised else " (scores)")
    return Bars(forecast.probabilities, label=label, style=subject.style, texts=texts, tips=tips, keys=keys)


def next_word(subjects: Sequence[Subject], context: str, options: NextWordOptions) -> tuple[Plot, Table]:
    """The bars, and a table of what they leave out."""
    sought = [t for s in subjects for t in split_tokens(options.find.strip(), s.model.vocabulary.reading)]
    top = options.top or min(max(_ROOM_FOR_BARS // len(subjects), 4), 10)
    words, results = forecasts([subject.model for subject in subjects], context, top, sought[:50])
    vocabulary = subjects[0].model.vocabulary
    unknown = [token for token in split_tokens(context, vocabulary.reading) if token not in vocabulary.index]
    unit = "character" if vocabulary.reading.tokens == "characters" else "word"
    scores = not any(subject.model.normalised for subject in subjects)
    plot = Plot(
        [_bars(subject, words, result) for subject, result in zip(subjects, results, strict=True)],
        x=Axis("Score" if scores else "Probability", log=options.log),
        y=Axis(categories=words, keys=[NextToken(word) for word in words]),
        title=f"The next {unit} after {quoted(context)}",
        subtitle=f"Read as <unk>: {', '.join(dict.fromkeys(unknown[-5:]))}" if unknown else "",
        caption=caption(subjects),
    )
    entropies = np.array([result.entropy for result in results])
    columns = [
        Column("Model", [subject.label for subject in subjects]),
        Column("Entropy (bits)", entropies, "bits", help="How uncertain the model is after this context."),
        Column("Effective choices", 2**entropies, "perplexity", help="2 to the power of the entropy."),
        Column(
            "Tail mass",
            [result.tail for result in results],
            "percent",
            help=f"The probability of all the {unit}s that are not drawn.",
        ),
    ]
    if sought:
        at = words.index(sought[0])
        ranks = [None if np.isnan(each.probabilities[at]) else each.ranks[at] for each in results]
        columns.append(Column(f"Rank of “{sought[0]}”", ranks, "count"))
    return plot, Table(columns, styles=[subject.style for subject in subjects], caption=plot.caption)
