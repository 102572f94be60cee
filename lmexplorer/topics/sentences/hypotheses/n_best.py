"""Rescoring an n-best list: total = first-pass score + weight × log P(words) − penalty × words."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz.distance import Levenshtein

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import Settings, setting
from lmexplorer.models.base import Model
from lmexplorer.topics.named_model import NamedModel, caption
from lmexplorer.topics.sentences.hypotheses.n_best_reading import NBestList
from lmexplorer.topics.sentences.hypotheses.scoring import score_hypotheses

WEIGHT_HELP = "What the model's log probability is multiplied by. 0 goes by the first pass alone."
_SWEEP_STEPS = 50
_SWEEP_ENDS = (2, 5, 10, 25, 50, 100, 250, 500, 1000)
_BATCHES = 50  # between which progress is reported
_SMALLEST_BATCH = 64


@dataclass(frozen=True)
class NBestSettings(Settings):
    weight: float = setting(1.0, WEIGHT_HELP, label="Model weight", low=0)
    penalty: float = setting(
        0.0,
        "What each word costs, in the unit of the scores. A model prefers short sentences, and a penalty "
        "below 0 makes up for that.",
        label="Word penalty",
    )


@dataclass(frozen=True, eq=False)
class ListScores:
    label: str
    style: int
    log_probs: Floats
    """log P(words) of each hypothesis, to the base of the list."""


@dataclass(frozen=True, eq=False)
class ScoredList:
    """All that does not depend on the weight and the penalty."""

    n_best: NBestList
    models: list[ListScores]
    words: Ints
    errors: Floats
    """For each hypothesis, the words to substitute, insert or delete; NaN where there is no reference."""
    reference_words: int
    caption: str

    @cached_property
    def owners(self) -> Ints:
        return self.n_best.owners

    def totals(self, model: ListScores, settings: NBestSettings) -> Floats:
        totals = self.n_best.scores - settings.penalty * self.words
        return totals + settings.weight * model.log_probs if settings.weight else totals

    def best(self, totals: Floats) -> Ints:
        """Each utterance's winner. A tie goes to the better first-pass score, and then to the earlier row."""
        starts, scores = self.n_best.starts, self.n_best.scores
        among_best = np.where(totals == np.maximum.reduceat(totals, starts)[self.owners], scores, -np.inf)
        winners = np.flatnonzero(among_best == np.maximum.reduceat(among_best, starts)[self.owners])
        return winners[np.searchsorted(winners, starts)]

    def first_pass(self) -> Ints:
        return self.best(self.n_best.scores)

    def best_possible(self) -> Ints:
        return self.best(-np.nan_to_num(self.errors))

    def errors_of(self, chosen: Ints) -> int:
        return int(np.nansum(self.errors[chosen]))

    def error_rate(self, chosen: Ints) -> float:
        """All the errors over all the words of the references; NaN if there are none."""
        return self.errors_of(chosen) / self.reference_words if self.reference_words else np.nan

    def sweep_weights(self, weight: float) -> Floats:
        """From 0 to well past the weight at which the model's scores vary as much as the first pass's."""
        spreads = [self._spread(model.log_probs) for model in self.models]
        balance = self._spread(self.n_best.scores) / (min(spreads) or 1)
        end = next((end for end in _SWEEP_ENDS if end >= max(1.5 * weight, 3 * balance)), _SWEEP_ENDS[-1])
        return np.union1d(np.linspace(0, end, _SWEEP_STEPS + 1).round(6), [weight])

    def sweep(self, model: ListScores, weights: Floats, penalty: float) -> Floats:
        """The word error rate at each weight."""
        totals = (self.totals(model, NBestSettings(weight, penalty)) for weight in weights.tolist())
        return np.array([self.error_rate(self.best(each)) for each in totals])

    def _spread(self, values: Floats) -> float:
        """How far, on average, a hypothesis is below its utterance's highest."""
        with np.errstate(invalid="ignore"):
            gaps = np.maximum.reduceat(values, self.n_best.starts)[self.owners] - values
        return float(gaps[np.isfinite(gaps)].sum() / len(gaps))


def score_list(
    n_best: NBestList, named_models: Sequence[NamedModel], monitor: Monitor = SILENT
) -> ScoredList:
    models = []
    for i, each in enumerate(named_models):
        stage = monitor.step(i, len(named_models))
        log_probs = _log_probs(each.model, n_best.texts, stage) / n_best.reading.bits_per_unit
        models.append(ListScores(each.label, each.style, log_probs))
    references = [None if text is None else _words(text) for text in n_best.references]
    hypotheses = [_words(text) for text in n_best.texts]
    errors = [
        np.nan if (reference := references[owner]) is None else Levenshtein.distance(words, reference)
        for words, owner in zip(hypotheses, n_best.owners.tolist(), strict=True)
    ]
    lengths = np.array([len(words) for words in hypotheses])
    reference_words = sum(len(words) for words in references if words)
    return ScoredList(
        n_best, models, lengths, np.array(errors, float), reference_words, caption(named_models)
    )


def _words(text: str) -> list[str]:
    """What stands between spaces, in small letters."""
    return unicodedata.normalize("NFC", text).casefold().split()


def _log_probs(model: Model, texts: list[str], monitor: Monitor) -> Floats:
    size, batches = max(_SMALLEST_BATCH, len(texts) // _BATCHES), []
    for start in range(0, len(texts), size):
        monitor.progress(start / len(texts), "Scoring the hypotheses")
        batches.append(score_hypotheses(model, texts[start : start + size]).totals())
    return np.concatenate(batches)
