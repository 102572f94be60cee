"""The tokens that the Inside pages are about: typed words, their names in a picture, and an example text."""

from dataclasses import dataclass

import numpy as np

from lmexplorer.core.arrays import Ints
from lmexplorer.models.base import Model
from lmexplorer.models.capabilities import HasInputs
from lmexplorer.text.text import END, SPACE, START, SYMBOLS, UNK
from lmexplorer.text.vocabulary import Vocabulary
from lmexplorer.topics.named_model import NamedModel

_GOES_ON = "-"
_EXAMPLE_TOKENS = range(6, 13)
_SENTENCES_TRIED = 2000


@dataclass(frozen=True)
class ChosenWord:
    """The key of a drawn word: a click makes the page about it."""

    word: str

    @classmethod
    def of(cls, vocabulary: Vocabulary, token: int) -> "ChosenWord":
        """Spelt so that `tokens_of` gives this very token."""
        word = vocabulary.words[token]
        return cls(_GOES_ON + word if vocabulary.tokenizer.in_pieces and word[0].isalnum() else word)


def tokens_of(vocabulary: Vocabulary, typed: str) -> list[str]:
    """A token picked from a figure stays as it is, even where the tokenizer would split it.

    To a subword model a word means its pieces after a space, and "-ing" the piece that goes on with a word.
    """
    if not vocabulary.tokenizer.in_pieces:
        return [typed] if typed in vocabulary.index else vocabulary.tokenizer.split(typed.strip())
    tokens = []
    for word in typed.split():
        if word.startswith(_GOES_ON) and word[1:2].isalnum() and word[1:] in vocabulary.index:
            tokens.append(word[1:])
        elif word in vocabulary.index and not word[0].isalnum():
            tokens.append(word)
        else:
            tokens += vocabulary.tokenizer.split(word)
    return tokens


def short_name(vocabulary: Vocabulary, token: int) -> str:
    """A token in a picture. Pieces are written as linguists write them: "un -believ -able"."""
    word = ChosenWord.of(vocabulary, token).word
    return word[1:] if vocabulary.tokenizer.in_pieces and word[0] == SPACE and word[1:2].isalnum() else word


def reads_from_start(model: HasInputs, context: Ints) -> bool:
    """Whether the model has all of the context in view, with its boundary symbol before it."""
    inputs = model.last_inputs(context)
    return bool(inputs[0] == model.last_inputs(context[:0])[0] and len(inputs) > np.sum(context != END))


def input_names(vocabulary: Vocabulary, inputs: Ints, from_start: bool) -> list[str]:
    """The short names of what a network reads. `from_start` says that the first is its boundary symbol."""
    names = [short_name(vocabulary, token) for token in inputs.tolist()]
    if from_start:
        names[0] = SYMBOLS[START]
        if len(names) > 1 and vocabulary.tokenizer.in_pieces and vocabulary.words[inputs[1]][0].isalnum():
            names[1] = vocabulary.words[inputs[1]]  # a text's first word may have no space before it
    return names


def example_ids(named_model: NamedModel, english: str) -> Ints:
    """A text for an empty context: this one for a pretrained model, and else one like its training text."""
    model, corpus = named_model.model, named_model.corpus
    if model.is_pretrained:
        return model.vocabulary.context(english)
    lengths = _EXAMPLE_TOKENS
    if corpus is not None:
        train = np.asarray(corpus.train)
        start = 0
        for end in np.flatnonzero(train == END)[:_SENTENCES_TRIED].tolist():
            if end - start in lengths and UNK not in train[start:end]:
                return train[start:end]
            start = end + 1
        if len(train) > 1:
            return train[: min(len(train) - 1, lengths[-1])]
    return _likely_start(model, lengths[-1])


def _likely_start(model: Model, length: int) -> Ints:
    """The likeliest token each time, of those that have not been used yet."""
    ids = np.zeros(0, np.int32)
    for _ in range(min(length, len(model.vocabulary) - len(SYMBOLS))):
        p = np.array(model.distribution(ids))
        p[: len(SYMBOLS)] = p[ids] = -1
        ids = np.append(ids, np.int32(p.argmax()))
    return ids
