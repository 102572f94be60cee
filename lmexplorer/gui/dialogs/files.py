"""Asking for files, without blocking, starting from the folder last used, or at first from Documents."""

import re
from collections.abc import Callable
from pathlib import Path

import platformdirs
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from lmexplorer.gui.preferences import preferences
from lmexplorer.gui.widgets.parts import ask


def _open(dialog: QFileDialog, then: Callable[[list[Path]], object]) -> None:
    def chosen() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        preferences().setValue("folder", str(paths[0].parent))
        then(paths)

    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(chosen)
    dialog.open()


def _dialog(parent: QWidget, title: str, patterns: str) -> QFileDialog:
    documents = platformdirs.user_documents_path()
    first = documents if documents.is_dir() else Path.home()
    return QFileDialog(parent, title, str(preferences().value("folder", str(first))), patterns)


def choose_files(
    parent: QWidget,
    title: str,
    then: Callable[[list[Path]], object],
    patterns: str = "",
    mode: QFileDialog.FileMode = QFileDialog.FileMode.ExistingFile,
) -> None:
    dialog = _dialog(parent, title, patterns)
    dialog.setFileMode(mode)
    _open(dialog, then)


def choose_target(
    parent: QWidget, title: str, name: str, kind: str, suffix: str, then: Callable[[Path], object]
) -> None:
    """Ask where to save. `then` is given a file that is new, or that the user has agreed to replace."""

    def chosen(paths: list[Path]) -> None:
        # Some systems' dialogs add a suffix after they have asked about replacing, so it is added here.
        if re.fullmatch(r"\.[A-Za-z][A-Za-z0-9]*", paths[0].suffix):
            then(paths[0])
        elif (path := paths[0].with_name(paths[0].name + suffix)).exists():
            question = f"{path.name} already exists. Replace it?"
            ask(parent, question, {"Replace": lambda: then(path), "Cancel": None})
        else:
            then(path)

    dialog = _dialog(parent, title, f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "-", name) + suffix)
    _open(dialog, chosen)
