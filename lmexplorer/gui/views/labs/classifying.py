"""Maxent on words, beside a language model for each class."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import ClassVar, cast

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QPushButton

from lmexplorer.figures.spec import Figure
from lmexplorer.gui.views.labs.training import LabRun, LearningLabPage
from lmexplorer.gui.widgets.parts import ElidedLabel, button, row, tip
from lmexplorer.project.lessons.scene import PageInputs
from lmexplorer.project.project import CorpusEntry
from lmexplorer.text import catalogue
from lmexplorer.text.loading import Source
from lmexplorer.topics.examples import example
from lmexplorer.topics.labs.classifying.figures import ClassifyingView, figure
from lmexplorer.topics.labs.classifying.lab import ScoredClassifiers
from lmexplorer.topics.labs.classifying.reading import CorpusSource
from lmexplorer.topics.labs.classifying.settings import ClassifyingSettings
from lmexplorer.topics.labs.classifying.text_figures import Selection
from lmexplorer.topics.labs.plans import ClassifyingPlan
from lmexplorer.topics.labs.report import TrainedLab

_FEWEST_TOKENS = 1000
"""A shorter corpus is no class unless it is ticked."""
_HINTS = {
    "confusions": "Click a cell for its texts.",
    "texts": "Click a text to see what speaks for each side.",
}


@dataclass(frozen=True)
class ClassifyingOptions(ClassifyingSettings, ClassifyingView):
    pass


class ClassifyingPage(LearningLabPage[ClassifyingOptions, ScoredClassifiers]):
    """`state["corpora"]` has the identities of the texts behind the last training on open corpora."""

    name = "labs/classifying"
    title = "Classifying"
    uses_corpus = True
    plan_type = ClassifyingPlan
    examples: ClassVar = {
        "Topics (model-written)": example("topics.csv"),
        "State of the Union, by party": Source(key=catalogue.FIRST),
    }
    downloads = ("brown",)

    def build(self) -> None:
        super().build()
        self.corpora, self.corpora_menu = QPushButton("Corpora"), QMenu(self)
        self.corpora.setToolTip(tip("Tick the open corpora that are the classes."))
        self.corpora.setMenu(self.corpora_menu)
        self.corpora_menu.aboutToShow.connect(self._list_corpora)
        self.data_row.addWidget(self.corpora)  # last, so that Stop never appears under the pointer
        self.back, self.hint = button("Back", self._go_back), ElidedLabel("", quiet=True)
        self.body.addLayout(row(self.back, self.hint))
        self.hint.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.bar.editors["prior"].setMaximumWidth(7 * self.fontMetrics().height())
        cast(QHBoxLayout, self.bar.layout()).setStretch(0, 1)  # the typed text
        self.bar.edited.connect(self._option_edited)
        self.line.textEdited.connect(lambda: self.bar.editors["show"].set_value("words"))
        self.session.corpus_changed.connect(self.list_data)

    @property
    def _selection(self) -> Selection:
        return Selection(**self.state.get("selection", {}))

    def restore(self) -> None:
        self._ticked: list[CorpusEntry] | None = None
        super().restore()

    def refresh(self) -> None:
        self.corpora.setVisible(len(self.session.project.corpora) > 2)
        if self.latest is None and "example" not in self.state and len(usual := self._usual_classes()) > 1:
            self.learn(self._source_of(usual))
        super().refresh()

    def show_run(self, run: LabRun) -> None:
        if self._shown not in (None, run):  # an example is trained again when a project or a lesson opens
            self._forget_selection()
        if (source := run.plan.source) and source not in self.examples.values():
            self.state["corpora"] = source.identities if isinstance(source, CorpusSource) else []
        super().show_run(run)

    def draw(self, trained: TrainedLab[ScoredClassifiers]) -> None:
        self.back.setVisible(self._selection != Selection())
        self.hint.setText("" if self._selection.number else _HINTS.get(self.options.show, ""))
        self.compute(figure, trained, self.options, self._selection)

    def figures(self) -> list[Figure]:
        """A curve's numbers are on offer as a table too."""
        figures = super().figures()
        if self.options.show.startswith("error") and (curve := self.canvas.figure()) and curve.data:
            figures.insert(1, replace(curve.data, caption=curve.caption))
        return figures

    def clicked(self, key: object) -> None:
        if isinstance(key, Selection):
            self.set_options(self.options.replace(show="texts"))
            self.state["selection"] = asdict(key)

    def _go_back(self) -> None:
        if self._selection.number:
            self.clicked(replace(self._selection, number=None))
        else:
            self._forget_selection()
            self.set_options(self.options.replace(show="confusions"))

    def _option_edited(self, name: str) -> None:
        if name == "show":
            self._forget_selection()

    def _forget_selection(self) -> None:
        self.state.pop("selection", None)

    def other_data(self) -> dict[str, Callable[[], object]]:
        corpora, choices = self.session.project.corpora, {}
        if len(corpora) > 1:
            usual = self._usual_classes()
            source = self._source_of(usual if len(usual) > 1 else corpora)
            choices[f"Open corpora: {source.name}"] = source
        for entry in corpora:
            if len(set(entry.corpus.text.written.labels)) > 1:
                source = self._source_of([entry])
                choices[source.name] = source
        return {title: partial(self.learn, source) for title, source in choices.items()}

    def _usual_classes(self) -> list[CorpusEntry]:
        """The open corpora, without short ones and the one that the program starts with."""
        first = catalogue.entry(catalogue.FIRST).title
        return [
            entry
            for entry in self.session.project.corpora
            if entry.name != first and len(entry.corpus.text.tokens) >= _FEWEST_TOKENS
        ]

    def _source_of(self, entries: Sequence[CorpusEntry]) -> CorpusSource:
        return CorpusSource(
            names=tuple(map(self.session.project.short_name, entries)),
            titles=tuple(entry.corpus.title for entry in entries),
            texts=tuple(entry.corpus.text.written for entry in entries),
        )

    def _trained_corpora(self) -> list[CorpusEntry]:
        """Those behind the last training on open corpora, if all of them are still open."""
        entries = {each.corpus.text.written.identity: each for each in self.session.project.corpora}
        identities = self.state.get("corpora", [])
        return [entries[each] for each in identities] if entries.keys() >= set(identities) else []

    def lesson_inputs(self) -> PageInputs:
        inputs = super().lesson_inputs()
        inputs.corpora = self._trained_corpora() if inputs.experiments else []
        inputs.entries = []
        return inputs

    def shown_source(self) -> Source | None:
        # A project keeps its corpora, so a training on them can be repeated after it is opened again.
        if (source := super().shown_source()) is None and (entries := self._trained_corpora()):
            return self._source_of(entries)
        return source

    def _list_corpora(self) -> None:
        corpora = self.session.project.corpora
        # While the last tick is being trained, what was trained before is out of date.
        is_training = self.latest is not None and self.latest.running
        if self._ticked is None or (len(self._ticked) > 1 and not is_training):
            self._ticked = self._trained_corpora()
        self._ticked = [entry for entry in corpora if entry in self._ticked]
        self.corpora_menu.clear()
        for entry in corpora:
            action = self.corpora_menu.addAction(entry.name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(entry in self._ticked)
            action.toggled.connect(partial(self._tick, entry))

    def _tick(self, entry: CorpusEntry, ticked: bool) -> None:
        others = [each for each in self._ticked or [] if each is not entry]
        self._ticked = [*others, entry] if ticked else others
        if len(self._ticked) > 1:
            self.learn(self._source_of(self._ticked))
        else:
            self.remark("Tick two corpora or more.")
