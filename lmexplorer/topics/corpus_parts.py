"""Whether a corpus has a part, and whether a model has learned from it."""

from lmexplorer.core.errors import UserError
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.models.base import Model
from lmexplorer.models.seen_text import found_in
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.splits import Part


def learned_sentences(model: Model, part: Part, monitor: Monitor = SILENT) -> frozenset[int]:
    """Of the sample of its training sentences that a model remembers, those that are in this text."""
    return found_in(model.training.seen, model.vocabulary.encode(part))


def has_learned_dev(model: Model, corpus: Corpus) -> bool:
    """Whether a model, of any vocabulary, learned sentences that this corpus has only in its dev text."""
    in_dev = learned_sentences(model, corpus.parts["dev"])
    return bool(in_dev and in_dev - learned_sentences(model, corpus.parts["train"]))


def require_part(corpus: Corpus, part: str) -> None:
    if not len(corpus.ids(part)):
        raise UserError(f"This corpus has no {part} part.")
