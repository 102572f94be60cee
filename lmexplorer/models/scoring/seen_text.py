"""Telling whether a model has learned a text, from checksums of a sample of its training text."""

from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.scoring.listed_ngrams import lists_ngrams_of
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.passages import found_in
from lmexplorer.text.splits import Part

MAY_HAVE_SEEN = "pretrained, so it may have seen this text"
"""What is said beside the figures of a model whose training text cannot be checked."""


def has_learned(model: Model, part: Part, training: Part | None) -> bool:
    """Whether a model, of any vocabulary, learned a text: by the passages it remembers, or its n-grams."""
    return _remembers(model, part, training) or lists_ngrams(model, part)


def remembers_dev(model: Model, corpus: Corpus) -> bool:
    return _remembers(model, corpus.parts["dev"], corpus.parts["train"])


def _remembers(model: Model, part: Part, training: Part | None) -> bool:
    learned = learned_passages(model, part)
    if learned and training:
        # A sentence that is in the training text too, such as "Thank you", may have come from there.
        learned -= learned_passages(model, training)
    return bool(learned)


def lists_ngrams(model: Model, part: Part, monitor: Monitor = SILENT) -> bool:
    """Whether its n-grams show that a model which remembers no sentences has learned this text."""
    return lists_ngrams_of(model, model.vocabulary.encode(part))


def learned_passages(model: Model, part: Part, monitor: Monitor = SILENT) -> frozenset[int]:
    """Of the sample of its training text that a model remembers, what is in this text."""
    return found_in(model.training.seen, part)
