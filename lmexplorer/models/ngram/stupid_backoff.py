"""Stupid backoff (Brants et al., 2007), whose scores do not add up to 1."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.core.settings import setting
from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import OrderSettings, Smoother
from lmexplorer.models.ngram.table import BackoffTable


@dataclass(frozen=True)
class StupidBackoffSettings(OrderSettings):
    alpha: float = setting(
        0.4, "What a score is multiplied by for each step to a shorter history.", low=0.01, high=1
    )


class StupidBackoff(Smoother[StupidBackoffSettings]):
    name = "stupid-backoff"
    title = "Stupid backoff"
    summary = "Relative frequencies with a fixed penalty for backing off: scores, not probabilities."
    settings_type = StupidBackoffSettings
    normalised = False

    def formula(self, at: Evidence, lower: Value) -> Value:
        return at.if_seen(at.count / at.total, at.named(self.settings.alpha, "α") * lower)

    @property
    def unseen_history_weight(self) -> float:
        return float(self.settings.alpha)

    def backoff_form(self, monitor: Monitor = SILENT, dtype: type[np.floating] = np.float64) -> BackoffTable:
        raise UserError("Stupid backoff gives scores, not probabilities, so it has no back-off form.")
