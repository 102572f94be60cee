"""Add-λ smoothing (Lidstone), which is add-one (Laplace) when λ is 1."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import setting
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.tuning import Fold, cross_validation_folds, held_out_folds
from lmexplorer.text.corpus import Corpus

_LOG_LAMBDAS = np.linspace(-6, 2, 33)


@dataclass(frozen=True)
class AddLambdaSettings(NgramSettings):
    lambda_: float | None = setting(
        1.0,
        "What is added to every count: 1 gives add-one. Auto tunes it on held-out text.",
        label="Lambda",
        low=1e-6,
        high=100,
        log=True,
    )
    folds: int | None = setting(
        None,
        "With lambda on auto, tune it by cross-validation over this many parts of the training text. "
        "Auto uses the dev text instead.",
        label="Cross-validation folds",
        low=2,
        high=20,
        more=True,
    )


class AddLambda(Smoother[AddLambdaSettings]):
    """`parameters` is λ."""

    name = "add-lambda"
    title = "Add-lambda"
    summary = "Adds the same amount to every count, seen or not; adding 1 is Laplace's rule."
    settings_type = AddLambdaSettings
    backs_off = needs_history = False

    def formula(self, at: Evidence, lower: Value) -> Value:
        added, size = at.named(self.parameters, "λ"), at.named(self.vocabulary.size, "V")
        return (at.count + added) / (at.total + added * size)

    def learn(self, monitor: Monitor) -> float:
        return self.settings.lambda_ or 1.0

    def value_in_effect(self, name: str) -> Any:
        return self.parameters if name == "lambda_" else super().value_in_effect(name)

    @property
    def tuned(self) -> bool:
        return self.settings.lambda_ is None

    def tune(self, corpus: Corpus, monitor: Monitor) -> float:
        folds: Iterable[Fold]
        if number := self.settings.folds:
            folds = cross_validation_folds(self, corpus.train, number, monitor)
        else:
            folds = held_out_folds(self, corpus, monitor.part(0, 0.03))
            number = len(folds)
        if not number:
            return float(self.parameters)
        bits = np.zeros(len(_LOG_LAMBDAS))
        for k, fold in enumerate(folds):
            for i, exponent in enumerate(_LOG_LAMBDAS):
                monitor.progress((k + 0.3 + 0.7 * i / len(bits)) / number, "Tuning lambda")
                bits[i] += fold.bits(10**exponent)
        at = int(bits.argmin())
        best = _LOG_LAMBDAS[at]
        if 0 < at < len(bits) - 1:  # the bottom of the parabola through the best three
            a, b, _ = np.polyfit(_LOG_LAMBDAS[at - 1 : at + 2], bits[at - 1 : at + 2], 2)
            best = -b / (2 * a)
        chosen = float(f"{10**best:.3g}")
        monitor.notice(f"Tuning chose lambda {chosen:g}.")
        return chosen
