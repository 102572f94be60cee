"""Make the pictures in docs/images from the real window: python docs/screenshots.py."""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from lmexplorer.figures.spec import Plot
from lmexplorer.gui.window import Window
from lmexplorer.project.jobs import Pool
from lmexplorer.project.session import Session

IMAGES = Path(__file__).parent / "images"


def settle(pool: Pool) -> None:
    for _ in range(3):
        QTest.qWait(100)
        while pool.busy:
            QTest.qWait(20)


def shoot(window: Window, page: str) -> None:
    if window.tabs.page.name != page:  # going to a page closes “Why?”
        window.tabs.go(page)
    settle(window.session.pool)
    picture = window.grab().toImage().convertToFormat(QImage.Format.Format_RGB888)
    picture.save(str(IMAGES / f"{page.partition('/')[0]}.png"), quality=0)


def main(pool: Pool) -> None:
    session = Session(pool)
    session.start()
    window = Window(session)
    window.show()
    settle(pool)

    plot = window.tabs.page.canvas.figure()
    assert isinstance(plot, Plot)
    window.services.follow(plot.series[0].keys[0])
    window.focus_typing()
    QTest.keyClicks(window.typing.editor, "We must work together to ")
    shoot(window, "next-word/distribution")

    shoot(window, "markov/graph")
    shoot(window, "smoothing/methods")
    for name in ("add-lambda", "witten-bell"):
        session.shelf.add(name)
    shoot(window, "perplexity/sweep")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["LMEXPLORER_HOME"] = home  # the default layout and theme, not the user's
        IMAGES.mkdir(exist_ok=True)
        application, pool = QApplication([]), Pool()
        try:
            main(pool)
        finally:
            pool.close()
