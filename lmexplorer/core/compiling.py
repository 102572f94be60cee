"""Numba's `njit`, set up for this system. It is slow to import: import this late."""

import os
import sys

from lmexplorer.core.folders import own_folder
from lmexplorer.core.libraries import require_library

require_library("numba")

if sys.platform == "win32":
    # Numba first tries to cache beside our source. Where it may not write, Windows makes it try for hours.
    os.environ.setdefault("NUMBA_CACHE_DIR", str(own_folder("cache") / "numba"))

from numba import njit  # noqa: E402 - it reads the variable as it is imported

__all__ = ["njit"]
