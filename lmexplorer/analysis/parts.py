"""A part of the corpus as a given model reads it."""

from lmexplorer.core.arrays import Ints
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.vocabulary import Vocabulary


def ids_for(corpus: Corpus, part: str, vocabulary: Vocabulary) -> Ints:
    """An imported model has its own ids. There are none if it counts characters and the corpus words."""
    if vocabulary.comparable(corpus.vocabulary):
        return corpus.ids(part)
    if (vocabulary.reading.tokens == "characters") != (corpus.text.reading.tokens == "characters"):
        return corpus.train[:0]
    source = corpus.parts[part]
    return vocabulary.ids(source.text.types)[source.tokens()]
