"""Training models again with one vocabulary, so that their perplexities can be ranked."""

from dataclasses import replace

from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.project.shelf.shelf import Shelf
from lmexplorer.text.vocabulary import Vocabulary


def lacking_largest_vocabulary(project: Project) -> dict[ShelfEntry, Vocabulary]:
    """The ticked models that could take the largest vocabulary of their kind of token, each with that one."""
    own = {
        entry: entry.model.vocabulary
        for entry in project.entries
        if entry.ticked and entry.model and entry.origin and not entry.members and entry.model.normalised
    }
    found = {}
    for entry, vocabulary in own.items():
        alike = [each for each in own.values() if each.reading.tokens == vocabulary.reading.tokens]
        largest = max(alike, key=lambda each: each.size)
        if not vocabulary.comparable(largest):
            found[entry] = largest
    return found


def share_vocabulary(shelf: Shelf) -> None:
    """Train a copy of each of those, and tick it in the original's place."""
    for entry, vocabulary in lacking_largest_vocabulary(shelf.project).items():
        text = replace(entry.training_text, reading={}, vocabulary=vocabulary)
        shelf.tick(entry, False)
        shelf.add(entry.name, entry.settings, text=text, origin=entry.origin)
