"""What the user has open, as plain data."""

import itertools
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.figures.report.contents import Report
from lmexplorer.models.base import Model
from lmexplorer.models.scoring.score import Score
from lmexplorer.models.training_record import CurvePoint
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.jobs import Job
from lmexplorer.project.lessons.lesson import Lesson
from lmexplorer.project.short_names import short_names
from lmexplorer.project.training_text import TrainingText
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source
from lmexplorer.text.splits import Part
from lmexplorer.topics.named_model import NamedModel

Status = Literal["untrained", "waiting", "training", "ready", "stale", "failed", "missing"]


Holdings = set[Model | Corpus]
"""The large things that a project has."""


@dataclass(eq=False)
class CorpusEntry:
    """One of the project's corpora. It stays the same entry when its text is divided or read anew."""

    corpus: Corpus
    source: Source | None = None
    """Where it came from. It is not saved: a project does not depend on, or tell of, other files."""
    was_unticked: list["ShelfEntry"] = field(default_factory=list)
    """Its models that were out of sight when it was last the current corpus."""
    categories: dict[Part, dict[str, Part]] = field(default_factory=dict)
    """The categories of a part, which are kept so that their scores are."""

    @property
    def name(self) -> str:
        return self.corpus.title


@dataclass(eq=False)
class ShelfEntry:
    """A place on the shelf: what was asked for, and the model that came of it, if any has yet."""

    label: str
    name: str
    """The kind of model, as the registry has it."""
    settings: Settings
    style: int
    ticked: bool = True
    imported: bool = False
    """Opened from a file, so it has its own vocabulary and cannot be trained again."""
    members: list["ShelfEntry"] = field(default_factory=list)
    """The entries that a mixture mixes."""
    members_before: list["ShelfEntry"] | None = None
    """Those behind `model`, while an edit has yet to give a new one."""
    origin: CorpusEntry | None = None
    """The corpus that it is trained on. None if it is imported, or the project has no corpus yet."""
    training_text: TrainingText = field(default_factory=TrainingText)
    training_text_before: TrainingText | None = None
    """The one behind `model`, while an edit has yet to give a new one."""

    model: Model | None = None
    """While training runs, the latest checkpoint."""
    corpus: Corpus | None = None
    """Its corpus as `model` read it. None if the model is imported or stale."""
    dev: Score | None = None
    size: int | None = None
    curve: list[CurvePoint] = field(default_factory=list)
    stale: bool = False
    """The model was trained before its corpus was divided or read anew."""
    problem: str = ""

    waiting: bool = False
    """To be trained once the corpus, its members and `after` are ready."""
    after: "ShelfEntry | None" = None
    job: Job | None = None

    @property
    def status(self) -> Status:
        if self.job:
            return "training"
        if self.waiting:
            return "waiting"
        if self.model and not self.model.is_available:
            return "missing"
        if self.problem:
            return "failed"
        if self.stale:
            return "stale"
        return "ready" if self.model else "untrained"

    @property
    def stopped(self) -> bool:
        """Whether the model is the checkpoint at which its training was stopped."""
        return self.model is not None and self.model.training.stopped

    @property
    def named_model(self) -> NamedModel | None:
        """What the views may show of it."""
        if self.model is None or self.stale or not self.model.is_available:
            return None
        return NamedModel(self.label, self.style, self.model, self.corpus)

    def take_corpus_name(self) -> None:
        """Make the model's captions follow a corpus that has been renamed."""
        if self.origin and self.corpus and self.model and self.corpus.name != self.origin.corpus.name:
            self.corpus = replace(self.corpus, name=self.origin.corpus.name)
            self.model.training = replace(self.model.training, corpus=self.corpus.describe())


@dataclass(frozen=True)
class CorpusReading:
    """One of the project's corpora, as some of its models read it."""

    origin: CorpusEntry
    text: TrainingText
    corpus: Corpus
    label: str

    def has(self, entry: ShelfEntry) -> bool:
        return entry.origin is self.origin and entry.training_text == self.text


@dataclass
class Removal:
    """What one click removed, with the places to which undoing puts it back."""

    entries: list[tuple[int, ShelfEntry]] = field(default_factory=list)
    corpus: tuple[int, CorpusEntry] | None = None


@dataclass(frozen=True, eq=False)
class Recording:
    """A recorded lesson. It is never changed: an edit makes a new one."""

    lesson: Lesson
    scenes: dict[str, "Project"]
    """What its steps show, by their `scene`."""


