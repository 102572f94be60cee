"""A part of the corpus as a given model reads it."""

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import look_up
from lmexplorer.text.vocabulary import Vocabulary


def same_units(vocabulary: Vocabulary, part: Part) -> bool:
    """A model of characters cannot read words, nor the other way round."""
    return (vocabulary.reading.tokens == "characters") == (part.text.reading.tokens == "characters")


def by_spelling(vocabulary: Vocabulary, part: Part) -> Ints:
    return look_up(vocabulary.ids(part.text.types), part.tokens())


def ids_for(corpus: Corpus, part: str, vocabulary: Vocabulary) -> Ints:
    """An imported model has its own ids. There are none if it counts other units than the corpus."""
    if vocabulary.comparable(corpus.vocabulary):
        return corpus.ids(part)
    source = corpus.parts[part]
    return by_spelling(vocabulary, source) if same_units(vocabulary, source) else corpus.train[:0]


def require_part(corpus: Corpus, part: str) -> None:
    if not len(corpus.ids(part)):
        raise UserError(f"This corpus has no {part} part.")
