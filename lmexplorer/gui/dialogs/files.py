"""Asking for files, without blocking, starting from the folder last used."""

import re
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from lmexplorer.gui.preferences import preferences


def _open(dialog: QFileDialog, then: Callable[[list[Path]], object]) -> None:
    def chosen() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        preferences().setValue("folder", str(paths[0].parent))
        then(paths)

    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.accepted.connect(chosen)
    dialog.open()


def _dialog(parent: QWidget, title: str, patterns: str) -> QFileDialog:
    return QFileDialog(parent, title, str(preferences().value("folder", str(Path.home()))), patterns)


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
    dialog = _dialog(parent, title, f"{kind} (*{suffix})")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffix.lstrip("."))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "-", name) + suffix)
    _open(dialog, lambda paths: then(paths[0]))
