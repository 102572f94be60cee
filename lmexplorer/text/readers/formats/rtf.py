"""Rich Text Format, as WordPad, TextEdit and Word save it."""

import re

from lmexplorer.core.errors import UserError
from lmexplorer.text.readers.input_file import InputFile
from lmexplorer.text.text import Document

# striprtf would join the cells of a table with bars.
_CELL_END = re.compile(r"(?<!\\)\\(nest)?cell(?![a-z])")
_BULLET = re.compile(r"^[ \t]*[•·◦▪]\t", re.MULTILINE)


def recognises(start: str) -> bool:
    return start.lstrip().startswith("{\\rtf")


def read(file: InputFile) -> list[Document]:
    from striprtf.striprtf import rtf_to_text

    if not recognises(file.text[:100]):
        raise UserError(f"{file.name} is not RTF. If it is plain text, choose the format plain.")
    with file.parsing("RTF"):
        text = rtf_to_text(_CELL_END.sub(r"\\par", file.text), errors="replace")
    # RTF writes an emoji as two halves.
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\0", "")
    file.leave_out(len(file.text) - len(text), "character", of="formatting")
    # A line is a paragraph, however short it is.
    return file.prose(_BULLET.sub("", text).replace("\n", "\n\n"))
