"""Whether a corpus has a part, and whether a model has learned from it."""

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.listed_ngrams import lists_ngrams_of
from lmexplorer.models.seen_text import found_in
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part


def learned_sentences(model: Model, part: Part, monitor: Monitor = SILENT) -> frozenset[int]:
    """Of the sample of its training sentences that a model remembers, those that are in this text."""
    return found_in(model.training.seen, model.vocabulary.encode(part))


def has_learned(model: Model, part: Part, training: Part | None) -> bool:
    """Whether a model, of any vocabulary, learned sentences of a text that `training` does not have too."""
    learned = learned_sentences(model, part)
    if learned and training:
        learned -= learned_sentences(model, training)
    return bool(learned) or lists_ngrams(model, part)


def lists_ngrams(model: Model, part: Part, monitor: Monitor = SILENT) -> bool:
    """Whether its n-grams show that a model which remembers no sentences has learned this text."""
    return lists_ngrams_of(model, model.vocabulary.encode(part))


def require_part(corpus: Corpus, part: str) -> None:
    if not len(corpus.ids(part)):
        raise UserError(f"This corpus has no {part} part.")
