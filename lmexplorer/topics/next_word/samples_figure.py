"""Sampled sentences, models side by side."""

from collections.abc import Sequence

import numpy as np

from lmexplorer.core import formats
from lmexplorer.core.monitor import Monitor
from lmexplorer.figures.palette import ACCENT
from lmexplorer.figures.spec import Column, Panels, Passage, Table
from lmexplorer.models.sampling import Sampling, sample
from lmexplorer.text.text import END, START
from lmexplorer.text.tokenizers.pieces import running_text
from lmexplorer.topics.named_model import NamedModel, Probability, caption
from lmexplorer.topics.next_word.copying import copied
from lmexplorer.topics.titles import quoted

_COPY_WORDS, _MOST_COPY_TOKENS = 5, 20
_MOST_COLUMNS = 3


def _passage(named_model: NamedModel, context: str, sampling: Sampling, monitor: Monitor) -> Passage:
    vocabulary = named_model.model.vocabulary
    start, spaced = vocabulary.context(context), vocabulary.tokenizer.whole_words

    def shown(tokens: list[str]) -> list[str]:
        return tokens if spaced else running_text(tokens)

    sentences = sample(named_model.model, start, sampling, monitor)
    corpus = named_model.corpus
    length = min(_COPY_WORDS * vocabulary.tokenizer.tokens_per_word, _MOST_COPY_TOKENS)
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
        values += [np.nan] * len(lead)
        keys += [None] * len(lead)
        ids = np.r_[start, np.array(sentence, np.int32)]
        words = [i for i in range(len(sentence)) if sentence[i] != END]
        tokens += [*shown(lead + vocabulary.decode(sentence[i] for i in words)), "\n"]
        values += [*(1.0 if mark[i] else np.nan for i in words), np.nan]
        keys += [*(Probability(named_model, ids[: len(start) + i], sentence[i]) for i in words), None]
    texts = [vocabulary.decode(word for word in sentence if word != END) for sentence in sentences]
    columns = [
        Column("Sample", range(1, len(sentences) + 1), "count"),
        Column("Text", [(" " if spaced else "").join(shown(words)).strip() for words in texts]),
        Column("Copied", [float(mark.mean()) if corpus else None for mark in marks], "percent"),
    ]
    return Passage(
        tokens,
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
