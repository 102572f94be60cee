"""Sampling sentences from a model, and finding what they copy from the corpus."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Bools, Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.models.base import Model, likeliest
from lmexplorer.text.text import END, START

_LONGEST = 60  # words
_HASH_BASE = np.uint64(0x9E3779B97F4A7C15)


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


def sample(model: Model, context: Ints, sampling: Sampling, monitor: Monitor = SILENT) -> list[list[int]]:
    """Ways to go on from `context`. Each ends with `END`, unless it was cut off for length."""
    rng, sentences = np.random.default_rng(sampling.seed), []
    for number in range(sampling.sentences):
        monitor.progress(number / sampling.sentences, "Sampling")
        sentence: list[int] = []
        while (
            END not in sentence[-1:] and len(sentence) < _LONGEST * model.vocabulary.tokenizer.tokens_per_word
        ):
            mass = np.cumsum(
                reshape(model.distribution(np.r_[context, np.array(sentence, np.int32)]), sampling)
            )
            sentence.append(int(np.searchsorted(mass, rng.random() * mass[-1], "right")))
        sentences.append(sentence)
    return sentences


def _window_hashes(ids: Ints, length: int) -> Ints:
    hashes = np.zeros(max(len(ids) - length + 1, 0), np.uint64)
    for offset in range(length):
        hashes *= _HASH_BASE
        hashes += ids[offset : offset + len(hashes)].astype(np.uint64)
    return hashes


def copied(sentences: list[list[int]], training: Ints, length: int) -> list[Bools]:
    """Which tokens lie in a run of at least `length` that the training text also has."""
    windows = [_window_hashes(np.array(sentence, np.int32), length) for sentence in sentences]
    seen = np.sort(_window_hashes(training, length))
    marks = []
    for sentence, hashes in zip(sentences, windows, strict=True):
        mark = np.zeros(len(sentence), bool)
        for start in np.flatnonzero(np.searchsorted(seen, hashes, "right") > np.searchsorted(seen, hashes)):
            mark[start : start + length] = True
        marks.append(mark)
    return marks
