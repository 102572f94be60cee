"""A part of the corpus as a given model reads it."""

from lmexplorer.core.arrays import Ints
from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.seen_text import found_in
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part
from lmexplorer.text.text import look_up
from lmexplorer.text.vocabulary import Vocabulary


def same_units(vocabulary: Vocabulary, part: Part) -> bool:
    """A model of characters cannot read words, nor the other way round."""
    return vocabulary.tokenizer.unit == part.text.tokenizer.unit


def by_spelling(vocabulary: Vocabulary, part: Part) -> Ints:
    return look_up(vocabulary.ids(part.text.types), part.tokens())


def learned_sentences(model: Model, part: Part, monitor: Monitor = SILENT) -> frozenset[int]:
    """Of the sample of its training sentences that a model remembers, those that are in this text."""
    return found_in(model.training.seen, by_spelling(model.vocabulary, part))


def has_learned_dev(model: Model, corpus: Corpus) -> bool:
    """Whether a model, of any vocabulary, learned sentences that this corpus has only in its dev text."""
    in_dev = learned_sentences(model, corpus.parts["dev"])
    return bool(in_dev and in_dev - learned_sentences(model, corpus.parts["train"]))


def ids_for(corpus: Corpus, part: str, vocabulary: Vocabulary) -> Ints:
    """An imported model has its own ids. There are none if it counts other units than the corpus."""
    if vocabulary.comparable(corpus.vocabulary):
        return corpus.ids(part)
    source = corpus.parts[part]
    return by_spelling(vocabulary, source) if same_units(vocabulary, source) else corpus.train[:0]


def require_part(corpus: Corpus, part: str) -> None:
    if not len(corpus.ids(part)):
        raise UserError(f"This corpus has no {part} part.")
