"""Sampling sentences from a model."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.models.likeliest import likeliest
from lmexplorer.text.text import END, START, SYMBOLS
from lmexplorer.text.typed import typed_spans
from lmexplorer.text.vocabulary import Vocabulary

_LONGEST = 60  # words


class _Predicting(Protocol):
    """What sampling needs of a `Model`, which imports this file."""

    vocabulary: Vocabulary

    def distribution(self, context: Ints) -> Floats: ...


@dataclass(frozen=True)
class Sampling(Settings):
    seed: int = setting(0, "The same seed gives the same sentences.", low=0, high=2**31 - 1)
    temperature: float = setting(
        1.0, "Below 1 favours the likely words; above 1 evens them out.", low=0.05, high=3
    )
    top_k: int = setting(
        0, "Choose among only this many of the likeliest words; 0 for all.", label="Top k", low=0, more=True
    )
    top_p: float = setting(
        1.0,
        "Choose among the fewest likeliest words that hold this much probability.",
        label="Top p",
        low=0.01,
        high=1,
        more=True,
    )
    sentences: int = setting(5, "How many sentences to sample.", low=1, high=10_000, more=True)


def reshape(p: Floats, sampling: Sampling) -> Floats:
    """The distribution that is really sampled: temperature first, then top-k, then top-p."""
    p = p.copy()
    p[START] = 0
    if sampling.temperature != 1:
        p = (p / p.max()) ** (1 / sampling.temperature)
    if sampling.top_k or sampling.top_p < 1:
        kept = likeliest(p, sampling.top_k or len(p))
        mass = np.cumsum(p[kept])
        kept = kept[: np.searchsorted(mass, sampling.top_p * mass[-1]) + 1]
        p = np.bincount(kept, p[kept], len(p))
    return p / p.sum()


def sample(
    model: _Predicting, context: Ints, sampling: Sampling, monitor: Monitor = SILENT
) -> list[list[int]]:
    """Ways to go on from `context`. Each ends with `END`, unless it was cut off or the model has none."""
    rng, sentences = np.random.default_rng(sampling.seed), []
    for number in range(sampling.sentences):
        sentence: list[int] = []
        while (
            END not in sentence[-1:] and len(sentence) < _LONGEST * model.vocabulary.tokenizer.tokens_per_word
        ):
            monitor.progress(number / sampling.sentences, "Sampling")
            p = reshape(model.distribution(np.r_[context, np.array(sentence, np.int32)]), sampling)
            mass = np.cumsum(p)
            token = int(np.searchsorted(mass, rng.random() * mass[-1], "right"))
            if _begins_another_sentence(model.vocabulary, sentence, token):
                break
            sentence.append(token)
        sentences.append(sentence)
    return sentences


def _begins_another_sentence(vocabulary: Vocabulary, sentence: list[int], token: int) -> bool:
    """A model of running text has no end symbol, so the rules for finding sentences say where to stop."""
    tokenizer = vocabulary.tokenizer
    if not tokenizer.lossless or not sentence:
        return False
    tokens = vocabulary.decode([*sentence, token])
    if tokens[-1] in tokenizer.special_tokens():
        return True
    return any(span.token == SYMBOLS[END] for span in typed_spans(tokenizer.join(tokens), tokenizer))
