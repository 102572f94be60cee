from pathlib import Path

import platformdirs
from PySide6.QtWidgets import QFileDialog, QWidget

from lmexplorer.gui.dialogs.files import choose_files
from lmexplorer.gui.preferences import preferences


def starting_folder(qtbot):
    parent = QWidget()
    qtbot.addWidget(parent)
    choose_files(parent, "Choose", print)
    dialog = parent.findChild(QFileDialog)
    folder = Path(dialog.directory().absolutePath())
    dialog.reject()
    return folder


def test_dialogs_start_in_the_last_folder_or_else_documents_or_else_home(qtbot, tmp_path, monkeypatch):
    documents = tmp_path / "Mes études"
    monkeypatch.setattr(platformdirs, "user_documents_path", lambda: documents)
    preferences().remove("folder")
    assert starting_folder(qtbot) == Path.home()
    documents.mkdir()
    assert starting_folder(qtbot) == documents
    preferences().setValue("folder", str(tmp_path))
    assert starting_folder(qtbot) == tmp_path
