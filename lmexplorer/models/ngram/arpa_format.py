"""What reading and writing ARPA files share: their names, and the comment that our own exports begin with."""

import json
import re
from pathlib import Path

from lmexplorer.core.files import PathLike
from lmexplorer.core.store import Record

LOG_ZERO = -99
"""ARPA's way of writing the logarithm of 0."""

_NAME = re.compile(r"\.(arpa|lm)(\.(gz|bz2|xz))?$", re.IGNORECASE)
_COMMENT = b"# lmexplorer "


def is_arpa_name(path: PathLike) -> bool:
    """Whether a name ends in .arpa or .lm, perhaps followed by .gz, .bz2 or .xz."""
    return _NAME.search(Path(path).name) is not None


def options_comment(options: Record) -> bytes:
    """A line that says how the model reads text. KenLM skips lines with # before \\data\\."""
    return _COMMENT + json.dumps(options).encode() + b"\n"


def options_in(preamble: bytes) -> Record | None:
    """What `options_comment` wrote, or None for another toolkit's file. Raises ValueError if damaged."""
    for line in preamble.splitlines():
        if line.startswith(_COMMENT + b"{"):
            options: Record = json.loads(line.removeprefix(_COMMENT))
            return options
    return None
