"""The corpus lines behind a count, in a window that leaves the view as it is."""

from dataclasses import replace

from PySide6.QtWidgets import QDialog, QWidget

from lmexplorer.figures.spec import Figure, Panels, Table
from lmexplorer.gui import theme
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import STRETCH, button, column, row
from lmexplorer.gui.widgets.passage_pane import PassagePane
from lmexplorer.project.jobs import Args, JobFunction
from lmexplorer.topics.corpus.concordance_figure import Search, lines, ngram_lines
from lmexplorer.topics.corpus.keywords_figure import OnBothSides, lines_on_both_sides
from lmexplorer.topics.named_model import Occurrences

_REPORT_LINES = 10


class ConcordanceWindow(QDialog):
    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self.setWindowTitle("Concordance")
        self.services, self.job_runner = services, services.jobs.runner(self)
        self.canvas, self.passage = FigureView(), PassagePane()
        self.canvas.clicked.connect(self.passage.show_place)
        export = button("Export…", lambda: services.export.emit(self.canvas.figure()))
        collect = button(
            "Add to the report", self._collect, f"The first {_REPORT_LINES} lines of each table."
        )
        buttons = row(STRETCH, collect, export, button("Close", self.close))
        self.setLayout(column(self.canvas, self.passage, buttons, margin=theme.MARGIN))
        self.resize(1000, 600)
        services.session.corpus_changed.connect(self.close)
        services.session.corpus_changed.connect(self.canvas.clear)

    def look_up(self, key: Occurrences | OnBothSides | Search | str) -> None:
        """A word is looked up by its spelling, so it need not be in the vocabulary."""
        if isinstance(key, OnBothSides):
            self._search("Concordance of both sides", lines_on_both_sides, key)
            return
        session = self.services.session
        corpus = (key.corpus if isinstance(key, Occurrences) else None) or session.corpus
        if corpus is None:
            return
        title = f"Concordance of {corpus.title}" if len(session.project.corpora) > 1 else "Concordance"
        if isinstance(key, Occurrences):
            self._search(title, ngram_lines, corpus, key.ngram)
        else:
            self._search(
                title, lines, corpus, Search.of_word(key, "train") if isinstance(key, str) else key, ""
            )

    def _collect(self) -> None:
        if figure := self.canvas.figure():
            for table in figure.figures if isinstance(figure, Panels) else [figure]:
                if isinstance(table, Table):
                    first = replace(table.head(_REPORT_LINES), whole=None, subtitle="")
                    note = f"The first {_REPORT_LINES} lines." if len(first) < len(table) else ""
                    self.services.collect.emit(replace(first, caption=f"{note} {table.caption}".strip()))

    def _search(self, title: str, function: JobFunction[*Args, Figure], *args: *Args) -> None:
        self.setWindowTitle(title)
        self.passage.hide()
        self.canvas.show_progress("Searching…")
        self.job_runner.run(function, *args, done=self.canvas.show_figure, failed=self.canvas.show_message)
        self.show()
        self.raise_()
