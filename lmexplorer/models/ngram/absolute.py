"""Interpolated absolute discounting (Ney, Essen and Kneser, 1994)."""

from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any, ClassVar

import numpy as np

from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import setting
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.tuning import held_out_folds, minimise
from lmexplorer.text.corpus import Corpus

TUNE_HELP = "When the discount is on auto, tune it on the dev text instead of estimating it from the counts."
_TUNING_ROUNDS = 2


@dataclass(frozen=True)
class DiscountSettings(NgramSettings):
    discount: float | None = setting(
        None,
        "What is taken from every count. Auto estimates one for each order from the counts of counts.",
        low=0,
        high=1,
    )
    tune: bool = setting(False, TUNE_HELP, label="Tune on dev", more=True)


class AbsoluteDiscounting(Smoother[DiscountSettings]):
    """`parameters` holds a list of discounts for each order: here, a list of one."""

    name = "absolute"
    title = "Absolute discounting"
    summary = "Takes the same amount from every count and shares it out by the shorter history."
    settings_type = DiscountSettings
    fallback: ClassVar[list[float]] = [0.75]

    def formula(self, at: Evidence, lower: Value) -> Value:
        discount = at.named(self.parameters[at.n - 1][0], "D")
        freed = at.define(discount * at.types / at.total, "γ", remark="The mass that discounting frees.")
        return np.maximum(at.count - discount, 0) / at.total + freed * lower

    def estimate_discounts(self, n1: int, n2: int, n3: int, n4: int) -> list[float] | None:
        """From the numbers of n-grams seen once, twice and so on; None if they are too few.

        D = N₁ / (N₁ + 2 N₂) is Ney's leave-one-out estimate.
        """
        return [n1 / (n1 + 2 * n2)] if n1 and n2 else None

    @property
    def typed_discounts(self) -> list[float] | None:
        """Those in the settings, or None on auto."""
        return None if self.settings.discount is None else [self.settings.discount]

    def learn(self, monitor: Monitor) -> list[list[float]]:
        if self.typed_discounts:
            return [self.typed_discounts] * self.order
        estimates = {
            n: self.estimate_discounts(*(int(np.count_nonzero(self.counts(n) == r)) for r in (1, 2, 3, 4)))
            for n in range(1, self.order + 1)
        }
        if not self.tuned:
            instead = f"they are discounted by {_listed(self.fallback)}"
            self.announce_fallback(monitor, [n for n in estimates if not estimates[n]], instead)
        return [list(discounts or self.fallback) for discounts in estimates.values()]

    def value_in_effect(self, name: str) -> Any:
        return self.parameters[-1][0] if name == "discount" else super().value_in_effect(name)

    @property
    def tuned(self) -> bool:
        return self.settings.tune and not self.typed_discounts

    def tune(self, corpus: Corpus, monitor: Monitor) -> list[list[float]]:
        """Improve one discount at a time, starting from the estimates."""
        folds, discounts = held_out_folds(self, corpus, monitor.part(0, 0.3)), self.parameters
        if not folds:
            return list(discounts)

        def cost(n: int, r: int, discount: float) -> float:
            discounts[n][r] = discount
            return sum(fold.bits(discounts) for fold in folds)

        turns = list(product(reversed(range(self.order)), range(len(self.fallback)))) * _TUNING_ROUNDS
        for done, (n, r) in enumerate(turns):
            monitor.progress(0.3 + 0.7 * done / len(turns), "Tuning discounts")
            discounts[n][r] = round(minimise(partial(cost, n, r), 0.01, r + 1), 3)
        monitor.notice(
            f"Tuning chose these discounts, from unigrams up: {'; '.join(map(_listed, discounts))}."
        )
        return list(discounts)


def _listed(discounts: list[float]) -> str:
    return ", ".join(f"{discount:g}" for discount in discounts)
