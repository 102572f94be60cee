"""Add-λ smoothing (Lidstone), which is add-one (Laplace) when λ is 1."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import Monitor
from lmexplorer.core.settings import setting
from lmexplorer.models.ngram.counts import count
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother
from lmexplorer.models.ngram.tuning import bits_with
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END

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

    @property
    def tuned(self) -> bool:
        return self.settings.lambda_ is None

    def tune(self, corpus: Corpus, monitor: Monitor) -> float:
        bits, folds = np.zeros(len(_LOG_LAMBDAS)), self.settings.folds
        for k in range(folds or 1):
            stage = monitor.part(k / (folds or 1), (k + 1) / (folds or 1))
            model, text = self._without_fold(k, corpus, stage) if folds else self.held_out(corpus, stage)
            lookup = model.look_up(text)
            for i, x in enumerate(_LOG_LAMBDAS):
                stage.progress(0.3 + 0.7 * i / len(bits), "Tuning lambda")
                bits[i] += bits_with(model, 10**x, lookup)
        at = int(bits.argmin())
        best = _LOG_LAMBDAS[at]
        if 0 < at < len(bits) - 1:  # the bottom of the parabola through the best three
            a, b, _ = np.polyfit(_LOG_LAMBDAS[at - 1 : at + 2], bits[at - 1 : at + 2], 2)
            best = -b / (2 * a)
        chosen = float(f"{10**best:.3g}")
        monitor.notice(f"Tuning chose lambda {chosen:g}.")
        return chosen

    def _without_fold(self, k: int, corpus: Corpus, monitor: Monitor) -> tuple[Self, Ints]:
        """The model of all but the k-th run of sentences, and that run."""
        folds, ends = self.settings.folds, np.flatnonzero(corpus.train == END) + 1
        assert folds is not None
        if len(ends) < folds:
            raise UserError(f"{folds} folds need {folds} sentences, and the training text has {len(ends)}.")
        parts = np.split(corpus.train, ends[np.arange(1, folds) * len(ends) // folds - 1])
        fold = parts.pop(k)
        trie = count(np.concatenate(parts), self.vocabulary, self.order, monitor.part(0, 0.3))
        return self.over(trie, self.vocabulary, self.settings), fold
