"""Shows what an export will look like."""

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFontDatabase, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QPlainTextEdit, QStackedWidget, QWidget

from lmexplorer.gui import theme


class _Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()

    def paintEvent(self, event: QPaintEvent) -> None:
        palette, room = theme.palette(), QRectF(self.rect()).adjusted(16, 16, -16, -16)
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(palette.tint(palette.muted, 0.25)))
            if self.image.isNull():
                painter.drawText(room, Qt.AlignmentFlag.AlignCenter, "Drawing…")
                return
            size = QSizeF(self.image.size()).scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio)
            if size.width() < room.width() / 2:  # a long table is shown from its top, large enough to read
                size *= room.width() / 2 / size.width()
            target = QRectF(room.topLeft(), size)
            target.translate((room.width() - size.width()) / 2, max(room.height() - size.height(), 0) / 2)
            pixels, smooth = (
                (size * self.devicePixelRatioF()).toSize(),
                Qt.TransformationMode.SmoothTransformation,
            )
            painter.drawImage(target, self.image.scaled(pixels, mode=smooth))


class ExportPreview(QStackedWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Preview")
        self.picture, self.text = _Picture(), QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.text.setAccessibleName("Preview of the table")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.addWidget(self.picture)
        self.addWidget(self.text)
        self.setMinimumSize(420, 300)

    def show_export(self, result: bytes | str) -> None:
        """A PNG, or the text of a table."""
        if isinstance(result, str):
            self.text.setPlainText(result)
            self.setCurrentWidget(self.text)
        else:
            self.picture.image = QImage.fromData(result)
            self.setCurrentWidget(self.picture)
            self.picture.update()
