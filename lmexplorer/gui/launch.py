"""Starting the window. The first worker is set going before NumPy and Qt are imported, so they overlap."""

import ctypes
import gc
import os
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from lmexplorer.core.errors import UserError
from lmexplorer.project.workers.process import WorkerProcess
from lmexplorer.project.workers.working_folder import WorkingFolder

if TYPE_CHECKING:
    from lmexplorer.gui.window import Window
    from lmexplorer.project.jobs import Pool
    from lmexplorer.project.session import Session

_INSTALL = (
    "On Debian or Ubuntu: sudo apt install libglib2.0-0 libgl1 libegl1 libfontconfig1 libxkbcommon0 "
    "libdbus-1-3 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0"
)


def _why_no_window() -> str:
    """Qt blames xcb-cursor0 whatever is wrong; the system's loader names the real cause."""
    from PySide6.QtCore import QLibraryInfo

    if sys.platform != "linux":
        return "Qt cannot start on this system."
    if not (display := os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        return "there is no display (DISPLAY is not set). The commands need none: see “lmexplorer --help”."
    try:
        ctypes.CDLL(f"{QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath)}/platforms/libqxcb.so")
    except OSError as error:
        return f"{error}. {_INSTALL}"
    return f"Qt cannot connect to the display {display}."


def _show(pool: "Pool", path: str | None) -> int:
    from lmexplorer.project.lessons.files import is_lesson
    from lmexplorer.project.session import Session

    lesson = Path(path) if path and is_lesson(Path(path)) else None
    session, early_failures = Session(pool), list[str]()
    session.failed.connect(early_failures.append)
    session.start(Path(path) if path and not lesson else None)
    try:
        from PySide6.QtCore import QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise UserError(f"Cannot open the window: {error}. {_INSTALL}") from error

    def starting(kind: QtMsgType, _: object, message: str) -> None:
        if kind == QtMsgType.QtFatalMsg:
            # Qt aborts as soon as this returns.
            print(f"lmexplorer: Cannot open the window: {_why_no_window()}", file=sys.stderr, flush=True)
            pool.close()
            os._exit(1)

    qInstallMessageHandler(starting)
    application = QApplication(["lmexplorer"])
    qInstallMessageHandler(None)
    window = open_window(session)
    if sys.platform == "darwin":
        from lmexplorer.gui.finder import FinderFiles

        application.installEventFilter(FinderFiles(window.projects.open, window))
    if lesson:
        window.projects.open(lesson)
    for message in early_failures:
        window.show_problem(message)
    return application.exec()


def open_window(session: "Session") -> "Window":
    from lmexplorer.gui.window import Window

    session.pool.poll()  # the corpus is read by now, so the first model can train while the window is built
    window = Window(session)
    sys.excepthook = window.report_exception
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    session.pool.poll()
    window.show()
    size, room = window.frameSize(), window.screen().availableSize()
    if size.width() > room.width() or size.height() > room.height():
        window.showMaximized()  # or on a small laptop the taskbar would hide the typing pane
    gc.freeze()  # what the imports made is never garbage, and would lengthen every collection
    return window


def launch(path: str | None) -> int:
    folder = WorkingFolder()
    first = WorkerProcess(folder.folder)
    from lmexplorer.project.jobs import Pool

    pool = Pool(folder, first)
    try:
        return _show(pool, path)
    finally:
        pool.close()
        pool.working_folder.delete_after_exit()
