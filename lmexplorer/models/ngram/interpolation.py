"""Linear interpolation of relative frequencies (Jelinek and Mercer, 1980)."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Floats
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import Field, setting
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.explanation import order_name
from lmexplorer.models.ngram.lookup import LookupBatch
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.tuning import Fold, held_out_folds
from lmexplorer.text.corpus import Corpus

_EM_STEPS = 100


@dataclass(frozen=True)
class InterpolationSettings(NgramSettings):
    weights: tuple[float, ...] | None = setting(
        None,
        "A weight for each order, highest first, and if you like one more for the uniform distribution. "
        "They are scaled to add up to 1. Auto finds them by EM on the dev text.",
        low=0,
        high=1,
    )

    def check(self) -> None:
        super().check()
        if self.weights and len(self.weights) - self.order not in (0, 1):
            raise UserError(
                f"Order {self.order} needs a weight for each order, highest first, and may have one more "
                f"for the uniform distribution: {self.order} or {self.order + 1}, not {len(self.weights)}."
            )
        if self.weights and not any(self.weights):
            raise UserError("At least one weight must be above zero.")


class Interpolation(Smoother[InterpolationSettings]):
    """λₙ Pₙ + … + λ₁ P₁ + λ₀ / V, built up an order at a time so that an unseen history can drop out.

    `parameters[n]` is λₙ.
    """

    name = "interpolation"
    title = "Linear interpolation"
    summary = "A weighted average of the relative frequencies of every order."
    settings_type = InterpolationSettings
    share_settings = ("weights",)

    def formula(self, at: Evidence, lower: Value) -> Value:
        if not any(self.parameters[: at.n]):
            return at.count / at.total
        own, *below = (at.named(self.parameters[k], "λ", str(k)) for k in range(at.n, -1, -1))
        remark = "This order's part of the weight that the higher orders leave."
        share = at.define(own / sum(below, own), "μ", str(at.n), of="", remark=remark)
        return share * (at.count / at.total) + (1 - share) * lower

    def learn(self, monitor: Monitor) -> list[float]:
        weights = self.settings.weights or [1 / (self.order + 1)] * (self.order + 1)
        return [*weights, 0.0][self.order :: -1]

    def value_in_effect(self, name: str) -> Any:
        if name == "weights":
            return [weight / sum(self.parameters) for weight in reversed(self.parameters)]
        return super().value_in_effect(name)

    def part_of_setting(self, field: Field, index: int) -> Field:
        label = order_name(self.order - index).capitalize() if index < self.order else "Uniform"
        return replace(field, many=False, label=label)

    @property
    def tuned(self) -> bool:
        return not self.settings.weights

    def tune(self, corpus: Corpus, monitor: Monitor) -> list[float]:
        """EM: an order's share is how often it explains a token, out of the times that it was asked to."""
        folds = held_out_folds(self, corpus, monitor.part(0, 0.3))
        if not folds:
            return list(self.parameters)
        estimates, usable = np.concatenate([_relative_frequencies(fold) for fold in folds], axis=2)
        weights = np.array(self.parameters)
        for step in range(_EM_STEPS):
            monitor.progress(0.3 + 0.7 * step / _EM_STEPS, "Finding the weights by EM")
            # [n, k]: how many of the tokens at which order n is usable are explained by order k.
            explained = usable @ (estimates / (weights @ estimates)).T * weights
            # Half a token on each side keeps every weight above 0 on a tiny text.
            shares = (explained.diagonal() + 0.5) / (np.tril(explained).sum(axis=1) + 1)
            shares[0] = 1
            before, weights = weights, shares * np.append(np.cumprod(1 - shares[:0:-1])[::-1], 1)
            if np.abs(weights / before - 1).max() < 1e-3:
                break
        chosen = [float(f"{weight:.4g}") for weight in weights]
        monitor.notice(f"EM chose these weights, highest order first: {', '.join(map(str, chosen[::-1]))}.")
        return chosen


def _relative_frequencies(fold: Fold) -> tuple[Floats, Floats]:
    """For each order from 0 and each token: its relative frequency, and 1 if its history was seen."""
    model, ids = fold.model, fold.text.ids
    unigrams = np.asarray(model.counts(1), float)
    estimates, usable = np.zeros((2, model.order + 1, len(ids)))
    estimates[0], estimates[1] = 1 / model.vocabulary.size, unigrams[ids] / unigrams.sum()
    usable[:2] = 1

    def fill(batch: LookupBatch) -> None:
        at = batch.evidence(model.counts(batch.n))
        usable[batch.n, batch.tokens] = at.total[batch.pair] > 0
        estimates[batch.n, batch.tokens] = (at.count / np.maximum(at.total, 1))[batch.pair]

    fold.text.visit(model.order, fill)
    predicted = model.vocabulary.predicted[ids]
    return estimates[:, predicted], usable[:, predicted]
