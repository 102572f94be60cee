"""Adding, training, stopping and removing the models of one project."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from lmexplorer.core.files import PathLike
from lmexplorer.core.settings import Settings
from lmexplorer.models.base import Model
from lmexplorer.models.pretrained.names import label_of
from lmexplorer.models.registry import model_type
from lmexplorer.project.jobs import Pool
from lmexplorer.project.project import CorpusEntry, Project, Removal, ShelfEntry
from lmexplorer.project.shelf import work
from lmexplorer.project.shelf.labels import change_request, usual_label
from lmexplorer.project.shelf.shelf_jobs import ShelfJobs
from lmexplorer.project.training_text import TrainingText

_REMOVALS_KEPT = 10


class Shelf:
    """`changed` is called when the views have something new to show; `progressed` when only one entry has."""

    def __init__(
        self,
        project: Project,
        pool: Pool,
        changed: Callable[[], None],
        progressed: Callable[[ShelfEntry], None],
    ) -> None:
        self.project, self._announce = project, changed
        self._jobs = ShelfJobs(project, pool, self._changed, progressed)
        self._open_changes = 0

    @contextmanager
    def one_change(self) -> Iterator[None]:
        """Call `changed` only at the end, since each call has the window go through the whole shelf."""
        self._open_changes += 1
        try:
            yield
        finally:
            self._open_changes -= 1
            self._changed()

    def add(
        self,
        name: str,
        settings: Settings | None = None,
        label: str = "",
        members: Sequence[ShelfEntry] = (),
        train: bool = True,
        after: ShelfEntry | None = None,
        text: TrainingText | None = None,
        origin: CorpusEntry | None = None,
    ) -> ShelfEntry:
        """A model of the current corpus, unless `origin` is another.

        `after` holds training back until that entry is done, so as not to slow it down.
        """
        settings = settings or model_type(name).settings_type()
        entry = ShelfEntry(label, name, settings, 0, members=list(members), after=after)
        entry.origin, entry.training_text = origin or self.project.current, text or TrainingText()
        entry.label = label or usual_label(entry)
        with self.one_change():
            self._place(entry)
            if train:
                self.train(entry)
        return entry

    def put(self, model: Model, members: Sequence[ShelfEntry] = (), imported: bool = False) -> ShelfEntry:
        """Shelve a model that needs no training. It is of the corpus of its members, or the current one."""
        like = next((member for member in members if member.corpus), None)
        text, origin = (like.training_text, like.origin) if like else (None, None)
        entry = self.add(model.name, model.settings, members=members, train=False, text=text, origin=origin)
        entry.model, entry.imported = model, imported
        if imported:
            entry.origin = None
        else:
            entry.corpus = like.corpus if like else self.project.corpus
        self._jobs.assess(entry)
        self._changed()
        return entry

    def assess_imported(self) -> None:
        """Imported models have no corpus of their own, so they are scored on the current one's dev text."""
        for entry in self.project.with_removed():
            if entry.imported and entry.model:
                self._jobs.cancel(entry)
                entry.dev = entry.size = None
                self._jobs.assess(entry)

    def keep_current_model(self, entry: ShelfEntry) -> None:
        """Go on with the model that an entry has, when training will bring no other."""
        self._jobs.undo_edit(entry)
        self._jobs.assess(entry)

    def import_model(self, path: PathLike, failed: Callable[[str], None]) -> ShelfEntry:
        """Put whatever `load_model` takes on the shelf. If it cannot be read, the shelf stays as it was."""
        entry = ShelfEntry(label_of(path), "", Settings(), 0, imported=True)
        self._place(entry)

        def refuse(message: str) -> None:
            self.project.entries.remove(entry)
            self._changed()
            failed(message)

        self._jobs.run(entry, work.import_model, path, self.project.corpus, failed=refuse)
        return entry

    def fetch_weights(self, entry: ShelfEntry, folder: Path | None = None) -> None:
        """For a pretrained model that is missing: from a folder, or else by a download."""
        assert entry.model is not None
        self._jobs.cancel(entry)
        self._jobs.run(entry, work.fetch_weights, entry.model, folder, entry.corpus or self.project.corpus)
        self._changed()

    def edit(
        self,
        entry: ShelfEntry,
        name: str,
        settings: Settings,
        members: Sequence[ShelfEntry] = (),
        text: TrainingText | None = None,
    ) -> None:
        """Train with other settings. The old model stays until there is a new one."""
        entry.training_text_before = entry.training_text_before or entry.training_text
        change_request(self.project, entry, name, settings, text or entry.training_text)
        if entry.members_before is None:
            entry.members_before = entry.members
        entry.members = list(members)
        self.train(entry)

    def rename(self, entry: ShelfEntry, label: str) -> None:
        if label.strip():
            entry.label = self.project.free_label(label.strip(), entry)
            self._edited()

    def duplicate(self, entry: ShelfEntry) -> ShelfEntry:
        copy = replace(entry, curve=list(entry.curve), job=None, waiting=False)
        self._place(copy)
        if entry.job and entry.job.function in (work.assess, work.assess_imported):
            self._jobs.assess(copy)
        elif entry.status in ("training", "waiting"):
            self.train(copy)
        return copy

    def remove(self, *entries: ShelfEntry, removal: Removal | None = None) -> None:
        project, removal = self.project, removal or Removal()
        # A file that is still being read leaves nothing to bring back.
        removal.entries = [(project.entries.index(entry), entry) for entry in entries if entry.name]
        if removal.entries or removal.corpus:
            project.removed = [*project.removed, removal][-_REMOVALS_KEPT:]
        for entry in entries:
            project.entries.remove(entry)
            self._jobs.cancel(entry)
        with self.one_change():
            for entry in entries:
                self.stop(entry)
        for corpus in project.corpora:
            corpus.was_unticked = [each for each in corpus.was_unticked if each in project.entries]
        self._edited()

    def put_back(self, removal: Removal) -> None:
        with self.one_change():
            for place, entry in removal.entries:
                self._place(entry, place)

    def can_mix(
        self,
        member: ShelfEntry,
        mixture: ShelfEntry | None,
        text: TrainingText | None = None,
        origin: CorpusEntry | None = None,
    ) -> bool:
        """Whether `member` may go into a mixture, which takes its corpus as `text` says.

        It must have the mixture's vocabulary. One that holds the mixture itself would wait for ever.
        """
        if mixture in self.project.with_members([member]):
            return False
        origin = mixture.origin if mixture else origin or self.project.current
        text = text or TrainingText()
        if not member.imported and member.origin is origin and member.training_text == text:
            return model_type(member.name).normalised
        if origin is None or text.reading or not (named_model := member.named_model):
            return False
        vocabulary = text.vocabulary or origin.corpus.vocabulary
        return named_model.model.normalised and named_model.model.vocabulary.comparable(vocabulary)

    def tick(self, entry: ShelfEntry, ticked: bool) -> None:
        entry.ticked = ticked
        self._changed()

    def train(self, entry: ShelfEntry) -> None:
        self._jobs.cancel(entry)
        entry.waiting, entry.problem = True, ""
        for member in entry.members:
            if member.status in ("stale", "untrained") and not member.imported:
                self.train(member)
        self._jobs.start_waiting()
        self._edited()

    def resume(self, entry: ShelfEntry) -> None:
        """Go on training from the entry's checkpoint."""
        self._jobs.cancel(entry)
        corpus, checkpoint = entry.corpus, entry.model
        assert corpus is not None and checkpoint is not None
        self._jobs.run(
            entry, work.train, corpus, TrainingText(), entry.name, entry.settings, [checkpoint], slow=True
        )
        self._edited()

    def stop(self, entry: ShelfEntry) -> None:
        """Cancel training, and keep the best checkpoint if there is one."""
        self._jobs.cancel(entry)
        self.keep_current_model(entry)
        if not entry.name and entry in self.project.entries:
            self.project.entries.remove(entry)
        self._jobs.start_waiting()
        self._changed()

    def retrain_stale(self) -> None:
        with self.one_change():
            for entry in self.project.entries:
                if entry.status == "stale":
                    self.train(entry)

    def corpus_changed(self, corpus: CorpusEntry) -> None:
        """Call when the project gets its first corpus, or when one has been divided or read anew."""
        for entry in self.project.with_removed():
            if not entry.imported and entry.origin in (None, corpus):
                entry.stale = entry.stale or bool(entry.model or entry.job or entry.problem)
                entry.origin, entry.corpus, entry.problem, entry.curve = corpus, None, "", []
                if entry.job:
                    self._jobs.cancel(entry)
        self.assess_imported()
        self._jobs.start_waiting()
        self._changed()

    def close(self) -> None:
        for entry in self.project.with_removed():
            self._jobs.cancel(entry)

    def _place(self, entry: ShelfEntry, place: int | None = None) -> None:
        entries = self.project.entries
        if place is None or any(other.style == entry.style for other in entries):
            entry.style = self.project.free_style()
        entry.label = self.project.free_label(entry.label, entry)
        entries.insert(len(entries) if place is None else place, entry)
        self._edited()

    def _changed(self) -> None:
        if not self._open_changes:
            self._announce()

    def _edited(self) -> None:
        self.project.revision += 1
        self._changed()
