"""What the user has open, as plain data."""

import itertools
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from lmexplorer.core.settings import Settings
from lmexplorer.core.store import Record
from lmexplorer.figures.spec import Figure
from lmexplorer.models.base import CurvePoint, Model
from lmexplorer.models.score import Score
from lmexplorer.project.experiment import Experiment
from lmexplorer.project.jobs import Job
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.loading import Source
from lmexplorer.text.splits import Part
from lmexplorer.topics.named_model import NamedModel

Status = Literal["untrained", "waiting", "training", "ready", "stale", "failed"]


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

    model: Model | None = None
    """While training runs, the latest checkpoint."""
    dev: Score | None = None
    size: int | None = None
    curve: list[CurvePoint] = field(default_factory=list)
    stale: bool = False
    """The model was trained on a corpus that has since been changed."""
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
        return NamedModel(self.label, self.style, self.model) if self.model and not self.stale else None


@dataclass(eq=False)
class Project:
    corpus: Corpus | None = None
    entries: list[ShelfEntry] = field(default_factory=list)
    context: str = ""
    views: dict[str, Record] = field(default_factory=dict)
    """Whatever each part of the window wants kept: options, typed text."""
    report: list[Figure] = field(default_factory=list)
    experiments: list[Experiment[Any, Any]] = field(default_factory=list)
    texts: dict[str, Part] = field(default_factory=dict)
    """The texts that the user has added to be scored, by label."""

    source: Source | None = None
    """Where the corpus came from. It is not saved: a project does not depend on, or tell of, other files."""
    path: Path | None = None
    checksum: bytes | None = None
    """Of the file at `path`, when this window last read or wrote it."""
    revision: int = 0
    """Counts the changes that it would hurt to lose."""
    saved_revision: int = 0
    has_file: bool = False
    """It has a file, or one is being written. Until then the first models count as no change."""
    removed: list[tuple[int, ShelfEntry]] = field(default_factory=list)
    """With their places, for undoing."""

    @property
    def unsaved(self) -> bool:
        return self.revision != self.saved_revision

    def with_removed(self) -> list[ShelfEntry]:
        return [*self.entries, *(entry for _, entry in self.removed)]

    def named_models(self, ticked_only: bool = True) -> list[NamedModel]:
        entries = (entry for entry in self.entries if entry.ticked or not ticked_only)
        return [named_model for entry in entries if (named_model := entry.named_model)]

    def free_style(self) -> int:
        taken = {entry.style for entry in self.entries}
        return next(style for style in itertools.count() if style not in taken)

    def free_label(self, label: str, ignoring: ShelfEntry | None = None) -> str:
        taken = {entry.label for entry in self.entries if entry is not ignoring}
        labels = itertools.chain([label], (f"{label} ({n})" for n in itertools.count(2)))
        return next(each for each in labels if each not in taken)
