"""Where the program keeps its own files."""

import os
from pathlib import Path
from typing import Literal

import platformdirs


def own_folder(kind: Literal["cache", "data"]) -> Path:
    """The system's usual place for this kind of file, or a folder under LMEXPLORER_HOME if that is set."""
    if home := os.environ.get("LMEXPLORER_HOME"):
        return Path(home) / kind
    folders = platformdirs.PlatformDirs("lmexplorer", appauthor=False)
    return folders.user_cache_path if kind == "cache" else folders.user_data_path
