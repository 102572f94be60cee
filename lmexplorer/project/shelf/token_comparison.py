"""The same kind of model on a corpus's characters, subwords and words, to see which suit it."""

from lmexplorer.models.registry import model_type
from lmexplorer.project.project import CorpusEntry, ShelfEntry
from lmexplorer.project.shelf.shelf import Shelf
from lmexplorer.project.training_text import TrainingText, token_changes

_MODEL = "modified-kneser-ney"
_ORDERS = {"characters": 10, "subwords": 6, "words": 5}
"""At one order, the smaller tokens would see less of the context."""


def train_on_each_kind_of_token(shelf: Shelf, origin: CorpusEntry) -> None:
    """They become the only ticked models. One that is there already is used again."""
    entries = [_entry_for(shelf, origin, tokens) for tokens in _ORDERS]
    for entry in shelf.project.entries:
        shelf.tick(entry, entry in entries)


def _entry_for(shelf: Shelf, origin: CorpusEntry, tokens: str) -> ShelfEntry:
    settings = model_type(_MODEL).settings_type().replace(order=_ORDERS[tokens])
    text = TrainingText(token_changes(origin.corpus, origin.corpus.text.reading.replace(tokens=tokens)))
    for entry in shelf.project.entries_of(origin):
        if (entry.name, entry.settings, entry.training_text) == (_MODEL, settings, text):
            if entry.status in ("stale", "untrained"):
                shelf.train(entry)
            return entry
    return shelf.add(
        _MODEL, settings, f"{tokens.capitalize()}, {_ORDERS[tokens]}-gram", text=text, origin=origin
    )
