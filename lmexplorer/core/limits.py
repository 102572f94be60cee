"""Refusing at once what could only fail later."""

from lmexplorer.core import formats
from lmexplorer.core.errors import UserError

_ALWAYS_FITS = 500e6


def require_memory(needed: float, work: str) -> None:
    """Raise `UserError` unless about `needed` bytes are free for `work`."""
    if needed <= _ALWAYS_FITS:
        return
    import psutil

    if needed > (free := psutil.virtual_memory().available):
        raise UserError(
            f"{work} needs about {formats.size(needed)} of memory, and only {formats.size(free)} is free."
        )
