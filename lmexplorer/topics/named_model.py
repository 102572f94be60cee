"""The models that a figure is about, and what a click on a figure can mean."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.core.settings import Settings
from lmexplorer.models.base import Model
from lmexplorer.models.explaining.working import Working
from lmexplorer.models.whole_words.next_words import NextWords
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.text import END, START
from lmexplorer.text.tokenizers import word_tokenizer
from lmexplorer.text.tokenizers.base import Tokenizer


@dataclass(frozen=True, eq=False)
class NamedModel:
    """A model under the name and in the colour that it has everywhere."""

    label: str
    style: int
    model: Model
    corpus: Corpus | None = None
    """The one that it learned from, in its own tokens and ids, if that is at hand."""


@dataclass(frozen=True, eq=False)
class Probability:
    """The key of a drawn probability: a click opens its working."""

    named_model: NamedModel
    context: Ints | Sequence[int]
    word: int

    def working(self) -> Working:
        return self.named_model.model.working(np.asarray(self.context, np.int32), self.word)

    def as_text(self) -> tuple[str, str]:
        """The context as it might be typed, without and with the word."""
        vocabulary = self.named_model.model.vocabulary
        context = vocabulary.tokenizer.join(vocabulary.decode(self.context))
        if len(self.context) and self.context[-1] == END:
            context += "\n"
        return context, vocabulary.tokenizer.append(context, vocabulary.words[self.word])


@dataclass(frozen=True, eq=False)
class WordProbability:
    """The same, for a whole word under a subword model. With `fold` it stands for its capitals too."""

    named_model: NamedModel
    context: str
    word: str
    fold: bool

    def working(self) -> Working:
        return NextWords(self.named_model.model, self.context, self.fold).working(self.word)

    def as_text(self) -> tuple[str, str]:
        words = word_tokenizer(self.named_model.model.vocabulary.tokenizer)
        return self.context, words.append(self.context, self.word)


@dataclass(frozen=True)
class NextToken:
    """The key of a drawn word: a click adds it to the context."""

    token: str
    tokenizer: Tokenizer | None = field(default=None, compare=False)
    """What spells it, where a figure has models of several kinds of token."""


@dataclass(frozen=True)
class Occurrences:
    """The key of a drawn count: a click opens the concordance of these ids in the training text."""

    ngram: tuple[int, ...]
    corpus: Corpus | None = field(default=None, compare=False)
    """The one whose ids they are, if not the current corpus. The window fills it in."""


@dataclass(frozen=True)
class NgramKeys(Sequence[Any]):
    """Keys for millions of n-grams, each made on demand: its lines, or with a `named_model` its working."""

    ids: Ints
    named_model: NamedModel | None = None

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, row: Any) -> Any:
        *history, word = self.ids[row].tolist()
        if self.named_model:
            return Probability(self.named_model, [i for i in history if i != START], word)
        return Occurrences((*history, word))


def kind_label(model_type: type[Model], settings: Settings) -> str:
    order = getattr(settings, "order", None)
    if order is None:
        return model_type.title
    return f"{model_type.title} {({1: 'unigram', 2: 'bigram', 3: 'trigram'}).get(order, f'{order}-gram')}"


def default_label(model_type: type[Model], settings: Settings) -> str:
    """With the first two single values that are not the default: "Add-lambda bigram, lambda 0.1"."""
    changed = [
        f"{name.rstrip('_').replace('_', ' ')} {field.show(value)}"
        for name, field in settings.fields().items()
        if (value := getattr(settings, name)) != field.default
        and name != "order"
        and not isinstance(value, tuple)
    ]
    return ", ".join([kind_label(model_type, settings), *changed[:2]])


def _described(named_model: NamedModel) -> str:
    """A label of the user's own, such as "Small", does not tell the kind of model."""
    label, model = named_model.label, named_model.model
    kind = "" if model.is_pretrained or model.title.lower() in label.lower() else model.title
    details = ", ".join(filter(None, [kind, model.describe()]))
    return f"{label} ({details})" if details else label


def caption(named_models: Sequence[NamedModel]) -> str:
    """Names the corpus, split, vocabulary, conventions, and each model's settings and seed."""
    corpora = dict.fromkeys(named_model.model.training.corpus.rstrip(".") for named_model in named_models)
    parts = [*filter(None, corpora), "; ".join(map(_described, named_models))]
    return " ".join(f"{part}." for part in parts)
