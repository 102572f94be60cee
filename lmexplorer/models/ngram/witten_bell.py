"""Witten-Bell smoothing (1991), interpolated as in Chen and Goodman (1998)."""

from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother


class WittenBell(Smoother[NgramSettings]):
    name = "witten-bell"
    title = "Witten-Bell"
    summary = "The more different words have followed a history, the more is kept for new ones."

    def formula(self, at: Evidence, lower: Value) -> Value:
        novelty = at.define(
            at.types / (at.total + at.types),
            "γ",
            remark="The chance of a new word: each word seen here was new once.",
        )
        return at.count / (at.total + at.types) + novelty * lower
