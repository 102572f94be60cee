"""The corpus lines behind a count, in a window that leaves the view as it is."""

from PySide6.QtWidgets import QDialog, QWidget

from lmexplorer.gui import theme
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.services import Services
from lmexplorer.gui.widgets.parts import STRETCH, button, column, row
from lmexplorer.topics.corpus.concordance_figure import concordance_table
from lmexplorer.topics.named_model import Occurrences


class ConcordanceWindow(QDialog):
    def __init__(self, parent: QWidget, services: Services) -> None:
        super().__init__(parent)
        self.setWindowTitle("Concordance")
        self.services, self.job_runner = services, services.jobs.runner(self)
        self.canvas = FigureView()
        export = button("Export…", lambda: services.export.emit(self.canvas.figure()))
        self.setLayout(
            column(self.canvas, row(STRETCH, export, button("Close", self.close)), margin=theme.MARGIN)
        )
        self.resize(1000, 480)
        services.session.corpus_changed.connect(self.close)

    def look_up(self, key: Occurrences | str) -> None:
        """A word is looked up by its spelling, so it need not be in the vocabulary."""
        from lmexplorer.topics.corpus.concordance_figure import Search, lines

        own = None if isinstance(key, str) else key.corpus
        if corpus := own or self.services.session.corpus:
            several = len(self.services.session.project.corpora) > 1
            self.setWindowTitle(f"Concordance of {corpus.title}" if several else "Concordance")
            self.canvas.show_progress("Searching…")
            done, failed = self.canvas.show_figure, self.canvas.show_message
            if isinstance(key, str):
                self.job_runner.run(lines, corpus, Search(key), "", done=done, failed=failed)
            else:
                self.job_runner.run(concordance_table, corpus, key.ngram, done=done, failed=failed)
            self.show()
            self.raise_()
