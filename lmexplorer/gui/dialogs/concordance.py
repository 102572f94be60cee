"""The corpus lines behind a count, in a window that leaves the view as it is."""

from PySide6.QtWidgets import QDialog, QWidget

from lmexplorer.figures.concordance import concordance_table
from lmexplorer.figures.subject import Occurrences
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
        self.setLayout(column(self.canvas, row(STRETCH, export, button("Close", self.close)), margin=12))
        self.resize(1000, 480)
        bench.session.corpus_changed.connect(self.close)

    def look_up(self, key: Occurrences) -> None:
        if corpus := self.bench.session.corpus:
            self.canvas.show_progress("Searching…")
            self.lane.run(
                concordance_table,
                corpus,
                key.ngram,
                done=self.canvas.show_figure,
                failed=self.canvas.show_message,
            )
            self.show()
            self.raise_()
