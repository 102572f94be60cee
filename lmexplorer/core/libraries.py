"""The libraries that are not made for every system. Without one, only its feature is missing."""

from importlib.util import find_spec
from typing import Literal

from lmexplorer.core.errors import UserError

Library = Literal["numba", "pycrfsuite", "sentencex"]

WHEN_MISSING: dict[Library, str] = {
    "numba": "Training maxent and neural models needs Numba, which is not installed. "
    "On Windows on Arm, use the installer.",
    "pycrfsuite": "There is no CRF, because python-crfsuite is not installed. "
    "It is not made for Intel Macs or Windows on Arm.",
    "sentencex": "Finding the ends of sentences needs sentencex, which is not installed. "
    "Read a sentence a line, or on Windows on Arm use the installer.",
}


def is_installed(library: Library) -> bool:
    return find_spec(library) is not None


def require_library(library: Library) -> None:
    if not is_installed(library):
        raise UserError(WHEN_MISSING[library])
