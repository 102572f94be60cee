"""The state of one window, with no Qt in it: the open project, and the work under way on it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from lmexplorer.core import store
from lmexplorer.core.errors import UserError
from lmexplorer.core.store import Record
from lmexplorer.models.ngram.arpa_format import is_arpa_name
from lmexplorer.project.corpora import opening
from lmexplorer.project.corpora.corpus_list import CorpusList
from lmexplorer.project.corpora.encoding_doubt import open_corpus_or_doubt
from lmexplorer.project.events import Event
from lmexplorer.project.experiments import Experiments
from lmexplorer.project.jobs import Args, Job, JobFunction, Pool, Result, ignore
from lmexplorer.project.lessons.files import is_lesson
from lmexplorer.project.memory import MemoryRelease
from lmexplorer.project.project import CorpusEntry, Holdings, Project, ShelfEntry
from lmexplorer.project.scores.dev_bits import DevBits
from lmexplorer.project.scores.score_cache import ScoreCache
from lmexplorer.project.shelf.shelf import Shelf
from lmexplorer.project.storage import recovery_pieces, saving
from lmexplorer.project.storage.writer import Writer
from lmexplorer.text import catalogue
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source
from lmexplorer.text.options import Conventions, Reading, Split
from lmexplorer.text.readers.decoding import UncertainEncoding


class Session:
    def __init__(self, pool: Pool) -> None:
        self.pool = pool
        self.project_changed = Event[()]()
        """Another project is open, or a lesson has begun or ended: read `project.views` afresh."""
        self.corpus_changed = Event[()]()
        """A corpus has been added, changed or removed, or another is the current one."""
        self.shelf_changed = Event[()]()
        self.entry_progressed = Event[ShelfEntry]()
        self.context_changed = Event[()]()
        self.activity_changed = Event[()]()
        """Loading or saving has begun, moved on or ended."""
        self.opened = Event[Path]()
        """Emits the path of a file that has been opened or saved."""
        self.failed = Event[str]()
        """Emits a message for the user. What was open is still open."""
        self.encoding_in_doubt = Event[Source, Reading | None, UncertainEncoding]()
        """A corpus was not opened, because the user must first say which encoding it has."""
        self.lesson_chosen = Event[Path]()
        """A lesson's file is to be opened, beside the project and not in its place."""
        self.ask_to_save: Callable[[Callable[[], None]], None] = lambda go_on: go_on()
        """Is given a step that drops unsaved work. The window asks the user first."""
        self.save_conflict = Event[str, Path, Callable[[], object]]()
        """Nothing was saved, because the file has changed. Emits how, and the arguments of `save`."""

        self.loading: Job | None = None
        self.writer = Writer(pool, self.activity_changed.emit, self.opened.emit, self.failed.emit)
        self.shelf = self._shelf_for(Project())
        self._set_aside: Shelf | None = None
        self.scores = ScoreCache()
        self.dev_bits = DevBits(pool, self.scores, self.entry_progressed.emit)
        self.experiments = Experiments(pool, lambda: self.project, self.touch)
        self.corpus_changed.connect(lambda: self.experiments.stop_outdated({self.project, self.own_project}))
        memory = MemoryRelease(pool)
        self.shelf_changed.connect(lambda: memory.check(self.project, self.own_project))

    @property
    def project(self) -> Project:
        return self.shelf.project

    @property
    def corpora(self) -> CorpusList:
        def changed() -> None:
            self.corpus_changed.emit()
            self.shelf_changed.emit()

        return CorpusList(self.shelf, changed)

    @property
    def corpus(self) -> Corpus | None:
        """The current one."""
        return self.project.corpus

    @property
    def own_project(self) -> Project:
        """The user's work, even while a lesson is on show."""
        return (self._set_aside or self.shelf).project

    @property
    def in_lesson(self) -> bool:
        return self._set_aside is not None

    def holdings(self) -> Holdings:
        return self.project.holdings() | self.own_project.holdings()

    def view_state(self, name: str) -> Record:
        """The record that a part of the window keeps in the project. Call `touch` if losing it would hurt."""
        return self.project.views.setdefault(name, {})

    def touch(self, project: Project | None = None) -> None:
        (project or self.project).revision += 1
        self.activity_changed.emit()

    def set_context(self, context: str) -> None:
        if context != self.project.context:
            self.project.context = context
            self.context_changed.emit()

    def start(self, path: Path | None = None) -> None:
        """Open what was named on the command line, or else the first corpus, with models to look at."""
        if path:
            self.open(path)
        if not self.loading:
            self.open_corpus(Source(key=catalogue.FIRST))
        self.shelf.add("maxent", after=self.shelf.add("modified-kneser-ney"))
        self.shelf.add("lstm", train=False)
        self.project.saved_revision = self.project.revision

    def open(self, *paths: Path) -> None:
        """Open whatever these are: a project, a lesson, a model, or the files of a corpus."""
        if is_lesson(paths[0]):
            self.lesson_chosen.emit(paths[0])
            return
        if any(paths[0].glob("*.safetensors")):
            self.shelf.import_model(paths[0], self.failed.emit)
            return
        try:
            kind = store.kind_of(paths[0])
        except UserError as error:
            self.failed.emit(str(error))
            return
        if saving.is_project(paths[0]):
            self.open_project(paths[0])
        elif kind or paths[0].suffix.lower() == ".lmx" or is_arpa_name(paths[0]):
            self.shelf.import_model(paths[0], self.failed.emit)
        elif current := self.project.current:
            self.open_corpus(Source.of(*paths), *opening.choices_to_carry_over(current))
        else:
            self.open_corpus(Source.of(*paths))

    def open_corpus(
        self,
        source: Source | Corpus,
        reading: Reading | None = None,
        split: Split | opening.SplitChanges | None = None,
        conventions: Conventions | None = None,
        replacing: CorpusEntry | None = None,
    ) -> None:
        """Add a corpus, and make it the current one. A `Corpus` is read and divided anew, without its files.

        It takes the place of `replacing`, or of a corpus of the project that has the same text.
        """

        def opened(result: opening.OpenedCorpus | UncertainEncoding) -> None:
            if isinstance(result, UncertainEncoding):
                assert isinstance(source, Source)
                self.encoding_in_doubt.emit(source, reading, result)
                return
            files = source if isinstance(source, Source) else None
            if files and len(files.paths) == 1:
                self.opened.emit(Path(files.paths[0]))
            self._keep_corpus(result, files, replacing)

        context = self.project.context
        self._load(open_corpus_or_doubt, (source, context, reading, split, conventions), opened)

    def _keep_corpus(
        self, opened: opening.OpenedCorpus, source: Source | None, replacing: CorpusEntry | None
    ) -> None:
        project, corpus = self.project, opened.corpus
        same_text = (each for each in project.corpora if each.corpus.identity == corpus.identity)
        entry = replacing if replacing in project.corpora else next(same_text, None)
        unchanged = entry is not None and opening.is_same(entry.corpus, corpus)
        keeps_context = unchanged if project.current else bool(project.context)
        if not keeps_context:
            project.context = opened.context
        if entry is None:
            if source and source.pasted is not None:
                project.revision += 1  # it exists nowhere else
            self.corpora.add_and_show(corpus, source)
        else:
            entry.source = source or entry.source
            if not unchanged:
                self.corpora.replace(replace(corpus, name=entry.corpus.name), entry)
            self.corpora.pick(entry)
        self.context_changed.emit()

    def open_texts(
        self, source: Source, reading: Reading, then: Callable[[list[CorpusEntry]], object] = ignore
    ) -> None:
        """Add each file or category as a corpus to be scored: undivided, and with no models."""
        self._load(opening.open_texts, (source, reading), lambda texts: then(self.corpora.add_all(texts)))

    def open_project(self, path: Path, recovered: bool = False) -> None:
        revision = self.own_project.revision

        def opened(project: Project) -> None:
            # Reading takes a while, and whoever agreed to drop the work had not seen these changes.
            changed = self.own_project.revision != revision
            if changed:
                self.ask_to_save(lambda: show(project))
            else:
                show(project)

        def show(project: Project) -> None:
            project.path, project.revision = (None, 1) if recovered else (path, 0)
            project.has_file = True
            if recovered:
                # From here on it is this window's unsaved work.
                with suppress(OSError):
                    recovery_pieces.move_copy(path, self.pool.working_folder.recovery)
            else:
                self.opened.emit(path)
            self.show_own_project()
            self.shelf.close()
            shelf = self._shelf_for(project)
            for entry in project.entries:
                shelf.keep_current_model(entry)
            self._show(shelf)

        self._load(saving.load, (path,), opened)

    def cancel_loading(self) -> None:
        if self.loading:
            self.loading.cancel()
            self.loading = None
            self.activity_changed.emit()

    def save(self, path: Path, then: Callable[[], object] = ignore, overwrite: bool = False) -> None:
        """`then` may close the project, so what is changed during the save is first saved too.

        The project's own file is not replaced if it has changed since it was read, unless `overwrite` is set.
        """
        project = self.own_project
        if not (overwrite or self.writer.saving) and (conflict := saving.conflict(project, path)):
            self.save_conflict.emit(conflict, path, then)
            return

        def saved() -> None:
            if project.unsaved:
                self.writer.save(project, path, then)
            else:
                then()

        self.writer.save(project, path, saved)

    def show_lesson_project(self, project: Project) -> None:
        """Set the user's project aside, where it goes on training, until `show_own_project`."""
        self.cancel_loading()
        if self._set_aside:
            self.shelf.close()
        self._set_aside = self._set_aside or self.shelf
        self._show(self._shelf_for(project))

    def show_own_project(self) -> None:
        if own := self._set_aside:
            self.cancel_loading()
            self.shelf.close()
            self._set_aside = None
            self._show(own)

    def _show(self, shelf: Shelf) -> None:
        self.shelf = shelf
        for event in (self.project_changed, self.corpus_changed, self.shelf_changed, self.context_changed):
            event.emit()
        self.activity_changed.emit()

    def _shelf_for(self, project: Project) -> Shelf:
        def changed() -> None:
            if project is self.project:
                self.shelf_changed.emit()

        def progressed(entry: ShelfEntry) -> None:
            if project is self.project:
                self.entry_progressed.emit(entry)

        return Shelf(project, self.pool, changed, progressed)

    def _load(
        self, function: JobFunction[*Args, Result], args: tuple[*Args], then: Callable[[Result], object]
    ) -> None:
        def done(result: Result) -> None:
            self.loading = None
            then(result)
            self.activity_changed.emit()

        def failed(message: str) -> None:
            self.loading = None
            self.failed.emit(message)
            self.activity_changed.emit()

        self.cancel_loading()
        self.loading = Job(function, args, done, failed, lambda _: self.activity_changed.emit())
        self.pool.submit(self.loading)
        self.activity_changed.emit()
