"""The jobs of the shelf's entries: starting each in its turn, and keeping what it brings."""

from collections.abc import Callable

from lmexplorer.models.base import Model
from lmexplorer.models.registry import trainable_type
from lmexplorer.models.training_record import CurvePoint
from lmexplorer.project.jobs import Args, Job, JobFunction, Pool
from lmexplorer.project.project import Project, ShelfEntry
from lmexplorer.project.shelf import work
from lmexplorer.project.shelf.labels import change_request
from lmexplorer.project.training_text import TrainingText
from lmexplorer.text.corpus import Corpus

SLOW_SECONDS = 3


class ShelfJobs:
    """An entry has at most one job. The callbacks are those of its `Shelf`."""

    def __init__(
        self,
        project: Project,
        pool: Pool,
        changed: Callable[[], None],
        progressed: Callable[[ShelfEntry], None],
    ) -> None:
        self.project, self.pool, self._changed, self._progressed = project, pool, changed, progressed

    def assess(self, entry: ShelfEntry) -> None:
        """Work out the dev perplexity and size of a model that has none yet."""
        if entry.model and entry.size is None and not entry.stale:
            assess = work.assess_imported if entry.imported else work.assess
            self.run(entry, assess, entry.model, entry.corpus or self.project.corpus)

    def cancel(self, entry: ShelfEntry) -> None:
        if entry.job:
            entry.job.cancel()
        entry.job, entry.waiting = None, False

    def start_waiting(self) -> None:
        for entry in self.project.with_removed():
            awaited = filter(None, [*entry.members, entry.after])
            if entry.origin is None or not entry.waiting or any(each.job or each.waiting for each in awaited):
                continue
            entry.waiting, entry.after = False, None
            if missing := [member.label for member in entry.members if not member.named_model]:
                entry.problem = f"“{missing[0]}” has to be trained before it can be mixed."
                self.undo_edit(entry)
                self.start_waiting()  # another may have been waiting for this one
                continue
            entry.curve = []
            corpus, text = self._already_read(entry) or (entry.origin.corpus, entry.training_text)
            slow = trainable_type(entry.name).estimate(corpus, entry.settings).seconds > SLOW_SECONDS
            sources = [member.model for member in entry.members if member.model]
            self.run(entry, work.train, corpus, text, entry.name, entry.settings, sources, slow=slow)

    def run(
        self,
        entry: ShelfEntry,
        function: JobFunction[*Args, work.Assessed],
        *args: *Args,
        slow: bool = False,
        failed: Callable[[str], None] | None = None,
    ) -> None:
        corpus = next((each for each in args if isinstance(each, Corpus)), None)

        def keep(model: Model) -> None:
            entry.model, entry.stale = model, False
            entry.members_before = entry.training_text_before = None
            entry.corpus = None if entry.imported else corpus
            entry.take_corpus_name()

        def partial(result: object) -> None:
            nonlocal corpus
            if isinstance(result, CurvePoint):
                entry.curve.append(result)
                self._progressed(entry)
            elif isinstance(result, Corpus):
                corpus = result
            elif isinstance(result, Model):
                keep(result)
                entry.dev = entry.size = None
                self._count_new_result()
                self._changed()

        def done(result: work.Assessed) -> None:
            model = result.model
            keep(model)
            entry.name, entry.settings, entry.curve = model.name, model.settings, list(model.training.curve)
            entry.dev, entry.size = result.dev, result.size
            if corpus:
                corpus.shared.update(result.shared)
            if entry.imported and corpus is not self.project.corpus:
                # A file that was being read when the corpus changed has been scored on the old dev text.
                entry.dev = entry.size = None
                self.assess(entry)
                self._changed()
            else:
                end("")

        def end(problem: str) -> None:
            entry.job, entry.problem = None, problem
            self.undo_edit(entry)
            self._count_new_result()
            self.start_waiting()
            self._changed()

        entry.problem = ""
        entry.job = Job(
            function, args, done, failed or end, lambda _: self._progressed(entry), partial, slow=slow
        )
        self.pool.submit(entry.job)

    def undo_edit(self, entry: ShelfEntry) -> None:
        """Undo an edit that gave no model, so that the old one is not shown under the new name."""
        if entry.model and not entry.stale:
            text, entry.training_text_before = entry.training_text_before or entry.training_text, None
            change_request(self.project, entry, entry.model.name, entry.model.settings, text)
            if entry.members_before is not None:
                entry.members, entry.members_before = entry.members_before, None

    def _already_read(self, entry: ShelfEntry) -> tuple[Corpus, TrainingText] | None:
        """The corpus as the entry wants it, with its counts, if a model has read it that way before."""
        for reading in self.project.readings():
            if reading.has(entry):
                return reading.corpus, TrainingText()
        return None

    def _count_new_result(self) -> None:
        """Work that finishes after a save is not in that file."""
        if self.project.has_file:
            self.project.revision += 1
