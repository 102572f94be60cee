"""What stands in for the rest of a step's text: the work that it waits for, or the offer of a download."""

from PySide6.QtWidgets import QProgressBar, QWidget

from lmexplorer.core import formats
from lmexplorer.gui.widgets.parts import STRETCH, button, column, label, named, row
from lmexplorer.models.pretrained.names import OFFERED, title_of
from lmexplorer.project.lessons.player import LessonPlayer


def _offer(name: str) -> str:
    size = next((f"a download of {formats.size(m.size)}" for m in OFFERED if m.name == name), "a download")
    return (
        f"{title_of(name)} is not on this computer. It is {size} from huggingface.co, needed only once. "
        "You can go on without it."
    )


class WaitingNote(QWidget):
    def __init__(self, player: LessonPlayer) -> None:
        super().__init__()
        self.player = player
        self.text = label(quiet=True, wrap=True)
        self.bar = named(QProgressBar(maximum=100, textVisible=False), "Progress")
        self.bar.setFixedHeight(4)
        self.download = button("", self._download)
        self.setLayout(column(self.text, self.bar, row(self.download, STRETCH), spacing=4))

    def refresh(self) -> None:
        wait, absent = self.player.waiting_for(), list(self.player.to_download().values())
        if absent:
            self.text.setText(_offer(absent[0]))
            self.download.setText(f"Download {title_of(absent[0])}")
        elif wait:
            self.text.setText(wait.text)
            self.bar.setValue(round(100 * wait.fraction))
        self.download.setVisible(bool(absent))
        self.bar.setVisible(not absent)
        self.setVisible(bool(wait or absent))

    def _download(self) -> None:
        if absent := list(self.player.to_download()):
            self.player.download(absent[0])
