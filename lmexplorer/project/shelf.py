"""Adding, training, stopping and removing the models of one project."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from lmexplorer.core.settings import Settings
from lmexplorer.models.base import CurvePoint, Model
from lmexplorer.models.registry import model_type, trainable_type
from lmexplorer.project import work
from lmexplorer.project.jobs import Args, Job, JobFunction, Pool
from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.text.corpus import Corpus
from lmexplorer.topics.named_model import default_label

_SLOW_SECONDS = 3


class Shelf:
    """`changed` is called when the views have something new to show; `progressed` when only one entry has."""

    def __init__(
        self,
        project: Project,
        pool: Pool,
        changed: Callable[[], None],
        progressed: Callable[[ShelfEntry], None],
    ) -> None:
        self.project, self.pool, self._changed, self._progressed = project, pool, changed, progressed

    def add(
        self,
        name: str,
        settings: Settings | None = None,
        label: str = "",
        members: Sequence[ShelfEntry] = (),
        train: bool = True,
        after: ShelfEntry | None = None,
    ) -> ShelfEntry:
        """`after` holds training back until that entry is done, so as not to slow it down."""
        kind = model_type(name)
        settings = settings or kind.settings_type()
        entry = ShelfEntry(
            label or default_label(kind, settings), name, settings, 0, members=list(members), after=after
        )
        self._place(entry)
        if train:
            self.train(entry)
        return entry

    def put(self, model: Model, members: Sequence[ShelfEntry] = (), imported: bool = False) -> ShelfEntry:
        """Shelve a model that needs no training."""
        entry = self.add(model.name, model.settings, members=members, train=False)
        entry.model, entry.imported = model, imported
        self.assess(entry)
        self._changed()
        return entry

    def assess(self, entry: ShelfEntry) -> None:
        """Work out the dev perplexity and size of a model that has none yet."""
        if entry.model and entry.size is None and not entry.stale:
            self._run(entry, work.assess, entry.model, self.project.corpus)

    def keep_current_model(self, entry: ShelfEntry) -> None:
        """Go on with the model that an entry has, when training will bring no other."""
        self._undo_edit(entry)
        self.assess(entry)

    def import_model(self, path: Path, failed: Callable[[str], None]) -> None:
        """Put a saved model or an ARPA file on the shelf. If it cannot be read, the shelf stays as it was."""
        entry = ShelfEntry(path.name, "", Settings(), 0, imported=True)
        self._place(entry)

        def refuse(message: str) -> None:
            self.project.entries.remove(entry)
            self._changed()
            failed(message)

        self._run(entry, work.import_model, path, self.project.corpus, failed=refuse)

    def edit(
        self, entry: ShelfEntry, name: str, settings: Settings, members: Sequence[ShelfEntry] = ()
    ) -> None:
        """Train with other settings. The old model stays until there is a new one."""
        self._set_kind_and_settings(entry, name, settings)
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
        if entry.job and entry.job.function is work.assess:
            self.assess(copy)
        elif entry.status in ("training", "waiting"):
            self.train(copy)
        return copy

    def remove(self, entry: ShelfEntry) -> None:
        if entry.name:  # a file that is still being read leaves nothing to bring back
            self.project.removed.append((self.project.entries.index(entry), entry))
        self.project.entries.remove(entry)
        self.stop(entry)
        self._edited()

    def undo_remove(self) -> None:
        if self.project.removed:
            place, entry = self.project.removed.pop()
            self._place(entry, place)

    def can_mix(self, member: ShelfEntry, mixture: ShelfEntry | None) -> bool:
        """Whether `member` may go into a mixture. One that holds the mixture itself would wait for ever."""
        held = [*member.members, *(member.members_before or ())]
        if member is mixture or not all(self.can_mix(each, mixture) for each in held):
            return False
        if member.imported:
            corpus, model = self.project.corpus, member.model
            return bool(corpus and model and model.vocabulary.comparable(corpus.vocabulary))
        return model_type(member.name).normalised

    def tick(self, entry: ShelfEntry, ticked: bool) -> None:
        entry.ticked = ticked
        self._changed()

    def train(self, entry: ShelfEntry) -> None:
        self._cancel_job(entry)
        entry.waiting, entry.problem = True, ""
        for member in entry.members:
            if member.status in ("stale", "untrained") and not member.imported:
                self.train(member)
        self._start_waiting()
        self._edited()

    def resume(self, entry: ShelfEntry) -> None:
        """Go on training from the entry's checkpoint."""
        self._cancel_job(entry)
        corpus, checkpoint = self.project.corpus, entry.model
        assert corpus is not None and checkpoint is not None
        self._run(entry, work.train, corpus, entry.name, entry.settings, [checkpoint], slow=True)
        self._edited()

    def stop(self, entry: ShelfEntry) -> None:
        """Cancel training, and keep the best checkpoint if there is one."""
        self._cancel_job(entry)
        self.keep_current_model(entry)
        if not entry.name and entry in self.project.entries:
            self.project.entries.remove(entry)
        self._start_waiting()
        self._changed()

    def retrain_stale(self) -> None:
        for entry in self.project.entries:
            if entry.status == "stale":
                self.train(entry)

    def set_corpus(self, corpus: Corpus) -> None:
        self.project.corpus = corpus
        for entry in self.project.with_removed():
            if not entry.imported:
                entry.stale = entry.stale or bool(entry.model or entry.job or entry.problem)
                entry.problem, entry.curve = "", []
                if entry.job:
                    self._cancel_job(entry)
            elif entry.model:
                self._cancel_job(entry)
                entry.dev = entry.size = None
                self.assess(entry)
        self._start_waiting()
        self._changed()

    def close(self) -> None:
        for entry in self.project.with_removed():
            self._cancel_job(entry)

    def _set_kind_and_settings(self, entry: ShelfEntry, name: str, settings: Settings) -> None:
        """A label that the user has not changed follows the settings."""
        old, new = (
            default_label(model_type(entry.name), entry.settings),
            default_label(model_type(name), settings),
        )
        if old != new and re.fullmatch(rf"{re.escape(old)}( \(\d+\))*", entry.label):
            entry.label = self.project.free_label(new, entry)
        entry.name, entry.settings = name, settings

    def _undo_edit(self, entry: ShelfEntry) -> None:
        """Undo an edit that gave no model, so that the old one is not shown under the new name."""
        if entry.model and not entry.stale:
            self._set_kind_and_settings(entry, entry.model.name, entry.model.settings)
            if entry.members_before is not None:
                entry.members, entry.members_before = entry.members_before, None

    def _place(self, entry: ShelfEntry, place: int | None = None) -> None:
        entries = self.project.entries
        if place is None or any(other.style == entry.style for other in entries):
            entry.style = self.project.free_style()
        entry.label = self.project.free_label(entry.label)
        entries.insert(len(entries) if place is None else place, entry)
        self._edited()

    def _edited(self) -> None:
        self.project.revision += 1
        self._changed()

    def _count_new_result(self) -> None:
        """Work that finishes after a save is not in that file."""
        if self.project.has_file:
            self.project.revision += 1

    def _cancel_job(self, entry: ShelfEntry) -> None:
        if entry.job:
            entry.job.cancel()
        entry.job, entry.waiting = None, False

    def _start_waiting(self) -> None:
        corpus = self.project.corpus
        for entry in self.project.with_removed():
            awaited = filter(None, [*entry.members, entry.after])
            if corpus is None or not entry.waiting or any(each.job or each.waiting for each in awaited):
                continue
            entry.waiting, entry.after = False, None
            if missing := [member.label for member in entry.members if not member.named_model]:
                entry.problem = f"“{missing[0]}” has to be trained before it can be mixed."
                self._undo_edit(entry)
                self._start_waiting()  # another may have been waiting for this one
                continue
            entry.curve = []
            slow = trainable_type(entry.name).estimate(corpus, entry.settings).seconds > _SLOW_SECONDS
            sources = [member.model for member in entry.members if member.model]
            self._run(entry, work.train, corpus, entry.name, entry.settings, sources, slow=slow)

    def _run(
        self,
        entry: ShelfEntry,
        function: JobFunction[*Args, work.Assessed],
        *args: *Args,
        slow: bool = False,
        failed: Callable[[str], None] | None = None,
    ) -> None:
        corpus = self.project.corpus

        def partial(result: object) -> None:
            if isinstance(result, CurvePoint):
                entry.curve.append(result)
                self._progressed(entry)
            elif isinstance(result, Model):
                entry.model, entry.stale = result, False
                entry.dev = entry.size = entry.members_before = None
                self._count_new_result()
                self._changed()

        def done(result: work.Assessed) -> None:
            model = entry.model = result.model
            entry.name, entry.settings, entry.curve = model.name, model.settings, list(model.training.curve)
            entry.dev, entry.size, entry.stale = result.dev, result.size, False
            entry.members_before = None
            if corpus:
                corpus.shared.update(result.shared)
            if corpus is self.project.corpus:
                end("")
            else:
                # A file that was being read when the corpus changed has been scored on the old dev text.
                entry.dev = entry.size = None
                self.assess(entry)
                self._changed()

        def end(problem: str) -> None:
            entry.job, entry.problem = None, problem
            self._undo_edit(entry)
            self._count_new_result()
            self._start_waiting()
            self._changed()

        entry.problem = ""
        entry.job = Job(
            function, args, done, failed or end, lambda _: self._progressed(entry), partial, slow=slow
        )
        self.pool.submit(entry.job)
