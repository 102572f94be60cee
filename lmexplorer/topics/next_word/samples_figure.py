"""Sampled sentences, models side by side."""

from collections.abc import Sequence

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.palette import ACCENT
from lmexplorer.figures.spec import Column, Panels, Passage, Table
from lmexplorer.models.sampling import Sampling, sample
from lmexplorer.text.text import END, SPACE, START
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.next_word.copying import copied
from lmexplorer.topics.titles import quoted

_COPY_LENGTH, _COPY_LENGTH_IN_PIECES = 5, 20
_MOST_COLUMNS = 3


def _passage(named_model: NamedModel, context: str, sampling: Sampling, monitor: Monitor) -> Passage:
    vocabulary = named_model.model.vocabulary
    start, spaced = vocabulary.context(context), bool(vocabulary.tokenizer.separator)
    sentences = sample(named_model.model, start, sampling, monitor)
    corpus = named_model.corpus
    length = _COPY_LENGTH if vocabulary.tokenizer.whole_words else _COPY_LENGTH_IN_PIECES
    if corpus:
        marks = copied(sentences, corpus.train, length)
        subtitle = f"{formats.percent(np.concatenate(marks).mean())} copied, in runs of {length} or more"
    else:
        marks = [np.zeros(len(sentence), bool) for sentence in sentences]
        subtitle = "Its training text is not here, so copying is not marked"
    tokens: list[str] = []
    values: list[float] = []
    keys: list[Probability | None] = []
    given: list[int] = []
    lead = vocabulary.decode(start[np.flatnonzero(np.r_[True, np.isin(start, (START, END))])[-1] :])
    lead = ["…", *lead[-length:]] if len(lead) > length else lead
    for sentence, mark in zip(sentences, marks, strict=True):
        given += range(len(tokens), len(tokens) + len(lead))
        tokens += lead
        values += [np.nan] * len(lead)
        keys += [None] * len(lead)
        ids = np.r_[start, np.array(sentence, np.int32)]
        words = [i for i in range(len(sentence)) if sentence[i] != END]
        tokens += [*vocabulary.decode(sentence[i] for i in words), "\n"]
        values += [*(1.0 if mark[i] else np.nan for i in words), np.nan]
        keys += [*(Probability(named_model, ids[: len(start) + i], sentence[i]) for i in words), None]
    texts = [vocabulary.decode(word for word in sentence if word != END) for sentence in sentences]
    columns = [
        Column("Sample", range(1, len(sentences) + 1), "count"),
        Column("Text", [vocabulary.tokenizer.separator.join(words).replace(SPACE, " ") for words in texts]),
        Column("Copied", [float(mark.mean()) if corpus else None for mark in marks], "percent"),
    ]
    return Passage(
        tokens if spaced else [" " if token == SPACE else token for token in tokens],
        values,
        title=named_model.label,
        subtitle=subtitle,
        limits=(0, 2),
        styles=(ACCENT, named_model.style),
        spaced=spaced,
        given=given,
        keys=keys,
        data=Table(columns),
    )


def samples(named_models: Sequence[NamedModel], context: str, sampling: Sampling, monitor: Monitor) -> Panels:
    share = 1 / len(named_models)
    return Panels(
        [
            _passage(named_model, context, sampling, monitor.part(i * share, (i + 1) * share))
            for i, named_model in enumerate(named_models)
        ],
        columns=_MOST_COLUMNS,
        title=f"Ways to go on from {quoted(context)}",
        subtitle="The context is grey. Shaded stretches occur word for word in the model's training text.",
        caption=f"{caption(named_models)} Sampled with {sampling.describe()}.",
    )
