"""Choosing the two texts of a comparison among a project's corpora, categories and documents."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from lmexplorer.gui.widgets.parts import button, label, row
from lmexplorer.gui.widgets.pickers import Picker
from lmexplorer.project.project import Project
from lmexplorer.topics.corpus.cross_scores import MOST_SIDES
from lmexplorer.topics.corpus.sides import SideChoice, divisions

_MOST_OFFERED = 1000
"""Of one corpus's categories, or of its documents."""
_HELP = "A corpus, a category or a document. A part of a corpus against the whole is against the rest."


class SidePickers(QWidget):
    picked = Signal(list)
    """The labels of both sides."""

    def __init__(self) -> None:
        super().__init__()
        self.a, self.b = Picker("Side A", _HELP, letters=24), Picker("Side B", _HELP, letters=24)
        swap = button("Swap", lambda: self.picked.emit(self._labels()[::-1]), "Change sides.")
        self.setLayout(row(label("Compare"), self.a, label("with"), self.b, swap))
        for picker in (self.a, self.b):
            picker.activated.connect(lambda: self.picked.emit(self._labels()))

    def offer(self, project: Project, wanted: Sequence[str]) -> list[SideChoice]:
        """Both sides, then others like them for a matrix. Nothing if the project has only one text."""
        offered = _choices(project)
        self.setVisible(len(offered) > 1)
        if len(offered) < 2:
            return []
        if len(wanted) != 2 or not offered.keys() >= set(wanted):
            wanted = _usual_pair(project, offered)
        self.a.offer(list(offered), wanted[0])
        self.b.offer(list(offered), wanted[1])
        a, b = offered[wanted[0]], offered[wanted[1]]
        others = [each for each in offered.values() if each not in (a, b) and each.kind == a.kind == b.kind]
        if a.kind != "corpus":
            others = [each for each in others if each.corpus is a.corpus is b.corpus]
        return [a, b, *others] if len(others) + 2 <= MOST_SIDES else [a, b]

    def _labels(self) -> list[str]:
        return [self.a.currentText(), self.b.currentText()]


def _choices(project: Project) -> dict[str, SideChoice]:
    """By their labels: the corpora, then their categories, then their documents."""
    choices = {entry.name: SideChoice(project.short_name(entry), entry.corpus) for entry in project.corpora}
    for kind in ("category", "document"):
        for entry in project.corpora:
            for value in divisions(entry.corpus, kind)[:_MOST_OFFERED]:
                choice = SideChoice(value, entry.corpus, kind, value)
                choices.setdefault(f"{project.short_name(entry)}: {value}", choice)
    return choices


def _usual_pair(project: Project, offered: dict[str, SideChoice]) -> list[str]:
    """The current corpus and the newest other one; or else the first two parts of the only corpus."""
    if len(project.corpora) == 1:
        return list(offered)[1:3]
    newest = [entry for entry in project.corpora if entry is not project.current][-1]
    return [entry.name for entry in project.corpora if entry in (newest, project.current)]