@dataclass(eq=False)
class Project:
    corpora: list[CorpusEntry] = field(default_factory=list)
    entries: list[ShelfEntry] = field(default_factory=list)
    context: str = ""
    views: dict[str, Record] = field(default_factory=dict)
    """Whatever each part of the window wants kept: options, typed text."""
    report: Report = field(default_factory=Report)
    experiments: list[Experiment[Any, Any]] = field(default_factory=list)
    current: CorpusEntry | None = None
    """The one that the Corpus tab shows, and that new models are trained on. None only if there is none."""
    recording: Recording | None = None
    """The lesson that the user is writing."""

    path: Path | None = None
    checksum: bytes | None = None
    """Of the file at `path`, when this window last read or wrote it."""
    revision: int = 0
    """Counts the changes that it would hurt to lose."""
    saved_revision: int = 0
    has_file: bool = False
    """It has a file, or one is being written. Until then the first models count as no change."""
    removed: list[Removal] = field(default_factory=list)
    """The last few, for undoing."""

    @property
    def corpus(self) -> Corpus | None:
        """The current one."""
        return self.current.corpus if self.current else None

    @property
    def unsaved(self) -> bool:
        return self.revision != self.saved_revision

    def with_members(self, entries: Collection[ShelfEntry]) -> list[ShelfEntry]:
        """These entries, then all that they mix, even if those have been removed."""
        found = list(entries)
        for entry in found:
            found += [each for each in (*entry.members, *(entry.members_before or ())) if each not in found]
        return list(dict.fromkeys(found))

    def with_removed(self) -> list[ShelfEntry]:
        removed = [entry for removal in self.removed for _, entry in removal.entries]
        return self.with_members([*self.entries, *removed])

    def holdings(self) -> Holdings:
        """With those that undoing a removal would bring back."""
        corpora = [*self.corpora, *(removal.corpus[1] for removal in self.removed if removal.corpus)]
        found: Holdings = {each.corpus for each in corpora}
        for entry in self.with_removed():
            found.update(each for each in (entry.model, entry.corpus) if each is not None)
        return found

    def entries_of(self, corpus: CorpusEntry | None) -> list[ShelfEntry]:
        return [entry for entry in self.entries if entry.origin is corpus and not entry.imported]

    def entries_elsewhere(self) -> list[ShelfEntry]:
        """Those of other corpora than the current one."""
        return [entry for entry in self.entries if entry.origin not in (None, self.current)]

    def in_shelf_order(self) -> list[ShelfEntry]:
        """The current corpus's models and the imported ones come first, then each other corpus's."""
        places = {each: n for n, each in enumerate(reversed(self.corpora), 1) if each is not self.current}
        return sorted(self.entries, key=lambda entry: places.get(entry.origin, 0) if entry.origin else 0)

    def readings(self) -> list[CorpusReading]:
        """Each corpus, the current one first, and the other ways in which their models read them."""
        corpora = sorted(self.corpora, key=lambda each: each is not self.current)
        readings = [
            CorpusReading(each, TrainingText(), each.corpus, self.short_name(each)) for each in corpora
        ]
        for entry in self.entries:
            text = entry.training_text_before or entry.training_text
            known = [(each.origin, each.text) for each in readings]
            if entry.origin and entry.corpus and (entry.origin, text) not in known:
                label = ", ".join([self.short_name(entry.origin), *text.label_parts()])
                readings.append(CorpusReading(entry.origin, text, entry.corpus, label))
        return readings

    def reading_with(self, identity: str) -> CorpusReading | None:
        """The one that has this `reading_identity`."""
        return next((each for each in self.readings() if each.corpus.reading_identity == identity), None)

    def ticked_readings(self) -> list[CorpusReading]:
        """Those of the ticked models; or, if there are none, the current corpus."""
        readings, ticked = self.readings(), [entry for entry in self.entries if entry.ticked]
        return [each for each in readings if any(map(each.has, ticked))] or readings[:1]

    def short_name(self, corpus: CorpusEntry) -> str:
        """For legends and tables, where a whole file name would crowd out the model's."""
        corpora = self.corpora if corpus in self.corpora else [*self.corpora, corpus]
        return short_names(tuple(each.name for each in corpora))[corpora.index(corpus)]

    def title(self, entry: ShelfEntry) -> str:
        """The label for legends, which names the corpus unless all that is on show is of the current one."""
        if entry.origin is None or (entry.origin is self.current and not self.shows_other_corpora):
            return entry.label
        return f"{self.short_name(entry.origin)}: {entry.label}"

    @property
    def shows_other_corpora(self) -> bool:
        """Whether a model of another corpus than the current one is ticked."""
        return any(each.ticked and each.origin not in (None, self.current) for each in self.entries)

    def named_models(self, ticked_only: bool = True) -> list[NamedModel]:
        return [
            replace(named_model, label=self.title(entry))
            for entry in self.in_shelf_order()
            if (entry.ticked or not ticked_only) and (named_model := entry.named_model)
        ]

    def free_style(self) -> int:
        taken = {entry.style for entry in self.entries}
        return next(style for style in itertools.count() if style not in taken)

    def free_label(self, label: str, entry: ShelfEntry) -> str:
        """Models of different corpora may have the same label, since `title` tells them apart."""
        others = [each for each in self.entries if each is not entry]
        if entry.origin:
            others = [each for each in others if each.origin in (None, entry.origin)]
        return _numbered(label, {each.label for each in others})

    def free_corpus_name(self, corpus: Corpus, ignoring: CorpusEntry | None = None) -> str:
        others = [each for each in self.corpora if each is not ignoring]
        if corpus.title not in {each.name for each in others}:
            return corpus.name
        return _numbered(corpus.name, {each.corpus.name for each in others})


def _numbered(name: str, taken: Collection[str]) -> str:
    names = itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2)))
    return next(each for each in names if each not in taken)
