"""Shows one item of a report, and lets its words be changed."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from lmexplorer.figures.report.contents import AnsweredQuestion, Heading, Paragraph, ReportItem
from lmexplorer.figures.spec import Figure
from lmexplorer.gui.canvas.view import FigureView
from lmexplorer.gui.widgets.parts import column, named

_EMPTY = "The report is empty. Write a paragraph, or add figures and tables from the Export menu."
_CAPTION_LINES = 4


class ReportItemEditor(QWidget):
    edited = Signal(object)
    """The item as it now is."""

    def __init__(self) -> None:
        super().__init__()
        self._item: ReportItem | None = None
        self.name, self.view = named(QLineEdit(), "Name"), FigureView()
        self.caption = named(QPlainTextEdit(tabChangesFocus=True), "Caption")
        self.caption.setFixedHeight(_CAPTION_LINES * self.fontMetrics().height())
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "Text")
        self._figure_words, form = QWidget(), QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        form.addRow("&Name", self.name)
        form.addRow("&Caption", self.caption)
        self._figure_words.setLayout(form)
        layout = column(self.view, self._figure_words, self.text)
        layout.setStretchFactor(self.view, 1)
        self.setLayout(layout)
        for signal in (self.name.textChanged, self.caption.textChanged, self.text.textChanged):
            signal.connect(self._take_words)

    def show_item(self, item: ReportItem | None) -> None:
        self._item = None  # filling the boxes is no edit
        self.view.setVisible(item is None or isinstance(item, Figure))
        self._figure_words.setVisible(isinstance(item, Figure))
        self.text.setVisible(isinstance(item, Heading | Paragraph | AnsweredQuestion))
        self.text.setReadOnly(isinstance(item, AnsweredQuestion))
        match item:
            case Figure():
                self.name.setText(item.title)
                self.name.setCursorPosition(0)
                self.caption.setPlainText(item.caption)
                self.view.show_figure(item)
            case Heading():
                self.text.setPlaceholderText("Type the heading.")
                self.text.setPlainText(item.text)
            case Paragraph():
                self.text.setPlaceholderText("Type your text. A blank line starts a new paragraph.")
                self.text.setPlainText(item.text)
            case AnsweredQuestion():
                self.text.setPlainText(f"{item.question}\n\n{item.answer_line}\n{item.verdict}")
            case None:
                self.view.show_message(_EMPTY)
        self._item = item

    def _take_words(self) -> None:
        match self._item:
            case Figure():
                self._item = replace(self._item, title=self.name.text(), caption=self.caption.toPlainText())
                self.view.show_figure(self._item)
            case Heading() | Paragraph():
                self._item = replace(self._item, text=self.text.toPlainText())
            case _:
                return
        self.edited.emit(self._item)
