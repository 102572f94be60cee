"""How a model takes its corpus: in which tokens, with whose vocabulary, and how much of it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from lmexplorer.core.monitor import Monitor
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import SOURCE_OPTIONS, Reading
from lmexplorer.text.vocabulary import Vocabulary

_OF_THE_CORPUS = (*SOURCE_OPTIONS, "sentences", "language")
TOKEN_OPTIONS = tuple(name for name in Reading.fields() if name not in _OF_THE_CORPUS)
"""The reading options that a model may choose for itself, since they need no file."""


@dataclass(frozen=True)
class TrainingText:
    """By default, the whole training part as the corpus reads it."""

    reading: Mapping[str, object] = field(default_factory=dict)
    """Those of `TOKEN_OPTIONS` that differ from the corpus's."""
    vocabulary: Vocabulary | None = None
    """Another model's. It brings its own tokens, so `reading` is then empty."""
    share: float = 1.0

    def of(self, corpus: Corpus, monitor: Monitor) -> Corpus:
        """The corpus to train on. It has the same dev and test sentences."""
        if self.vocabulary:
            corpus = corpus.with_vocabulary(self.vocabulary, monitor)
        elif self.reading:
            corpus = corpus.read_as(corpus.text.reading.replace(**self.reading), monitor=monitor)
        return corpus.fraction(self.share)

    def label_parts(self) -> list[str]:
        """What a model's label must say: "characters", "case keep", "25% of the text"."""
        fields = Reading.fields()
        parts = [
            str(value) if name == "tokens" else f"{name} {fields[name].show(value)}"
            for name, value in self.reading.items()
        ]
        if self.vocabulary:
            parts.append("shared vocabulary")
        if self.share < 1:
            parts.append(f"{self.share * 100:g}% of the text")
        return parts


def token_changes(corpus: Corpus, reading: Reading) -> dict[str, object]:
    """The `TOKEN_OPTIONS` in which a reading differs from the corpus's."""
    own, wanted = corpus.text.reading.values(), reading.values()
    return {name: wanted[name] for name in TOKEN_OPTIONS if wanted[name] != own[name]}
