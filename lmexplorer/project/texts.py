"""The texts that can be scored: the corpus's parts, and those that the user has added."""

from itertools import chain, count

from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import Text
from lmexplorer.topics.perplexity.texts import NamedText

_LABELS = {"train": "Training text", "dev": "Dev text", "test": "Test text"}


class TextsToScore:
    def __init__(self, added: dict[str, Part], corpus: Corpus) -> None:
        """`added` is `Project.texts`, and is changed in place."""
        self._added, self._corpus = added, corpus

    def own(self, *names: str) -> list[NamedText]:
        """Those of these parts of the corpus that are not empty."""
        corpus = self._corpus
        return [NamedText(_LABELS[name], corpus.parts[name]) for name in names if len(corpus.ids(name))]

    def added(self) -> list[NamedText]:
        """Those that were cut into tokens as the corpus now is. The others wait until it is so again."""
        tokenizer = self._corpus.text.tokenizer
        return [
            NamedText(label, part)
            for label, part in self._added.items()
            if part.text.tokenizer.identity == tokenizer.identity
        ]

    def all(self) -> list[NamedText]:
        return self.own("dev") + self.added() + self.own("test", "train")

    def compared(self, test: bool) -> list[NamedText]:
        """The test text only if it is asked for, and the training text only if there is nothing else."""
        held_out = self.own("dev", "test") if test else self.own("dev")
        return held_out + self.added() or self.own("train")

    def add(self, name: str, text: Text) -> str:
        """Returns its label."""
        labels = chain([name], (f"{name} ({n})" for n in count(2)))
        label = next(each for each in labels if each not in self._added and each not in _LABELS.values())
        self._added[label] = Part.whole(text)
        return label

    def remove(self, label: str) -> None:
        del self._added[label]
