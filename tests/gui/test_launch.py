"""Why the window cannot open."""

import sys

import pytest

from lmexplorer.gui import launch


@pytest.mark.skipif(sys.platform != "linux", reason="Qt uses xcb only on Linux")
def test_a_missing_library_is_named_with_what_to_install(monkeypatch):
    def load(_):
        raise OSError("libxcb-icccm.so.4: cannot open shared object file")

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(launch.ctypes, "CDLL", load)
    reason = launch._why_no_window()
    assert reason.startswith("libxcb-icccm.so.4") and "apt install" in reason
