"""The part of the model form that says how the model takes its corpus."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QWidget

from lmexplorer.core import formats
from lmexplorer.gui.widgets.form import SettingsForm
from lmexplorer.gui.widgets.parts import column
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.project.project import Project
from lmexplorer.project.training_text import TOKEN_OPTIONS, TrainingText, token_changes
from lmexplorer.text.corpus import Corpus
from lmexplorer.text.options import Reading
from lmexplorer.text.vocabulary import Vocabulary

_VOCABULARY_HELP = "Models that share a vocabulary can be ranked by perplexity, and mixed."


class TrainingTextForm(QWidget):
    changed = Signal()

    def __init__(self, project: Project, corpus: Corpus | None, text: TrainingText) -> None:
        super().__init__()
        self._corpus, self._share = corpus, text.share
        reading = corpus.text.reading if corpus else Reading()
        self.tokens = SettingsForm(
            reading.replace(**text.reading), hidden=set(Reading.fields()) - set(TOKEN_OPTIONS)
        )
        self.vocabulary = Picker("Vocabulary", _VOCABULARY_HELP)
        offered = _vocabularies(project, corpus)
        if text.vocabulary:
            offered.setdefault(text.vocabulary, "a model that is no longer here")
        self._vocabularies = [None, *offered]
        self.vocabulary.addItem("Its own")
        for each, label in offered.items():
            self.vocabulary.addItem(f"{formats.count(each.size)} {each.tokenizer.unit}s, of {label}")
        self.vocabulary.setCurrentIndex(self._vocabularies.index(text.vocabulary))
        rows = QFormLayout()
        rows.addRow("Vocabulary", self.vocabulary)
        rows.setRowVisible(0, bool(offered))
        self.setLayout(column(rows, self.tokens, spacing=4))
        self.setEnabled(corpus is not None)
        self.tokens.changed.connect(self.changed)
        self.vocabulary.currentIndexChanged.connect(self._vocabulary_changed)
        self._vocabulary_changed()

    def value(self) -> TrainingText:
        """Raises `UserError` if something is out of range."""
        if vocabulary := self._vocabularies[self.vocabulary.currentIndex()]:
            return TrainingText({}, vocabulary, self._share)
        reading = token_changes(self._corpus, self.tokens.settings()) if self._corpus else {}
        return TrainingText(reading, None, self._share)

    def _vocabulary_changed(self) -> None:
        self.tokens.setVisible(self.vocabulary.currentIndex() == 0)  # a vocabulary brings its own tokens
        self.changed.emit()


def _vocabularies(project: Project, corpus: Corpus | None) -> dict[Vocabulary, str]:
    """Those on the shelf that are not the corpus's own, each with the first model that has it."""
    found: dict[Vocabulary, str] = {}
    for named_model in project.named_models(ticked_only=False):
        if corpus and named_model.model.vocabulary is not corpus.vocabulary:
            found.setdefault(named_model.model.vocabulary, named_model.label)
    return found
