"""Files and folders to a tokenised text."""

from pathlib import Path

from lmexplorer.core.files import PathLike
from lmexplorer.core.monitor import SILENT, Monitor
from lmexplorer.text.options import Reading
from lmexplorer.text.text import Text
from lmexplorer.text.tokenize import tokenize


def read_text(path: PathLike, reading: Reading, monitor: Monitor = SILENT) -> Text:
    return tokenize(Path(path).read_text(reading.encoding or "utf-8"), reading)
