"""Maximum likelihood: relative frequencies, with no smoothing."""

from lmexplorer.models.ngram.evidence import Evidence, Value
from lmexplorer.models.ngram.smoother import NgramSettings, Smoother


class MaximumLikelihood(Smoother[NgramSettings]):
    """After an unseen history the formula is 0/0, so the longest history that was seen takes its place."""

    name = "mle"
    title = "Maximum likelihood"
    summary = "Relative frequencies with no smoothing: whatever was not seen is impossible."

    def formula(self, at: Evidence, lower: Value) -> Value:
        return at.count / at.total
