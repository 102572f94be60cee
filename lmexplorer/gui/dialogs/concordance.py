"""The corpus lines behind a count, in a window that leaves the view as it is."""

from functools import partial

from PySide6.QtWidgets import QDialog, QWidget

from lmexplorer.figures.concordance import concordance_table
from lmexplorer.figures.subject import Occurrences
from lmexplorer.gui import theme
from lmexplorer.gui.bench import Bench
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.widgets.parts import STRETCH, button, column, row


class ConcordanceWindow(QDialog):
    def __init__(self, parent: QWidget, bench: Bench) -> None:
        super().__init__(parent)
        self.setWindowTitle("Concordance")
        self.bench, self.lane = bench, bench.tasks.lane(self)
        self.canvas = FigureView()
        export = button("Export…", lambda: bench.export.emit(self.canvas.figure()))
        self.setLayout(
            column(self.canvas, row(STRETCH, export, button("Close", self.close)), margin=theme.MARGIN)
        )
        self.resize(1000, 480)
        bench.session.corpus_changed.connect(self.close)

    def look_up(self, key: Occurrences | str) -> None:
        """A word is looked up by its spelling, so it need not be in the vocabulary."""
        from lmexplorer.figures.corpus import Search, lines

        if corpus := self.bench.session.corpus:
            self.canvas.show_progress("Searching…")
            run = partial(self.lane.run, done=self.canvas.show_figure, failed=self.canvas.show_message)
            if isinstance(key, str):
                run(lines, corpus, Search(key), "")
            else:
                run(concordance_table, corpus, key.ngram)
            self.show()
            self.raise_()
