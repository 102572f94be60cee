"""What the classifiers make of the held-out texts."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Self

import numpy as np

from lmexplorer.core.arrays import Floats, Ints
from lmexplorer.text.text import Text
from lmexplorer.topics.labs.classifying.classifiers import Classifiers
from lmexplorer.topics.labs.classifying.reading import documents_of
from lmexplorer.topics.labs.evaluation import Evaluation, confusion, f1

BASELINE = "Commonest class"


def guesses(log_posteriors: dict[str, Floats], right: Ints) -> dict[str, Ints]:
    """By method. The baseline names the commonest of the right answers, which no other one class beats."""
    baseline = np.full(len(right), np.bincount(right).argmax())
    return {BASELINE: baseline} | {name: logs.argmax(axis=1) for name, logs in log_posteriors.items()}


@dataclass(frozen=True, eq=False)
class HeldOutTexts:
    labels: list[str]
    """The classifiers' own, and then any that only these texts have."""
    names: list[str]
    """Of the documents that they come from."""
    texts: list[str]
    """With a sentence on each line."""
    right: Ints
    log_posteriors: dict[str, Floats]
    """By method: log₂ P(class | text), texts × the classifiers' classes."""

    @classmethod
    def classed_by(cls, classifiers: Classifiers, text: Text) -> Self:
        written = text.written
        labels = list(dict.fromkeys([*classifiers.labels, *written.labels]))
        return cls(
            labels,
            [PurePath(name).name for name in written.names],
            [document.text for document in documents_of(written)],
            np.array([labels.index(label) for label in written.labels]),
            classifiers.log_probs(text),
        )

    def evaluation(self, target: str | None = None) -> Evaluation:
        """F1 is the target's, or the mean over the classes."""
        scores, confusions = {}, {}
        for name, guessed in guesses(self.log_posteriors, self.right).items():
            table = confusions[name] = confusion(self.right, guessed, len(self.labels))
            counted = [self.labels.index(target)] if target else np.union1d(self.right, guessed)
            mean = np.mean([f1(table[i, i], table[:, i].sum(), table[i].sum()) for i in counted])
            scores[name] = {"Accuracy": float(np.mean(guessed == self.right)), "F1": float(mean)}
        return Evaluation(scores, self.labels, confusions)
