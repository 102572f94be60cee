"""What the window remembers between runs: its layout, theme and recent files."""

from pathlib import Path

from PySide6.QtCore import QSettings

from lmexplorer.core.folders import own_folder

_RECENT = 8


def preferences() -> QSettings:
    return QSettings(str(own_folder("data") / "window.ini"), QSettings.Format.IniFormat)


def recent_files() -> list[Path]:
    return [Path(line) for line in str(preferences().value("recent", "")).splitlines()]


def remember_file(path: Path) -> None:
    paths = list(dict.fromkeys([path.resolve(), *recent_files()]))
    preferences().setValue("recent", "\n".join(map(str, paths[:_RECENT])))
