"""Why the window cannot open, and the files that macOS hands it."""

import sys

import pytest
from PySide6.QtGui import QFileOpenEvent

from lmexplorer.gui import launch
from lmexplorer.gui.finder import FinderFiles


@pytest.mark.skipif(sys.platform != "linux", reason="Qt uses xcb only on Linux")
def test_a_missing_library_is_named_with_what_to_install(monkeypatch):
    def load(_):
        raise OSError("libxcb-icccm.so.4: cannot open shared object file")

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(launch.ctypes, "CDLL", load)
    reason = launch._why_no_window()
    assert reason.startswith("libxcb-icccm.so.4") and "apt install" in reason


def test_a_file_from_the_finder_is_opened_but_no_word_of_the_command_line(qapp, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "orig_argv", ["python", "-m", "lmexplorer"])
    opened = []
    files = FinderFiles(opened.append, qapp)
    qapp.installEventFilter(files)
    for name in ("lmexplorer", str(tmp_path / "é.lmxp")):
        qapp.sendEvent(qapp, QFileOpenEvent(name))
    qapp.removeEventFilter(files)
    assert opened == [tmp_path / "é.lmxp"]
