"""Adding, picking, renaming and removing the corpora of a project, and giving one the models of another."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from lmexplorer.models.registry import trainable_type
from lmexplorer.project.project import CorpusEntry, Removal, ShelfEntry
from lmexplorer.project.shelf.shelf import Shelf
from lmexplorer.project.shelf.shelf_jobs import SLOW_SECONDS
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source

_FIRST_MODEL = "modified-kneser-ney"


class CorpusList:
    """`changed` is called when the corpora, or the choice of the current one, have changed."""

    def __init__(self, shelf: Shelf, changed: Callable[[], None]) -> None:
        self._shelf, self._project, self._changed = shelf, shelf.project, changed

    def add(self, corpus: Corpus, source: Source | None = None) -> CorpusEntry:
        """Keep a corpus beside the others. The current one stays current."""
        entry = self._append(corpus, source)
        self._changed()
        return entry

    def add_all(self, corpora: Sequence[Corpus]) -> list[CorpusEntry]:
        entries = [self._append(corpus, None) for corpus in corpora]
        self._changed()
        return entries

    def _append(self, corpus: Corpus, source: Source | None) -> CorpusEntry:
        project = self._project
        entry = CorpusEntry(self._under_free_name(corpus), source)
        project.corpora.append(entry)
        if project.current is None:
            project.current = entry
            self._shelf.corpus_changed(entry)
        else:
            project.revision += 1
        return entry

    def add_and_show(self, corpus: Corpus, source: Source | None = None) -> CorpusEntry:
        """Add a corpus, make it the current one, and train on it the quick models that were on show."""
        project = self._project
        shown = [each for each in project.entries_of(project.current) if each.ticked]
        entry = self.add(corpus, source)
        if entry is not project.current and project.entries:
            quick = [each for each in shown if _is_quick(each, corpus)]
            self.train_on(entry, quick)
            if not quick:
                self._shelf.add(_FIRST_MODEL, origin=entry)
        self.pick(entry)
        return entry

    def replace(self, corpus: Corpus, entry: CorpusEntry | None = None) -> None:
        """Put a new division or reading of a corpus in its place. Its models are then out of date."""
        entry = entry or self._project.current
        if entry is None:
            self.add(corpus)
            return
        entry.corpus = self._under_free_name(corpus, entry)
        self._project.revision += 1
        self._shelf.corpus_changed(entry)
        self._changed()

    def pick(self, entry: CorpusEntry) -> None:
        """Make a corpus the current one. Its models take the place of the last one's in the views.

        If the user has ticked models of several corpora, those ticks stay as they are.
        """
        project, previous = self._project, self._project.current
        if entry is previous:
            return
        ticked = [each for each in project.entries if each.ticked and each.origin not in (None, entry)]
        own = project.entries_of(entry)
        mixed = any(each.origin is not previous for each in ticked) or any(
            each.ticked and each.model for each in own
        )
        if own and not mixed:
            if previous:
                previous.was_unticked = [each for each in project.entries_of(previous) if not each.ticked]
            for each in ticked:
                each.ticked = False
            for each in own:
                each.ticked = each not in entry.was_unticked
        project.current = entry
        self._shelf.assess_imported()
        self._changed()

    def rename(self, entry: CorpusEntry, name: str) -> None:
        if not name.strip():
            return
        project, old = self._project, entry.corpus.name
        entry.corpus = self._under_free_name(replace(entry.corpus, name=name.strip()), entry)
        for each in project.with_removed():
            if each.origin is entry:
                each.take_corpus_name()
        identities = {each.corpus.reading_identity for each in project.readings() if each.origin is entry}
        for experiment in project.experiments:
            if experiment.corpus in identities:
                experiment.caption = entry.corpus.name + experiment.caption.removeprefix(old)
        project.revision += 1
        self._changed()

    def remove(self, entry: CorpusEntry) -> None:
        """Its models go with it, and `undo_remove` brings all of them back."""
        project = self._project
        removal = Removal(corpus=(project.corpora.index(entry), entry))
        others = [each for each in project.corpora if each is not entry]
        if entry is project.current and others:
            self.pick(others[-1])
        project.corpora = others
        if not others:
            project.current = None
        self._shelf.remove(*project.entries_of(entry), removal=removal)
        self._changed()

    def undo_remove(self) -> None:
        """Bring back the model or the corpus that was removed last."""
        project = self._project
        if not project.removed:
            return
        removal = project.removed.pop()
        if removal.corpus:
            place, entry = removal.corpus
            entry.corpus = self._under_free_name(entry.corpus)
            project.corpora.insert(place, entry)
            project.current = project.current or entry
            project.revision += 1
        self._shelf.put_back(removal)
        if removal.corpus:
            self._changed()

    def train_on(
        self, corpus: CorpusEntry, entries: Sequence[ShelfEntry], share: float | None = None
    ) -> list[ShelfEntry]:
        """Train the same models on another corpus, or on a `share` of its training text.

        A model that is there already is used again.
        """
        with self._shelf.one_change():
            return [self._twin_on(corpus, entry, share) for entry in entries]

    def _twin_on(self, corpus: CorpusEntry, entry: ShelfEntry, share: float | None) -> ShelfEntry:
        text = entry.training_text if share is None else replace(entry.training_text, share=share)
        members = [
            self._twin_on(corpus, member, share) if member.origin is entry.origin else member
            for member in entry.members
        ]
        wanted = (entry.name, entry.settings, text, members)
        there = self._project.entries_of(corpus)
        twin = next((e for e in there if (e.name, e.settings, e.training_text, e.members) == wanted), None)
        if twin is None:
            twin = self._shelf.add(entry.name, entry.settings, members=members, text=text, origin=corpus)
        elif twin.status in ("stale", "untrained"):
            self._shelf.train(twin)
        return twin

    def missing_models(self) -> list[ShelfEntry]:
        """The trained models of other corpora that the current one has nothing like, each kind once."""
        kinds = [
            (e.name, e.settings, e.training_text) for e in self._project.entries_of(self._project.current)
        ]
        missing = []
        for entry in self._project.entries_elsewhere():
            kind = (entry.name, entry.settings, entry.training_text)
            if entry.model and kind not in kinds and not entry.training_text.vocabulary:
                kinds.append(kind)
                missing.append(entry)
        return missing

    def _under_free_name(self, corpus: Corpus, ignoring: CorpusEntry | None = None) -> Corpus:
        name = self._project.free_corpus_name(corpus, ignoring)
        return corpus if name == corpus.name else replace(corpus, name=name)


def _is_quick(entry: ShelfEntry, corpus: Corpus) -> bool:
    """Whether a model may be trained on a new corpus without being asked for."""
    if entry.members or entry.status in ("untrained", "failed") or entry.training_text.vocabulary:
        return False
    return trainable_type(entry.name).estimate(corpus, entry.settings).seconds <= SLOW_SECONDS
